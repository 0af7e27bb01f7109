package dev.quadrille.device.gpu;

import dev.quadrille.device.Memory;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;

/** Wraps a driver, reports the given hardware, hides the vendor library, and counts unreleased programs. */
class InstrumentedDriver implements GpuDriver {
    private final GpuDriver delegate;
    private final GpuCapabilities hardware;
    private final AtomicInteger liveProgramCount = new AtomicInteger();
    private String suffix = "";

    InstrumentedDriver(GpuDriver delegate, GpuCapabilities hardware) {
        this.delegate = delegate;
        this.hardware = hardware;
    }

    void appendToSources(String text) {
        suffix = text;
    }

    int liveProgramCount() {
        return liveProgramCount.get();
    }

    @Override
    public GpuCapabilities hardware() {
        return hardware;
    }

    @Override
    public String description() {
        return delegate.description();
    }

    @Override
    public long defaultBudget() {
        return delegate.defaultBudget();
    }

    @Override
    public GpuHeap heap() {
        return delegate.heap();
    }

    @Override
    public void write(Memory target, long byteOffset, MemorySegment source) {
        delegate.write(target, byteOffset, source);
    }

    @Override
    public void read(Memory source, long byteOffset, MemorySegment target) {
        delegate.read(source, byteOffset, target);
    }

    @Override
    public void copy(Memory source, Memory target, long byteOffset, long bytes) {
        delegate.copy(source, target, byteOffset, bytes);
    }

    @Override
    public void finish() {
        delegate.finish();
    }

    @Override
    public double secondsOf(Runnable action) {
        return delegate.secondsOf(action);
    }

    @Override
    public Program build(String source) {
        Program program = delegate.build(source + suffix);
        liveProgramCount.incrementAndGet();
        return new Program() {
            @Override
            public void launch(int groupSize, long groupsX, long groupsY, Memory[] buffers, long[] numbers) {
                program.launch(groupSize, groupsX, groupsY, buffers, numbers);
            }

            @Override
            public void release() {
                program.release();
                liveProgramCount.decrementAndGet();
            }
        };
    }
}

package dev.quadrille.device.gpu;

import dev.quadrille.compiler.Counters;
import dev.quadrille.device.Device;
import dev.quadrille.device.Memory;
import dev.quadrille.device.SlabAllocator;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import dev.quadrille.device.gpu.emitter.KernelDialect;
import dev.quadrille.device.gpu.tuning.TuningCache;
import java.lang.foreign.MemorySegment;

/** A driver without hardware: allocations are only addresses, and compilation and launches do nothing. */
public final class StubDriver implements GpuDriver {
    private static final long MEMORY_BYTES = 1L << 36;

    /** Low, so that small matrices exercise the code paths of large ones. */
    private static final long SPECIALIZATION_THRESHOLD = 1 << 10;

    private static final Program EMPTY_PROGRAM = new Program() {
        @Override
        public void launch(int groupSize, long groupsX, long groupsY, Memory[] buffers, long[] scalarArguments) {}

        @Override
        public void release() {}
    };

    private final GpuCapabilities hardware;
    private final GpuHeap heap = new GpuHeap(new StubSlabs(), MEMORY_BYTES);

    private StubDriver(KernelDialect dialect) {
        hardware = GpuCapabilities.createTypical(dialect).withSpecializationThreshold(SPECIALIZATION_THRESHOLD);
    }

    /** A device that emits source in {@code dialect}, and computes nothing. */
    public static Device createDevice(KernelDialect dialect) {
        return new GpuDevice("stub", new StubDriver(dialect), TuningCache.openUserCache("no device"), new Counters());
    }

    @Override
    public GpuCapabilities hardware() {
        return hardware;
    }

    @Override
    public String description() {
        return "no hardware";
    }

    @Override
    public long defaultBudget() {
        return MEMORY_BYTES;
    }

    @Override
    public GpuHeap heap() {
        return heap;
    }

    @Override
    public void write(Memory target, long byteOffset, MemorySegment source) {}

    @Override
    public void read(Memory source, long byteOffset, MemorySegment target) {}

    @Override
    public void copy(Memory source, Memory target, long byteOffset, long bytes) {}

    @Override
    public void finish() {}

    @Override
    public double secondsOf(Runnable action) {
        action.run();
        return 0;
    }

    @Override
    public Program build(String source) {
        return EMPTY_PROGRAM;
    }

    private static final class StubSlabs implements SlabAllocator.BackingAllocator {
        private int count;

        @Override
        public long allocate(long bytes) {
            return GpuHeap.getSlabAddress(count++);
        }

        @Override
        public void free(long address) {}
    }
}

package dev.quadrille.device.opencl;

import dev.quadrille.device.BinaryCache;
import dev.quadrille.device.Memory;
import dev.quadrille.device.gpu.GpuDriver;
import dev.quadrille.device.gpu.GpuHeap;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jocl.CL;
import org.jocl.cl_context;
import org.jocl.cl_context_properties;
import org.jocl.cl_device_id;
import org.jspecify.annotations.Nullable;

/** A context and an in-order queue on one OpenCL device. */
final class OpenClDriver implements GpuDriver {
    /**
     * Transfers are chunked because JOCL takes byte buffers, which are limited to 2 GiB, and heap memory needs a native
     * copy.
     */
    private static final long CHUNK_BYTES = 1L << 28;

    private final OpenClInfo info;
    private final GpuCapabilities hardware;
    private final long memoryBytes;
    private final OpenClSlabs slabs;
    private final GpuHeap heap;
    private final OpenClQueue queue;
    private final OpenClCompiler compiler;

    OpenClDriver(OpenClInfo info, @Nullable BinaryCache binaries) {
        this.info = info;
        hardware = info.hardware();
        memoryBytes = info.memoryBytes();
        cl_context_properties properties = new cl_context_properties();
        properties.addProperty(CL.CL_CONTEXT_PLATFORM, info.platform());
        cl_device_id[] devices = {info.id()};
        cl_context context = OpenClStatus.createChecked(
                "clCreateContext", status -> CL.clCreateContext(properties, 1, devices, null, null, status));
        queue = new OpenClQueue(context, info.id());
        slabs = new OpenClSlabs(context, queue);
        heap = new GpuHeap(slabs, memoryBytes, info.maxAllocationBytes());
        compiler = new OpenClCompiler(context, info, binaries);
    }

    @Override
    public GpuCapabilities hardware() {
        return hardware;
    }

    @Override
    public String description() {
        return info.description();
    }

    /** A device that is not a GPU shares its memory with the JVM, so it gets only half. */
    @Override
    public long defaultBudget() {
        return info.isGpu() ? memoryBytes / 10 * 9 : memoryBytes / 2;
    }

    @Override
    public boolean sharesHostMemory() {
        return info.sharesHostMemory();
    }

    @Override
    public GpuHeap heap() {
        return heap;
    }

    @Override
    public void write(Memory target, long byteOffset, MemorySegment source) {
        for (long offset = 0; offset < source.byteSize(); offset += CHUNK_BYTES) {
            MemorySegment chunk = sliceChunk(source, offset);
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment nativeChunk = chunk.isNative()
                        ? chunk
                        : arena.allocate(chunk.byteSize()).copyFrom(chunk);
                queue.write(
                        slabs.getBuffer(target),
                        GpuHeap.getSlabOffset(target) + byteOffset + offset,
                        nativeChunk.asByteBuffer());
            }
        }
    }

    @Override
    public void read(Memory source, long byteOffset, MemorySegment target) {
        for (long offset = 0; offset < target.byteSize(); offset += CHUNK_BYTES) {
            MemorySegment chunk = sliceChunk(target, offset);
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment nativeChunk = chunk.isNative() ? chunk : arena.allocate(chunk.byteSize());
                queue.read(
                        slabs.getBuffer(source),
                        GpuHeap.getSlabOffset(source) + byteOffset + offset,
                        nativeChunk.asByteBuffer());
                if (!chunk.isNative()) {
                    chunk.copyFrom(nativeChunk);
                }
            }
        }
    }

    @Override
    public void copy(Memory source, Memory target, long byteOffset, long bytes) {
        queue.copy(
                slabs.getBuffer(source),
                GpuHeap.getSlabOffset(source),
                slabs.getBuffer(target),
                GpuHeap.getSlabOffset(target) + byteOffset,
                bytes);
    }

    @Override
    public void finish() {
        queue.finish();
    }

    @Override
    public double secondsOf(Runnable action) {
        return queue.measureSeconds(action);
    }

    @Override
    public Program build(String source) {
        return new OpenClProgram(queue, slabs, compiler.build(source));
    }

    private static MemorySegment sliceChunk(MemorySegment segment, long start) {
        return segment.asSlice(start, Math.min(CHUNK_BYTES, segment.byteSize() - start));
    }
}

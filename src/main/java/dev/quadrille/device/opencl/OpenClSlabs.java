package dev.quadrille.device.opencl;

import dev.quadrille.device.Memory;
import dev.quadrille.device.SlabAllocator;
import dev.quadrille.device.gpu.GpuHeap;
import dev.quadrille.graph.QuadrilleException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jocl.CL;
import org.jocl.cl_context;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;

/**
 * The indexed buffers from which a {@link GpuHeap} suballocates. Kernels receive a whole buffer and an offset, because
 * NVIDIA's driver takes tens of milliseconds to create a sub-buffer once there are many.
 */
final class OpenClSlabs implements SlabAllocator.BackingAllocator {
    private final cl_context context;
    private final OpenClQueue queue;
    private final List<@Nullable cl_mem> buffers = new ArrayList<>();

    OpenClSlabs(cl_context context, OpenClQueue queue) {
        this.context = context;
        this.queue = queue;
    }

    cl_mem getBuffer(Memory memory) {
        return getBufferAt(GpuHeap.getAddress(memory));
    }

    @Override
    public long allocate(long bytes) {
        cl_mem buffer = OpenClStatus.createChecked(
                "clCreateBuffer", status -> CL.clCreateBuffer(context, CL.CL_MEM_READ_WRITE, bytes, null, status));
        try {
            // NVIDIA's driver allocates lazily, so a write is needed to detect that memory is exhausted.
            queue.write(buffer, 0, ByteBuffer.allocateDirect(1));
        } catch (QuadrilleException failure) {
            release(buffer);
            throw failure;
        }
        if (!buffers.contains(null)) {
            buffers.add(null);
        }
        int slabIndex = buffers.indexOf(null);
        buffers.set(slabIndex, buffer);
        return GpuHeap.getSlabAddress(slabIndex);
    }

    @Override
    public void free(long address) {
        release(getBufferAt(address));
        buffers.set(GpuHeap.getSlabIndex(address), null);
    }

    private cl_mem getBufferAt(long address) {
        return Objects.requireNonNull(buffers.get(GpuHeap.getSlabIndex(address)));
    }

    // OpenCL defers the deallocation until the commands that use the buffer are complete.
    private static void release(cl_mem buffer) {
        OpenClStatus.check("clReleaseMemObject", CL.clReleaseMemObject(buffer));
    }
}

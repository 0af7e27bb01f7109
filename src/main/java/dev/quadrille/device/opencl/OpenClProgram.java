package dev.quadrille.device.opencl;

import dev.quadrille.device.Memory;
import dev.quadrille.device.gpu.GpuDriver;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_kernel;
import org.jocl.cl_program;

/** A built OpenCL program and its single kernel. */
final class OpenClProgram implements GpuDriver.Program {
    private final OpenClQueue queue;
    private final OpenClSlabs slabs;
    private final cl_program program;
    private final cl_kernel kernel;

    OpenClProgram(OpenClQueue queue, OpenClSlabs slabs, cl_program program) {
        this.queue = queue;
        this.slabs = slabs;
        this.program = program;
        kernel = OpenClStatus.createChecked(
                "clCreateKernel", status -> CL.clCreateKernel(program, GpuDriver.ENTRY_POINT, status));
    }

    @Override
    public void launch(int groupSize, long groupsX, long groupsY, Memory[] buffers, long[] scalarArguments) {
        for (int index = 0; index < buffers.length; index++) {
            setArgument(index, Sizeof.cl_mem, Pointer.to(slabs.getBuffer(buffers[index])));
        }

        setArgument(buffers.length, (long) scalarArguments.length * Long.BYTES, Pointer.to(scalarArguments));
        queue.launch(kernel, new long[] {groupsX * groupSize, groupsY}, new long[] {groupSize, 1});
    }

    @Override
    public void release() {
        OpenClStatus.check("clReleaseKernel", CL.clReleaseKernel(kernel));
        OpenClStatus.check("clReleaseProgram", CL.clReleaseProgram(program));
    }

    private void setArgument(int index, long bytes, Pointer value) {
        OpenClStatus.check("clSetKernelArg", CL.clSetKernelArg(kernel, index, bytes, value));
    }
}

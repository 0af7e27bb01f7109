package dev.quadrille.device.opencl;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_event;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;

/** The in-order queue of a device. A second queue is used during timing, because profiling slows each launch. */
final class OpenClQueue {
    private final cl_command_queue defaultQueue;
    private final cl_command_queue profilingQueue;
    private final List<cl_event> launchEvents = new ArrayList<>();
    private boolean timing;

    OpenClQueue(cl_context context, cl_device_id device) {
        defaultQueue = createQueue(context, device, 0);
        profilingQueue = createQueue(context, device, CL.CL_QUEUE_PROFILING_ENABLE);
    }

    /** Copies from the host, blocking until complete. */
    void write(cl_mem target, long offset, ByteBuffer source) {
        OpenClStatus.check(
                "clEnqueueWriteBuffer",
                CL.clEnqueueWriteBuffer(
                        getActiveQueue(), target, true, offset, source.capacity(), Pointer.to(source), 0, null, null));
    }

    /** Copies to the host, blocking until complete. */
    void read(cl_mem source, long offset, ByteBuffer target) {
        OpenClStatus.check(
                "clEnqueueReadBuffer",
                CL.clEnqueueReadBuffer(
                        getActiveQueue(), source, true, offset, target.capacity(), Pointer.to(target), 0, null, null));
    }

    void copy(cl_mem source, long sourceOffset, cl_mem target, long targetOffset, long bytes) {
        OpenClStatus.check(
                "clEnqueueCopyBuffer",
                CL.clEnqueueCopyBuffer(
                        getActiveQueue(), source, target, sourceOffset, targetOffset, bytes, 0, null, null));
    }

    void launch(cl_kernel kernel, long[] threads, long[] groupShape) {
        cl_event event = timing ? new cl_event() : null;
        OpenClStatus.check(
                "clEnqueueNDRangeKernel",
                CL.clEnqueueNDRangeKernel(getActiveQueue(), kernel, 2, null, threads, groupShape, 0, null, event));
        if (event != null) {
            launchEvents.add(event);
        }
    }

    void finish() {
        OpenClStatus.check("clFinish", CL.clFinish(getActiveQueue()));
    }

    /** Measures the launches of {@code action} with the device's clock. */
    double measureSeconds(Runnable action) {
        finish();
        timing = true;
        try {
            action.run();
            finish();
            return launchEvents.stream()
                            .mapToLong(OpenClQueue::getDurationNanos)
                            .sum()
                    / 1e9;
        } finally {
            timing = false;
            List<cl_event> events = List.copyOf(launchEvents);
            launchEvents.clear();
            // After a failure, enqueued work must still complete before the default queue is used again.
            OpenClStatus.check("clFinish", CL.clFinish(profilingQueue));
            events.forEach(event -> OpenClStatus.check("clReleaseEvent", CL.clReleaseEvent(event)));
        }
    }

    private cl_command_queue getActiveQueue() {
        return timing ? profilingQueue : defaultQueue;
    }

    private static long getDurationNanos(cl_event launch) {
        return getTimestamp(launch, CL.CL_PROFILING_COMMAND_END) - getTimestamp(launch, CL.CL_PROFILING_COMMAND_START);
    }

    private static long getTimestamp(cl_event launch, int parameter) {
        long[] nanoseconds = new long[1];
        OpenClStatus.check(
                "clGetEventProfilingInfo",
                CL.clGetEventProfilingInfo(launch, parameter, Sizeof.cl_ulong, Pointer.to(nanoseconds), null));
        return nanoseconds[0];
    }

    // The call that replaced clCreateCommandQueue needs OpenCL 2, which macOS lacks.
    @SuppressWarnings("deprecation")
    private static cl_command_queue createQueue(cl_context context, cl_device_id device, long properties) {
        return OpenClStatus.createChecked(
                "clCreateCommandQueue", status -> CL.clCreateCommandQueue(context, device, properties, status));
    }
}

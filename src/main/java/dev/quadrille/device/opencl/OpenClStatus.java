package dev.quadrille.device.opencl;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jspecify.annotations.Nullable;

/**
 * Converts OpenCL status codes to exceptions. JOCL's own exceptions are a process-wide setting, so they are not
 * enabled.
 */
final class OpenClStatus {
    /** A call that fills {@code value} with up to {@code bytes} bytes of a property, and {@code size} with its size. */
    interface Query {
        int execute(long bytes, @Nullable Pointer value, long[] size);
    }

    private OpenClStatus() {}

    static void check(String call, int status) {
        if (status == CL.CL_SUCCESS) {
            return;
        }
        String detail = call + " failed with " + CL.stringFor_errorCode(status);
        if (status == CL.CL_MEM_OBJECT_ALLOCATION_FAILURE
                || status == CL.CL_OUT_OF_HOST_MEMORY
                || status == CL.CL_INVALID_BUFFER_SIZE) {
            throw new QuadrilleException(
                    ErrorCode.OUT_OF_MEMORY,
                    OpenClBackend.KIND,
                    detail + "; the device does not have enough memory for a buffer of this size");
        }
        throw new QuadrilleException(
                ErrorCode.DEVICE_FAILURE, OpenClBackend.KIND, detail + "; restart, or use(\"cpu\")");
    }

    /** Returns the result of a call that reports its status through an array, after checking the status. */
    static <T> T createChecked(String call, Function<int[], T> create) {
        int[] status = new int[1];
        T result = create.apply(status);
        check(call, status[0]);
        return result;
    }

    static byte[] queryBytes(String call, Query query) {
        long[] size = new long[1];
        check(call, query.execute(0, null, size));
        byte[] value = new byte[Math.toIntExact(size[0])];
        check(call, query.execute(value.length, Pointer.to(value), size));
        return value;
    }

    static String queryText(String call, Query query) {
        return decodeText(queryBytes(call, query));
    }

    static String decodeText(byte[] bytes) {
        return new String(bytes, StandardCharsets.UTF_8).trim();
    }
}

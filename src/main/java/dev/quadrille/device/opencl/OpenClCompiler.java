package dev.quadrille.device.opencl;

import dev.quadrille.device.BinaryCache;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.util.Optional;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_program;
import org.jspecify.annotations.Nullable;

/** Builds programs for one device, from a cached binary if the driver accepts it and otherwise from source. */
final class OpenClCompiler {
    private final cl_context context;
    private final cl_device_id device;
    private final String options;
    private final String identity;
    private final @Nullable BinaryCache binaries;

    OpenClCompiler(cl_context context, OpenClInfo info, @Nullable BinaryCache binaries) {
        this.context = context;
        this.binaries = binaries;
        device = info.id();
        options = info.buildOptions();
        identity = info.identity() + "\n" + options + "\n";
    }

    cl_program build(String source) {
        if (binaries == null) {
            return buildFromSource(source);
        }
        Optional<cl_program> cached = binaries.find(identity + source).flatMap(this::buildFromBinary);
        if (cached.isPresent()) {
            return cached.get();
        }
        cl_program program = buildFromSource(source);
        binaries.store(identity + source, getBinary(program));
        return program;
    }

    private cl_program buildFromSource(String source) {
        cl_program program = OpenClStatus.createChecked(
                "clCreateProgramWithSource",
                status -> CL.clCreateProgramWithSource(context, 1, new String[] {source}, null, status));
        int status = CL.clBuildProgram(program, 0, null, options, null, null);
        if (status == CL.CL_SUCCESS) {
            return program;
        }
        String log = OpenClStatus.queryText(
                "clGetProgramBuildInfo",
                (bytes, value, size) ->
                        CL.clGetProgramBuildInfo(program, device, CL.CL_PROGRAM_BUILD_LOG, bytes, value, size));
        OpenClStatus.check("clReleaseProgram", CL.clReleaseProgram(program));
        throw new QuadrilleException(
                ErrorCode.COMPILER_FAILURE,
                OpenClBackend.KIND,
                "the driver could not build a kernel (" + CL.stringFor_errorCode(status)
                        + "); use(\"cpu\"), and please report this:\n" + log);
    }

    private Optional<cl_program> buildFromBinary(byte[] binary) {
        int[] status = new int[1];
        cl_program program = CL.clCreateProgramWithBinary(
                context,
                1,
                new cl_device_id[] {device},
                new long[] {binary.length},
                new byte[][] {binary},
                null,
                status);
        if (status[0] != CL.CL_SUCCESS) {
            return Optional.empty();
        }
        if (CL.clBuildProgram(program, 0, null, options, null, null) != CL.CL_SUCCESS) {
            OpenClStatus.check("clReleaseProgram", CL.clReleaseProgram(program));
            return Optional.empty();
        }
        return Optional.of(program);
    }

    private static byte[] getBinary(cl_program program) {
        long[] size = new long[1];
        OpenClStatus.check(
                "clGetProgramInfo",
                CL.clGetProgramInfo(program, CL.CL_PROGRAM_BINARY_SIZES, Sizeof.size_t, Pointer.to(size), null));
        byte[] binary = new byte[Math.toIntExact(size[0])];
        OpenClStatus.check(
                "clGetProgramInfo",
                CL.clGetProgramInfo(
                        program, CL.CL_PROGRAM_BINARIES, Sizeof.POINTER, Pointer.to(Pointer.to(binary)), null));
        return binary;
    }
}

package dev.quadrille.device.opencl;

import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import dev.quadrille.device.gpu.emitter.KernelDialect;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import org.jocl.CL;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;

/**
 * The properties that an OpenCL device reports.
 *
 * @param properties returns the bytes of a {@code clGetDeviceInfo} property
 */
record OpenClInfo(cl_platform_id platform, cl_device_id id, IntFunction<byte[]> properties) {
    private static final String INSTALL_HINT = "install your GPU's OpenCL driver, or for the CPU install PoCL"
            + " (Debian and Ubuntu: apt install ocl-icd-libopencl1 pocl-opencl-icd)";

    private static final List<String> LIBRARIES = List.of(
            "libOpenCL.so.1", "libOpenCL.so", "OpenCL.dll", "/System/Library/Frameworks/OpenCL.framework/OpenCL");

    /**
     * Lets two work-groups be resident on a multiprocessor. It applies only to kernels that do not declare their
     * work-group size.
     */
    private static final String REGISTER_LIMIT_OPTION = " -cl-nv-maxrregcount=128";

    private static final int COMPUTE_CAPABILITY_MAJOR_NV = 0x4000;
    private static final int COMPUTE_CAPABILITY_MINOR_NV = 0x4001;
    private static final int SMALL_GROUP_SIZE = 64;
    private static final int TINY_GROUP_SIZE = 16;

    OpenClInfo(cl_platform_id platform, cl_device_id id) {
        this(
                platform,
                id,
                property -> OpenClStatus.queryBytes(
                        "clGetDeviceInfo",
                        (bytes, value, size) -> CL.clGetDeviceInfo(id, property, bytes, value, size)));
    }

    /** Lists all devices: GPUs with double precision first, then other GPUs, then the rest. */
    static List<OpenClInfo> listDevices() {
        if (LIBRARIES.stream().noneMatch(OpenClInfo::canLoadLibrary)) {
            throw new QuadrilleException(
                    ErrorCode.DEVICE_FAILURE, OpenClBackend.KIND, "no OpenCL library was found; " + INSTALL_HINT);
        }
        // Otherwise JOCL loads any file with its library's name from the shared temporary directory.
        System.setProperty("uniqueLibraryNames", "true");
        List<OpenClInfo> devices;
        try {
            devices = SignalHandlerGuard.callPreservingHandlers(OpenClInfo::queryDevices);
        } catch (LinkageError unsupported) {
            throw new QuadrilleException(
                    ErrorCode.DEVICE_FAILURE,
                    OpenClBackend.KIND,
                    "JOCL's native library could not be loaded on this platform; use(\"cpu\")",
                    unsupported);
        }
        if (devices.isEmpty()) {
            throw new QuadrilleException(
                    ErrorCode.DEVICE_FAILURE, OpenClBackend.KIND, "OpenCL lists no device; " + INSTALL_HINT);
        }
        return devices.stream()
                .sorted(Comparator.comparing((OpenClInfo info) -> !info.isDefaultCandidate())
                        .thenComparing(info -> !info.isGpu()))
                .toList();
    }

    // Checked before JOCL is loaded, because JOCL prints its own error message.
    private static boolean canLoadLibrary(String library) {
        try {
            SymbolLookup.libraryLookup(library, Arena.global());
            return true;
        } catch (IllegalArgumentException absent) {
            return false;
        }
    }

    private static List<OpenClInfo> queryDevices() {
        int[] count = new int[1];
        if (CL.clGetPlatformIDs(0, null, count) != CL.CL_SUCCESS || count[0] == 0) {
            return List.of();
        }
        cl_platform_id[] platforms = new cl_platform_id[count[0]];
        OpenClStatus.check("clGetPlatformIDs", CL.clGetPlatformIDs(platforms.length, platforms, null));
        List<OpenClInfo> devices = new ArrayList<>();
        for (cl_platform_id platform : platforms) {
            if (CL.clGetDeviceIDs(platform, CL.CL_DEVICE_TYPE_ALL, 0, null, count) == CL.CL_SUCCESS && count[0] > 0) {
                cl_device_id[] ids = new cl_device_id[count[0]];
                OpenClStatus.check(
                        "clGetDeviceIDs", CL.clGetDeviceIDs(platform, CL.CL_DEVICE_TYPE_ALL, ids.length, ids, null));
                Arrays.stream(ids).forEach(id -> devices.add(new OpenClInfo(platform, id)));
            }
        }
        return devices;
    }

    String description() {
        return "%s, %s compute units, %s MiB%s%s"
                .formatted(
                        getText(CL.CL_DEVICE_NAME),
                        getNumber(CL.CL_DEVICE_MAX_COMPUTE_UNITS),
                        memoryBytes() >> 20,
                        sharesHostMemory() ? " shared with the host" : "",
                        hasDoubles() ? "" : ", no double precision");
    }

    /** The properties of the device and its driver that a compiled binary depends on. */
    String identity() {
        return getText(CL.CL_DEVICE_NAME) + "\n" + getText(CL.CL_DEVICE_VERSION) + "\n" + getText(CL.CL_DRIVER_VERSION);
    }

    boolean isDefaultCandidate() {
        return isGpu() && hasDoubles();
    }

    boolean isGpu() {
        return (getNumber(CL.CL_DEVICE_TYPE) & CL.CL_DEVICE_TYPE_GPU) != 0;
    }

    long memoryBytes() {
        return getNumber(CL.CL_DEVICE_GLOBAL_MEM_SIZE);
    }

    @SuppressWarnings(
            "deprecation") // OpenCL 2.0 deprecates the query without a replacement, and drivers still support it.
    boolean sharesHostMemory() {
        return (getNumber(CL.CL_DEVICE_TYPE) & CL.CL_DEVICE_TYPE_CPU) != 0
                || getNumber(CL.CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
    }

    /** NVIDIA's driver reports a quarter of the memory, but does not enforce that. */
    long maxAllocationBytes() {
        return isNvidia() ? memoryBytes() : getNumber(CL.CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    }

    /** Warnings are disabled because some compilers print their count to standard error. */
    String buildOptions() {
        boolean isCorrectlyRounded =
                (getNumber(CL.CL_DEVICE_SINGLE_FP_CONFIG) & CL.CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
        return "-w" + (isCorrectlyRounded ? " -cl-fp32-correctly-rounded-divide-sqrt" : "")
                + (isNvidia() ? REGISTER_LIMIT_OPTION : "");
    }

    GpuCapabilities hardware() {
        long maxGroupSize = getNumber(CL.CL_DEVICE_MAX_WORK_GROUP_SIZE);
        int sharedBytes = (int) Math.min(getNumber(CL.CL_DEVICE_LOCAL_MEM_SIZE), GpuCapabilities.MAX_SHARED_BYTES);
        // The templates' tiles grow with the work-group, so less local memory requires smaller work-groups.
        int groupSize = isGpu()
                        && maxGroupSize >= GpuCapabilities.GPU_GROUP_SIZE
                        && sharedBytes >= GpuCapabilities.STANDARD_SHARED_BYTES
                ? GpuCapabilities.GPU_GROUP_SIZE
                : maxGroupSize >= SMALL_GROUP_SIZE && sharedBytes >= GpuCapabilities.STANDARD_SHARED_BYTES / 2
                        ? SMALL_GROUP_SIZE
                        : TINY_GROUP_SIZE;
        long capability =
                isNvidia() ? 10 * getNumber(COMPUTE_CAPABILITY_MAJOR_NV) + getNumber(COMPUTE_CAPABILITY_MINOR_NV) : 0;
        return new GpuCapabilities(
                KernelDialect.OPENCL,
                groupSize,
                (int) getNumber(CL.CL_DEVICE_MAX_COMPUTE_UNITS),
                sharedBytes,
                hasDoubles(),
                (int) capability,
                GpuCapabilities.SPECIALIZATION_THRESHOLD);
    }

    private boolean isNvidia() {
        return getText(CL.CL_DEVICE_EXTENSIONS).contains("cl_nv_device_attribute_query");
    }

    private boolean hasDoubles() {
        return getText(CL.CL_DEVICE_EXTENSIONS).contains("cl_khr_fp64");
    }

    private long getNumber(int property) {
        ByteBuffer value = ByteBuffer.wrap(properties.apply(property)).order(ByteOrder.nativeOrder());
        return value.capacity() == Long.BYTES ? value.getLong() : value.getInt();
    }

    private String getText(int property) {
        return OpenClStatus.decodeText(properties.apply(property));
    }
}

package dev.quadrille.device.cuda;

import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import dev.quadrille.device.gpu.emitter.KernelDialect;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The installed CUDA driver and compilers.
 *
 * @param version the latest major CUDA version that the driver supports
 */
record CudaInstallation(NativeLibrary cuda, int version, List<Nvrtc> compilers) {
    private static final int OUT_OF_MEMORY = 2;
    private static final int MULTIPROCESSOR_COUNT = 16;
    private static final int INTEGRATED = 18;
    private static final int COMPUTE_CAPABILITY_MAJOR = 75;
    private static final int COMPUTE_CAPABILITY_MINOR = 76;
    private static final int NAME_BYTES = 256;

    /** CUDA 13 removed older GPUs from its compiler and its libraries. */
    private static final int MIN_CUDA_13_CAPABILITY = 75;

    /** @throws QuadrilleException if the driver is missing or too old */
    static CudaInstallation load() {
        SymbolLookup symbols = CudaToolkit.loadDriver()
                .orElseThrow(() -> CudaBackend.createFailure(
                        "NVIDIA's driver was not found; it needs an NVIDIA GPU and its driver"));
        return load(symbols, Nvrtc::findAll);
    }

    /** @param findCompilers returns the installed compilers up to a major version */
    static CudaInstallation load(SymbolLookup driverSymbols, IntFunction<List<Nvrtc>> findCompilers) {
        NativeLibrary cuda = new NativeLibrary(driverSymbols, CudaInstallation::createFailure);
        cuda.call("cuInit", 0);
        int version = cuda.getInt("cuDriverGetVersion") / 1000;
        if (version < CudaToolkit.OLDEST_VERSION) {
            throw CudaBackend.createFailure(
                    "NVIDIA's driver supports only CUDA " + version + "; update it for CUDA 12 or 13");
        }
        return new CudaInstallation(cuda, version, findCompilers.apply(version));
    }

    private static QuadrilleException createFailure(NativeLibrary cuda, String function, int status) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(ValueLayout.JAVA_LONG);
            long address =
                    cuda.callForStatus("cuGetErrorString", status, text) == 0 ? text.get(ValueLayout.JAVA_LONG, 0) : 0;
            String detail = function + " failed: " + NativeLibrary.readString(address) + " (" + status + ")";
            return status == OUT_OF_MEMORY
                    ? new QuadrilleException(ErrorCode.OUT_OF_MEMORY, CudaBackend.KIND, detail)
                    : CudaBackend.createFailure(detail + "; check nvidia-smi and restart, or use(\"cpu\")");
        }
    }

    int deviceCount() {
        return cuda.getInt("cuDeviceGetCount");
    }

    /** The handle of the device at {@code index}. */
    int getDeviceHandle(int index) {
        return cuda.getInt("cuDeviceGet", index);
    }

    /** The newest compiler that supports the device. */
    Optional<Nvrtc> findCompiler(int device) {
        return Nvrtc.choose(compilers, getCapability(device));
    }

    Optional<SymbolLookup> findBlas(int device) {
        return CudaToolkit.loadBlas(getToolkitVersion(device), findToolkitDirectory(device));
    }

    Optional<SymbolLookup> findSolver(int device) {
        return CudaToolkit.loadSolver(getToolkitVersion(device), findToolkitDirectory(device));
    }

    Optional<SymbolLookup> findFft(int device) {
        return CudaToolkit.loadFft(getToolkitVersion(device), findToolkitDirectory(device));
    }

    boolean isIntegrated(int device) {
        return getAttribute(device, INTEGRATED) != 0;
    }

    /** Describes the hardware and its compiler, or why no installed compiler supports it. */
    String description(int device) {
        return findCompiler(device)
                .map(compiler -> "%s, %s multiprocessors, %s MiB%s, NVRTC %s%s"
                        .formatted(
                                getName(device),
                                getAttribute(device, MULTIPROCESSOR_COUNT),
                                cuda.getLong("cuDeviceTotalMem_v2", device) >> 20,
                                isIntegrated(device) ? " shared with the host" : "",
                                compiler.version(),
                                findBlas(device).isPresent()
                                        ? ""
                                        : "; cuBLAS was not found, so large products are slower"))
                .orElseGet(() -> describeMissingCompiler(device));
    }

    private String describeMissingCompiler(int device) {
        String cause = compilers.isEmpty()
                ? "NVRTC was not found"
                : "it is not a target of "
                        + compilers.stream()
                                .map(Nvrtc::describeTargets)
                                .distinct()
                                .collect(Collectors.joining(" or "));
        return "%s is sm_%s, and %s; install the latest CUDA %s toolkit, or set CUDA_HOME to where it is"
                .formatted(getName(device), getCapability(device), cause, getToolkitVersion(device));
    }

    /** The latest major version of the toolkit that both the driver and the device support. */
    private int getToolkitVersion(int device) {
        return Math.min(
                version,
                getCapability(device) < MIN_CUDA_13_CAPABILITY
                        ? CudaToolkit.OLDEST_VERSION
                        : CudaToolkit.NEWEST_VERSION);
    }

    /** The compiler's directory, whose libraries support the same GPUs as the compiler. */
    private @Nullable Path findToolkitDirectory(int device) {
        return findCompiler(device).map(Nvrtc::getDirectory).orElse(null);
    }

    private String getName(int device) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment name = arena.allocate(NAME_BYTES);
            cuda.call("cuDeviceGetName", name, NAME_BYTES, device);
            return name.getString(0);
        }
    }

    private int getCapability(int device) {
        return 10 * getAttribute(device, COMPUTE_CAPABILITY_MAJOR) + getAttribute(device, COMPUTE_CAPABILITY_MINOR);
    }

    GpuCapabilities hardware(int device) {
        return new GpuCapabilities(
                KernelDialect.CUDA,
                GpuCapabilities.GPU_GROUP_SIZE,
                getAttribute(device, MULTIPROCESSOR_COUNT),
                GpuCapabilities.MAX_SHARED_BYTES,
                true,
                getCapability(device),
                GpuCapabilities.SPECIALIZATION_THRESHOLD);
    }

    private int getAttribute(int device, int attribute) {
        return cuda.getInt("cuDeviceGetAttribute", attribute, device);
    }
}

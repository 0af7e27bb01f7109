package dev.quadrille.device.cuda;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compiles CUDA C to machine code. It needs no GPU. */
final class Nvrtc {
    private final NativeLibrary library;
    private final int major;
    private final int minor;
    private final List<Integer> capabilities;
    private final @Nullable Path directory;

    Nvrtc(CudaToolkit.Library found) {
        directory = found.directory();
        library = new NativeLibrary(
                found.symbols(),
                (self, function, status) ->
                        createFailure(function + " failed with " + self.callForString("nvrtcGetErrorString", status)));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment minorOutput = arena.allocate(ValueLayout.JAVA_INT);
            major = library.getInt("nvrtcVersion", minorOutput);
            minor = minorOutput.get(ValueLayout.JAVA_INT, 0);
            MemorySegment supported = arena.allocate(ValueLayout.JAVA_INT, library.getInt("nvrtcGetNumSupportedArchs"));
            library.call("nvrtcGetSupportedArchs", supported);
            capabilities = Arrays.stream(supported.toArray(ValueLayout.JAVA_INT))
                    .sorted()
                    .boxed()
                    .toList();
        }
    }

    /**
     * Finds the installed compilers up to the major version {@code newestVersion}, skipping any that lack required
     * symbols.
     */
    static List<Nvrtc> findAll(int newestVersion) {
        return CudaToolkit.loadCompilers(newestVersion)
                .filter(found -> found.symbols().find("nvrtcGetSupportedArchs").isPresent())
                .map(Nvrtc::new)
                .toList();
    }

    /** The newest of {@code compilers} that supports {@code capability}; the first one if versions are equal. */
    static Optional<Nvrtc> choose(List<Nvrtc> compilers, int capability) {
        return compilers.stream()
                .filter(compiler -> compiler.capabilities.contains(capability))
                .max(Comparator.<Nvrtc>comparingInt(compiler -> compiler.major)
                        .thenComparingInt(compiler -> compiler.minor));
    }

    /** The version with its range of targets, such as "NVRTC 13.0 (sm_75 to sm_121)". */
    String describeTargets() {
        return "NVRTC " + version() + " (sm_" + capabilities.getFirst() + " to sm_" + capabilities.getLast() + ")";
    }

    /** The library's directory, or null if it was found on the loader's path. */
    @Nullable
    Path getDirectory() {
        return directory;
    }

    /** NVRTC's defaults give IEEE division, square roots and subnormals, but contraction must be disabled. */
    List<String> options(int capability) {
        List<String> options =
                new ArrayList<>(List.of("--gpu-architecture=sm_" + capability, "--fmad=false", "--disable-warnings"));
        // Since 12.4, --minimal omits the texture and runtime headers, which take 10% of a small kernel's compile time.
        if (major > 12 || minor >= 4) {
            options.add("--minimal");
        }
        return options;
    }

    String version() {
        return major + "." + minor;
    }

    byte[] compile(String source, int capability) {
        try (Arena arena = Arena.ofConfined()) {
            long program = library.getLong(
                    "nvrtcCreateProgram",
                    arena.allocateFrom(source),
                    MemorySegment.NULL,
                    0,
                    MemorySegment.NULL,
                    MemorySegment.NULL);
            try {
                long[] options = options(capability).stream()
                        .mapToLong(option -> arena.allocateFrom(option).address())
                        .toArray();
                MemorySegment pointers = arena.allocateFrom(ValueLayout.JAVA_LONG, options);
                if (library.callForStatus("nvrtcCompileProgram", program, options.length, pointers) != 0) {
                    throw createFailure("NVRTC " + version() + " could not build a kernel for sm_" + capability
                            + "; install a version that supports this GPU, or use(\"opencl\"):\n"
                            + readOutput(arena, program, "nvrtcGetProgramLog").getString(0));
                }
                return readOutput(arena, program, "nvrtcGetCUBIN").toArray(ValueLayout.JAVA_BYTE);
            } finally {
                library.call("nvrtcDestroyProgram", arena.allocateFrom(ValueLayout.JAVA_LONG, program));
            }
        }
    }

    private MemorySegment readOutput(Arena arena, long program, String getter) {
        MemorySegment size = arena.allocate(ValueLayout.JAVA_LONG);
        library.call(getter + "Size", program, size);
        MemorySegment output = arena.allocate(size.get(ValueLayout.JAVA_LONG, 0));
        library.call(getter, program, output);
        return output;
    }

    private static QuadrilleException createFailure(String detail) {
        return new QuadrilleException(ErrorCode.COMPILER_FAILURE, CudaBackend.KIND, detail);
    }
}

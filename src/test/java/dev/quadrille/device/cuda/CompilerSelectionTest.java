package dev.quadrille.device.cuda;

import static dev.quadrille.device.cuda.StubLibrary.writeInts;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.compiler.Counters;
import dev.quadrille.device.Backend.Candidate;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.testing.Prerequisites;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each GPU of a stub driver gets the newest NVRTC that lists its architecture. */
class CompilerSelectionTest {
    private static final Nvrtc NVRTC_12_1 = createCompiler(12, 1, 50, 61, 75, 90);
    private static final Nvrtc NVRTC_12_8 = createCompiler(12, 8, 50, 61, 75, 90, 120);
    private static final Nvrtc NVRTC_13_0 = createCompiler(13, 0, 75, 90, 120);

    @Test
    void newestSupportingCompilerIsChosenForEachGpu() {
        assertThat(createBackend(List.of(NVRTC_12_1, NVRTC_13_0, NVRTC_12_8), 61, 90)
                        .candidates())
                .extracting(Candidate::description)
                .satisfiesExactly(
                        old -> assertThat(old).contains("NVRTC 12.8"),
                        recent -> assertThat(recent).contains("NVRTC 13.0"));
        assertThat(createBackend(List.of(NVRTC_12_1, NVRTC_12_8), 90, 120).candidates())
                .hasSize(2)
                .allMatch(candidate -> candidate.description().contains("NVRTC 12.8"));
    }

    @Test
    void unsupportedGpuIsListedAsUnavailable() {
        CudaBackend backend = createBackend(List.of(NVRTC_13_0), 90, 61);
        assertThat(backend.candidates()).extracting(Candidate::available).containsExactly(true, false);
        assertThat(backend.candidates())
                .extracting(Candidate::isDefaultEligible)
                .containsExactly(true, false);
        assertFails(
                ErrorCode.DEVICE_FAILURE, () -> backend.start(1, "cuda:1", new Counters()), "sm_61", "CUDA 12 toolkit");
    }

    @Test
    void backendWithoutUsableGpuNamesTheCause() {
        assertFails(
                ErrorCode.DEVICE_FAILURE,
                createBackend(List.of(NVRTC_12_1), 120)::candidates,
                "sm_120",
                "NVRTC 12.1 (sm_50 to sm_90)",
                "CUDA 13 toolkit");
        assertFails(
                ErrorCode.DEVICE_FAILURE,
                createBackend(List.of(), 61)::candidates,
                "NVRTC was not found",
                "CUDA 12 toolkit");
    }

    @Test
    void integratedGpuIsDescribedAsSharingMemory() {
        assertThat(createBackend(List.of(NVRTC_13_0), 90, 90).candidates())
                .extracting(candidate -> candidate.description().contains("shared with the host"))
                .containsExactly(false, true);
    }

    @Test
    void installedCompilerListsItsArchitectures() {
        List<Nvrtc> installed = Nvrtc.findAll(CudaToolkit.NEWEST_VERSION);
        Prerequisites.require(!installed.isEmpty(), "NVRTC");
        assertThat(Nvrtc.choose(installed, 90)).isPresent();
        assertThat(Nvrtc.choose(installed, 61))
                .matches(chosen -> chosen.isEmpty() || chosen.get().version().startsWith("12."));
    }

    private static Nvrtc createCompiler(int major, int minor, int... capabilities) {
        return new Nvrtc(new CudaToolkit.Library(
                new StubLibrary()
                        .define("nvrtcVersion", "pp", arguments -> {
                            writeInts(arguments[0], major);
                            writeInts(arguments[1], minor);
                        })
                        .define(
                                "nvrtcGetNumSupportedArchs",
                                "p",
                                arguments -> writeInts(arguments[0], capabilities.length))
                        .define("nvrtcGetSupportedArchs", "p", arguments -> writeInts(arguments[0], capabilities)),
                null));
    }

    /** A CUDA 13 driver with one GPU for each capability. The second GPU is integrated. */
    private static CudaBackend createBackend(List<Nvrtc> compilers, int... capabilities) {
        StubLibrary driver = new StubLibrary()
                .define("cuInit", "i", _ -> {})
                .define("cuDriverGetVersion", "p", arguments -> writeInts(arguments[0], 13_000))
                .define("cuDeviceGetCount", "p", arguments -> writeInts(arguments[0], capabilities.length))
                .define("cuDeviceGet", "pi", arguments -> writeInts(arguments[0], (int) arguments[1]))
                .define("cuDeviceGetName", "pii", arguments -> ((MemorySegment) arguments[0]).setString(0, "Stub GPU"))
                .define("cuDeviceTotalMem_v2", "pi", arguments -> writeInts(arguments[0], 1 << 30))
                .define("cuDeviceGetAttribute", "pii", arguments -> {
                    int device = (int) arguments[2];
                    writeInts(
                            arguments[0],
                            switch ((int) arguments[1]) {
                                case 18 -> device; // INTEGRATED
                                case 75 -> capabilities[device] / 10; // COMPUTE_CAPABILITY_MAJOR
                                case 76 -> capabilities[device] % 10; // COMPUTE_CAPABILITY_MINOR
                                default -> 8;
                            });
                });
        return new CudaBackend(() -> CudaInstallation.load(driver, _ -> compilers));
    }
}

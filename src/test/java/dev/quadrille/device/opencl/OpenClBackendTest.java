package dev.quadrille.device.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.testing.Devices;
import dev.quadrille.testing.TestCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jocl.LibUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Each test starts a JVM, since a process loads OpenCL only once. */
@EnabledOnOs(OS.LINUX)
class OpenClBackendTest {
    /** Lists the devices, then divides by zero, which needs the JVM's SIGFPE handler. */
    static final class Probe {
        private Probe() {}

        static void main(String[] arguments) {
            try {
                IO.println(new OpenClBackend().candidates().size() / arguments.length);
            } catch (QuadrilleException | ArithmeticException error) {
                IO.println(error.getMessage());
            }
        }
    }

    @TempDir
    Path directory;

    @Test
    void missingLibraryReportsInstallHintWithoutStderrOutput() throws IOException {
        Path broken = Files.createDirectory(directory.resolve("lib"));
        Files.createFile(broken.resolve("libOpenCL.so"));
        Files.createFile(broken.resolve("libOpenCL.so.1"));
        TestCommand.Result result =
                createProbeCommand().withEnvironment("LD_LIBRARY_PATH", broken).runSuccessfully("");
        assertThat(result.out()).hasLineCount(1).contains("no OpenCL library", "pocl-opencl-icd");
        assertThat(result.err()).isEmpty();
    }

    @Test
    void missingDriverReportsInstallHint() {
        TestCommand.Result result = createProbeCommand()
                .withEnvironment("OCL_ICD_VENDORS", directory)
                .runSuccessfully("");
        assertThat(result.out()).hasLineCount(1).contains("pocl-opencl-icd");
        assertThat(result.err()).isEmpty();
    }

    @Test
    void jvmSignalHandlersArePreserved() {
        Devices.requireDevice("opencl");
        assertThat(createProbeCommand().runSuccessfully("").out()).isEqualTo("/ by zero\n");
    }

    @Test
    void libraryInTemporaryDirectoryIsIgnoredAndNoFileIsAdded() throws IOException {
        Devices.requireDevice("opencl");
        Path shared = Files.createDirectory(directory.resolve("shared"));
        Path existingFile = Files.writeString(
                shared.resolve(LibUtils.createLibraryFileName(LibUtils.createPlatformLibraryName("JOCL_2_0_6"))),
                "no library");

        TestCommand.Result result = createProbeCommand()
                .withEnvironment("JDK_JAVA_OPTIONS", "-Djava.io.tmpdir=" + shared)
                .runSuccessfully("");

        assertThat(result.out()).isEqualTo("/ by zero\n");
        assertThat(shared.toFile().listFiles()).containsExactly(existingFile.toFile());
    }

    private TestCommand createProbeCommand() {
        return TestCommand.of(
                directory,
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Probe.class.getName());
    }
}

package dev.quadrille.session;

import static dev.quadrille.Workbench.det;
import static dev.quadrille.Workbench.matrix;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.device.BinaryCache;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.TestCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the cache directories for OpenBLAS and compiled kernels. A file size limit simulates a full disk. */
class CacheDirectoryTest {
    @TempDir
    Path directory;

    @Test
    void fullDirectoryFailsOnlyDependentCallsAndTruncatedFilesAreReplaced() {
        assertThat(createChildCommand()
                        .withShellSetup("ulimit -f 2000")
                        .runSuccessfully("")
                        .out())
                .containsSubsequence(
                        "cached false", "BLAS_FAILURE", "free disk space", "COMPILER_FAILURE", "free disk space");

        assertThat(createChildCommand().runSuccessfully("").out())
                .containsSubsequence("cached true", "det 8.0", "sum 14.0");
    }

    @Test
    void readOnlyDirectoryWorksAndLeavesNoLibraryInSharedDirectory() throws IOException {
        Path home = Files.createDirectory(directory.resolve("home"));
        assertThat(home.toFile().setReadOnly()).isTrue();

        assertThat(createChildCommand()
                        .enforceFilePermissions()
                        .runSuccessfully("")
                        .out())
                .containsSubsequence("cached false", "det 8.0", "sum 14.0");
        assertThat(home).isEmptyDirectory();
        assertThat(directory).isDirectoryNotContaining(file -> Files.isDirectory(file) && !file.equals(home));
    }

    private TestCommand createChildCommand() {
        return TestCommand.java(
                        directory,
                        "-Duser.home=" + directory.resolve("home"),
                        "-Djava.io.tmpdir=" + directory,
                        ChildProcess.class.getName())
                .withEnvironment("QUADRILLE_DEVICE", "cpu");
    }

    static final class ChildProcess {
        private ChildProcess() {}

        static void main() {
            BinaryCache kernels = BinaryCache.inDirectory(Path.of("home", "kernels"));
            kernels.store("source", new byte[1 << 22]);
            System.out.println("cached " + kernels.find("source").isPresent());
            Matrix earlier = matrix("2 4; 0 4").eval();
            printOrReport(() -> "det " + det(earlier));
            printOrReport(() -> "sum " + earlier.add(1).sum().item());
        }

        private static void printOrReport(Supplier<String> computation) {
            try {
                System.out.println(computation.get());
            } catch (QuadrilleException failure) {
                System.out.println(failure.code() + " " + failure.getMessage());
            }
        }
    }
}

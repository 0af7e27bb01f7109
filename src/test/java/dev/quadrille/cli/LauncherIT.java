package dev.quadrille.cli;

import static dev.quadrille.testing.TestCommand.quadrille;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.testing.OlderJdk;
import dev.quadrille.testing.TestCommand;
import dev.quadrille.testing.TestCommand.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LauncherIT {
    @TempDir
    Path directory;

    @Test
    void redirectedScriptOutputHasNoEchoOrProgressBar() {
        assertThat(quadrille(directory, "run", "-").run("""
                var a = 20
                a + 1
                for (long i : progress(range(3))) { Thread.sleep(110); }
                IO.println(a + 22)
                """)).isEqualTo(new Result(0, "42\n", ""));
    }

    @Test
    void scriptStopsAtFirstErrorAndReportsFileAndLine() throws IOException {
        Files.writeString(directory.resolve("my script.jsh"), "IO.println(1)\nint zero = 0\n1 / zero\nIO.println(2)\n");
        Result result = quadrille(directory, "run", "my script.jsh").run("");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out()).isEqualTo("1\n");
        assertThat(result.err()).startsWith("my script.jsh:3: ArithmeticException: / by zero");
    }

    @Test
    void executableScriptReceivesItsArguments() throws IOException {
        Path script =
                Files.writeString(directory.resolve("show"), "#!/usr/bin/env quadrille\nIO.print(List.of(args))\n");
        assertThat(script.toFile().setExecutable(true)).isTrue();
        assertThat(quadrille(directory, "run", "show", "a b", "-n", "--device", "cpu")
                        .runSuccessfully("")
                        .out())
                .isEqualTo("[a b, -n]");
        assertThat(TestCommand.of(directory, script, "--help", "x")
                        .withFirstOnPath(TestCommand.LAUNCHER.getParent())
                        .runSuccessfully("")
                        .out())
                .isEqualTo("[--help, x]");
    }

    @Test
    void exitStatusDistinguishesFailureFromUsageError() {
        assertThat(quadrille(directory, "run", "absent.jsh").run(""))
                .isEqualTo(new Result(1, "", "quadrille: there is no file absent.jsh\n"));
        assertThat(quadrille(directory, "--nonsense").run("").status()).isEqualTo(2);
        assertThat(quadrille(directory, "run", "-").run("System.exit(7)").status())
                .isEqualTo(7);
        assertThat(quadrille(directory, "--help").runSuccessfully("").out()).contains("install-kernel", "--device");
    }

    @Test
    void standardOutputWriteErrorIsFailure() {
        assertThat(quadrille(directory, "run", "-")
                        .withShellSetup("exec >/dev/full")
                        .run("IO.println(1)"))
                .isEqualTo(new Result(1, "", "quadrille: cannot write to standard output\n"));
    }

    @Test
    void missingJdkGivesInstallationHint() {
        Result result =
                quadrille(directory).withEnvironment("QUADRILLE_JDK", directory).run("");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).hasLineCount(1).contains("JDK 25", "install");
    }

    @Test
    void notebookInstallsKernelAndForwardsArguments() throws IOException {
        TestCommand.writeScript(directory.resolve("jupyter-lab"), "echo \"$QUADRILLE_DEVICE\" \"$@\"");
        Result result = quadrille(directory, "notebook", "--device", "cpu", "my.ipynb", "--", "--no-browser")
                .withEnvironment("JUPYTER_DATA_DIR", directory)
                .withFirstOnPath(directory)
                .runSuccessfully("");
        assertThat(result.out()).isEqualTo("cpu my.ipynb --no-browser\n");
        assertThat(directory.resolve("kernels/quadrille/logo-64x64.png")).exists();
    }

    @Test
    void olderJavaHomeIsSkipped() {
        Path current = Path.of(System.getProperty("java.home"), "bin");
        Result result = OlderJdk.installAsDefault(quadrille(directory, "--version"), directory)
                .withFirstOnPath(current)
                .runSuccessfully("");
        assertThat(result.out()).startsWith("Quadrille ").contains("on Java " + Runtime.version());
    }

    @Test
    void mavenIgnoresAConfigurationInTheSharedTemporaryDirectory() throws IOException {
        Files.writeString(Files.createDirectory(directory.resolve(".mvn")).resolve("maven.config"), "--no-such-option");

        Result result = quadrille(directory, "run", "-")
                .withEnvironment("JDK_JAVA_OPTIONS", "-Djava.io.tmpdir=" + directory)
                .runSuccessfully(
                        "%maven org.opentest4j:opentest4j:1.3.0\nIO.print(org.opentest4j.ValueWrapper.class.getSimpleName())");

        assertThat(result.out()).isEqualTo("ValueWrapper");
    }

    @Test
    void invalidJvmOptionsAreReported() {
        Result result = quadrille(directory, "--version")
                .withEnvironment("JDK_JAVA_OPTIONS", "-Xmx8")
                .run("");

        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).contains("Too small maximum heap", "Java cannot start");
    }
}

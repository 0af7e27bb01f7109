package dev.quadrille.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs an external program in a working directory. */
public final class TestCommand {
    public static final Path PROJECT = Path.of("").toAbsolutePath();
    public static final Path LAUNCHER = PROJECT.resolve("bin/quadrille");

    public static final Path JDK = Path.of(System.getProperty("java.home"));

    /** Guards against a hang. It is long because the first launch includes a build. */
    private static final int TIMEOUT_MINUTES = 5;

    private static boolean built;

    public record Result(int status, String out, String err) {}

    private final ProcessBuilder builder;
    private final Path directory;

    private TestCommand(Path directory, List<String> commandLine) {
        this.directory = directory;
        builder = new ProcessBuilder(commandLine).directory(directory.toFile());
        builder.environment().remove("QUADRILLE_DEVICE");
    }

    public static TestCommand of(Path directory, Object... commandLine) {
        return new TestCommand(
                directory, Stream.of(commandLine).map(Object::toString).toList());
    }

    /** The current JDK with the test class path, and none of this JVM's options. */
    public static TestCommand java(Path directory, Object... arguments) {
        Stream<Object> start = Stream.of(
                JDK.resolve("bin/java"),
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"));
        return of(directory, Stream.concat(start, Stream.of(arguments)).toArray());
    }

    /** The real launcher, built beforehand so that its output contains no build messages. */
    public static TestCommand quadrille(Path directory, Object... arguments) {
        buildLauncher(directory);
        return of(
                directory,
                Stream.concat(Stream.of(LAUNCHER), Stream.of(arguments)).toArray());
    }

    private static synchronized void buildLauncher(Path directory) {
        if (!built) {
            of(directory, LAUNCHER, "--version").runSuccessfully("");
            built = true;
        }
    }

    public TestCommand withEnvironment(String variable, Object value) {
        builder.environment().put(variable, value.toString());
        return this;
    }

    public TestCommand withFirstOnPath(Path binDirectory) {
        return withEnvironment(
                "PATH", binDirectory + ":" + builder.environment().get("PATH"));
    }

    /** Runs {@code shellCommand}, such as {@code ulimit}, in the same shell before the program. */
    public TestCommand withShellSetup(String shellCommand) {
        return prependWrapper("sh", "-c", shellCommand + " && exec \"$@\"", "sh");
    }

    /** Drops root's CAP_DAC_OVERRIDE capability, so that file permissions apply. Does nothing for other users. */
    public TestCommand enforceFilePermissions() {
        return System.getProperty("user.name").equals("root")
                ? prependWrapper("setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override")
                : this;
    }

    private TestCommand prependWrapper(String... commandLine) {
        builder.command(Stream.concat(Stream.of(commandLine), builder.command().stream())
                .toList());
        return this;
    }

    /** Writes an executable shell script. */
    public static void writeScript(Path file, String body) throws IOException {
        Files.writeString(file, "#!/bin/sh\n" + body + "\n");
        assertThat(file.toFile().setExecutable(true)).isTrue();
    }

    /** Starts the program with its standard input and output piped. */
    public Process start() throws IOException {
        return builder.redirectError(directory.resolve("started.err").toFile()).start();
    }

    public Result run(String input) {
        try {
            Path out = Files.createTempFile(directory, "command", ".out");
            Path err = Files.createTempFile(directory, "command", ".err");
            Path in = Files.writeString(Files.createTempFile(directory, "command", ".in"), input);
            Process process = builder.redirectInput(in.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            if (!process.waitFor(TIMEOUT_MINUTES, TimeUnit.MINUTES)) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
                throw new AssertionError(builder.command() + " timed out: " + Files.readString(err));
            }
            return new Result(process.exitValue(), Files.readString(out), Files.readString(err));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Runs the program, and asserts that its exit status is 0. */
    public Result runSuccessfully(String input) {
        Result result = run(input);
        assertThat(result.status())
                .as("%s returned %s", builder.command(), result)
                .isZero();
        return result;
    }
}

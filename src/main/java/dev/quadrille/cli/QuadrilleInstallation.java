package dev.quadrille.cli;

import dev.quadrille.jupyter.KernelSpecInstaller;
import dev.quadrille.shell.ScriptSource;
import dev.quadrille.shell.TerminalShell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine.IVersionProvider;

/** This installation of Quadrille: its version, and the files under {@code quadrille.home}. */
final class QuadrilleInstallation implements IVersionProvider {
    private static final Path HOME = Path.of(System.getProperty("quadrille.home", ""));
    private static final Path STARTUP_FILE = HOME.resolve("startup.jsh");

    static String getVersionNumber() {
        return Objects.requireNonNullElse(
                QuadrilleInstallation.class.getPackage().getImplementationVersion(), "unpackaged");
    }

    /** Returns Quadrille's jar and those of its dependencies. */
    static List<Path> listJars() throws IOException {
        Path mainJar = Path.of(System.getProperty("java.class.path"));
        try (Stream<Path> libraries = Files.list(mainJar.resolveSibling("lib"))) {
            return Stream.concat(Stream.of(mainJar), libraries.filter(Files::isRegularFile))
                    .toList();
        }
    }

    static ScriptSource readStartupScript() throws IOException {
        return ScriptSource.read(STARTUP_FILE);
    }

    /** Runs the shell, and returns the exit status. */
    static int runShell() throws Exception {
        return TerminalShell.run(STARTUP_FILE, HOME.resolve("bin", "feedback.jsh"));
    }

    /** Installs the kernel into Jupyter's {@code dataDirectory}, and returns the kernel's directory there. */
    static Path installKernel(Path dataDirectory) throws IOException {
        String launcher = System.getProperty("os.name").startsWith("Windows") ? "quadrille.cmd" : "quadrille";
        return KernelSpecInstaller.install(HOME.resolve("kernel-spec"), HOME.resolve("bin", launcher), dataDirectory);
    }

    @Override
    public String[] getVersion() {
        return new String[] {"Quadrille " + getVersionNumber() + " on Java " + Runtime.version()};
    }
}

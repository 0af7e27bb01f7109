package dev.quadrille.cli;

import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.jupyter.JupyterKernel;
import dev.quadrille.jupyter.KernelSpecInstaller;
import dev.quadrille.session.Output;
import dev.quadrille.session.Session;
import dev.quadrille.shell.DisplayWarmup;
import dev.quadrille.shell.ScriptSource;
import dev.quadrille.shell.SnippetEvaluator;
import dev.quadrille.shell.SnippetException;
import dev.quadrille.shell.TerminalOutput;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** The command line's options and subcommands. */
@Command(
        name = "quadrille",
        description = "An interactive matrix workbench. With no command, it opens the shell.",
        mixinStandardHelpOptions = true,
        versionProvider = QuadrilleInstallation.class,
        scope = ScopeType.INHERIT,
        exitCodeListHeading = "Exit status:%n",
        exitCodeList = {"0:success", "1:the script or command failed", "2:invalid arguments"})
final class QuadrilleCommand implements Callable<Integer> {
    private static final String STANDARD_INPUT = "-";

    @Option(
            names = "--device",
            paramLabel = "NAME",
            scope = ScopeType.INHERIT,
            description = "cpu, opencl[:N] or cuda[:N]. The default is QUADRILLE_DEVICE, or else the fastest found.")
    private @Nullable String device;

    @Override
    public Integer call() throws Exception {
        selectDevice();
        return QuadrilleInstallation.runShell();
    }

    @Command(
            name = "run",
            description = "Runs a script, and stops at its first error. `quadrille FILE ARG...` does the same.")
    void runScript(
            @Parameters(paramLabel = "FILE", description = "The script, or - for standard input.") String file,
            @Parameters(paramLabel = "ARG", description = "The script's String[] args.") @Nullable
                    List<String> arguments)
            throws IOException, SnippetException {
        selectDevice();
        DisplayWarmup.startForScript();
        ScriptSource script = file.equals(STANDARD_INPUT)
                ? ScriptSource.decode("stdin", System.in.readAllBytes())
                : ScriptSource.read(Path.of(file));
        DisplayWarmup.startPlotWarmup(script);
        try (var evaluator = SnippetEvaluator.createForScript()) {
            TerminalOutput.installForScript();
            evaluator.evaluateStartup(QuadrilleInstallation.readStartupScript(), script);
            evaluator.setArguments(arguments == null ? List.of() : arguments);
            evaluator.evaluate(script);
        } finally {
            Output.current().hideProgress();
        }
    }

    @Command(name = "devices", description = "Lists the devices, and for each absent kind the reason.")
    void listDevices() {
        // The list explains why a device cannot start, so it is printed even if QUADRILLE_DEVICE names such a device.
        try {
            selectDevice();
            Session.current().device();
        } catch (QuadrilleException unavailable) {
            System.err.println("quadrille: " + unavailable.getMessage());
            Session.current().use("cpu");
        }
        System.out.println(Session.current().devices());
    }

    @Command(
            name = "tune",
            description = "Finds the fastest kernel parameters for a GPU device, and caches them on disk.")
    void tuneDevice() {
        selectDevice();
        TerminalOutput.installForScript();
        try {
            System.out.println(Session.current().tune());
        } finally {
            Output.current().hideProgress();
        }
    }

    @Command(name = "install-kernel", description = "Installs the Jupyter kernel `quadrille`.")
    void installKernel(
            @Option(
                            names = "--prefix",
                            paramLabel = "DIR",
                            description =
                                    "A Python or conda environment to install into, instead of the user data directory.")
                    @Nullable
                    Path prefix)
            throws IOException {
        Path dataDirectory = prefix == null
                ? KernelSpecInstaller.getUserDataDirectory()
                : KernelSpecInstaller.getPrefixDataDirectory(prefix);
        System.out.println("Installed the kernel quadrille in " + QuadrilleInstallation.installKernel(dataDirectory));
    }

    @Command(name = "notebook", description = "Installs the kernel and starts JupyterLab.")
    int startNotebook(
            @Parameters(paramLabel = "FILE", description = "A notebook to open; JupyterLab's options go after --.")
                    @Nullable
                    List<String> arguments)
            throws IOException, InterruptedException {
        QuadrilleInstallation.installKernel(KernelSpecInstaller.getUserDataDirectory());
        return JupyterLabLauncher.run(arguments == null ? List.of() : arguments, device);
    }

    @Command(name = "kernel", hidden = true, description = "Runs the kernel. Jupyter invokes this command.")
    void runKernel(@Parameters(paramLabel = "CONNECTION_FILE") Path connectionFile)
            throws IOException, GeneralSecurityException, InterruptedException, SnippetException {
        selectDevice();
        JupyterKernel.serve(
                connectionFile, QuadrilleInstallation.getVersionNumber(), QuadrilleInstallation.readStartupScript());
    }

    @Command(
            name = "train-aot-cache",
            hidden = true,
            description = "Runs the training workload of the JVM's AOT cache.")
    void trainAotCache() throws Exception {
        AotTrainingRun.run();
    }

    /** Fails now if {@code device} cannot start, not at the first matrix. */
    private void selectDevice() {
        if (device != null) {
            Session.current().use(device);
        }
    }
}

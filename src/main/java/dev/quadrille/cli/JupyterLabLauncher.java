package dev.quadrille.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the user's JupyterLab in this terminal. */
final class JupyterLabLauncher {
    private JupyterLabLauncher() {}

    /** Returns JupyterLab's exit status. If {@code device} is not null, its kernels use that device. */
    static int run(List<String> arguments, @Nullable String device) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("jupyter-lab"));
        command.addAll(arguments);
        var processBuilder = new ProcessBuilder(command).inheritIO();
        if (device != null) {
            processBuilder.environment().put("QUADRILLE_DEVICE", device);
        }
        try {
            Process server = processBuilder.start();
            // On Ctrl-C, JupyterLab prompts for confirmation, but this JVM exits first, so it terminates the server.
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                server.destroy();
                server.onExit().join();
            }));
            return server.waitFor();
        } catch (IOException startFailure) {
            throw new IOException(
                    "jupyter-lab is not on PATH; get it with `pip install jupyterlab`"
                            + " or `conda install -c conda-forge jupyterlab`",
                    startFailure);
        }
    }
}

package dev.quadrille.shell;

import dev.quadrille.display.PlainText;
import dev.quadrille.plot.Plot;
import dev.quadrille.session.Output;
import dev.quadrille.session.Progress;
import java.util.Optional;

/** Shows values as text on standard output. */
public final class TerminalOutput implements Output {
    /** The launcher sets this property if standard output is a terminal. */
    static final String TERMINAL_PROPERTY = "quadrille.terminal";

    private final boolean opensWindows;
    private final boolean isTerminal = Boolean.getBoolean(TERMINAL_PROPERTY);
    private final ProgressLine progress = new ProgressLine(System.out);

    private TerminalOutput(boolean opensWindows) {
        this.opensWindows = opensWindows;
    }

    /** Installs the shell's output, which opens a window for each plot if there is a display. */
    public static void installForShell() {
        if (Output.current() instanceof TerminalOutput) {
            // The startup file runs again after /reset.
            return;
        }
        var output = new TerminalOutput(true);
        output.install();
        if (output.isTerminal) {
            DisplayWarmup.start();
        }
    }

    /** Installs a script's output, which opens no windows because they would close when the script ends. */
    public static void installForScript() {
        new TerminalOutput(false).install();
    }

    private void install() {
        if (isTerminal) {
            System.setOut(progress.wrapStream(System.out));
            System.setErr(progress.wrapStream(System.err));
        }
        Output.install(this);
    }

    @Override
    public void print(String text) {
        System.out.println(text);
    }

    @Override
    public void show(Object value) {
        if (!(value instanceof Plot plot && tryShowPlot(plot))) {
            print(PlainText.of(value));
        }
    }

    /** Shows {@code plot} inline or in a window; returns false if neither is possible. */
    boolean tryShowPlot(Plot plot) {
        Optional<TerminalImageProtocol> protocol = TerminalImageProtocol.detect(System.getenv(), isTerminal);
        if (protocol.isPresent()) {
            print(protocol.get().encode(plot, width()));
            return true;
        }
        boolean opensWindow = opensWindows && Plot.canOpenWindow();
        if (opensWindow) {
            plot.openWindow();
        }
        return opensWindow;
    }

    @Override
    public void showProgress(Progress.Status status) {
        if (isTerminal) {
            progress.draw(status, width());
        }
    }

    @Override
    public void hideProgress() {
        progress.erase();
    }
}

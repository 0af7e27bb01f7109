package dev.quadrille.shell;

import dev.quadrille.Workbench;
import dev.quadrille.display.RichDisplay;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.plot.text.PlotFont;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Initializes the device and renders a small matrix on a background thread, concurrently with the start of javac. */
public final class DisplayWarmup {
    private static final int MIN_PROCESSORS_FOR_RUNTIME_WARMUP = 4;
    private static final List<String> PLOT_FUNCTIONS =
            List.of("plot(", "scatter(", "hist(", "bar(", "heatmap(", "contour(", "surface(");

    private static @Nullable Thread thread;

    private DisplayWarmup() {}

    /** Only the first call has an effect. */
    public static void start() {
        startThread(DisplayWarmup::renderSampleMatrix);
    }

    /** As {@link #start}. If javac and the JIT leave a core idle, {@link RuntimeWarmup} follows. */
    public static void startForScript() {
        startThread(() -> {
            renderSampleMatrix();
            if (Runtime.getRuntime().availableProcessors() >= MIN_PROCESSORS_FOR_RUNTIME_WARMUP) {
                RuntimeWarmup.start();
            }
        });
    }

    private static synchronized void startThread(Runnable task) {
        if (thread == null) {
            thread = Thread.ofPlatform().name("warm-up").daemon().start(task);
        }
    }

    /** Initializes Java 2D and the font on a background thread, if {@code script} seems to plot. */
    public static void startPlotWarmup(ScriptSource script) {
        if (PLOT_FUNCTIONS.stream().anyMatch(script.text()::contains)) {
            Thread.ofPlatform().name("plot warm-up").daemon().start(DisplayWarmup::drawSampleText);
        }
    }

    private static void drawSampleText() {
        try {
            PlotFont.drawSample();
        } catch (QuadrilleException missingFonts) {
            // The user's first plot fails in the same way, and reports the error.
            return;
        }
    }

    /** Waits for the warm-up if it was started, so that its launches are not counted in the user's profiles. */
    public static synchronized void awaitCompletion() throws InterruptedException {
        if (thread != null) {
            thread.join();
        }
    }

    private static void renderSampleMatrix() {
        try {
            RichDisplay.render(Workbench.eye(2).add(0.5));
        } catch (QuadrilleException unavailable) {
            // The user's first matrix fails in the same way, and reports the error.
            return;
        }
    }
}

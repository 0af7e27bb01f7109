package dev.quadrille.plot;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.AtomicFile;
import dev.quadrille.io.MatrixFiles;
import dev.quadrille.io.format.FileExtension;
import dev.quadrille.plot.export.PdfFileWriter;
import dev.quadrille.plot.export.PlotWindow;
import dev.quadrille.plot.export.PngWriter;
import dev.quadrille.plot.export.SvgWriter;
import dev.quadrille.plot.figure.ChartBuilder;
import dev.quadrille.plot.figure.ChartEdits;
import dev.quadrille.plot.figure.PlotSpec;
import dev.quadrille.plot.figure.StyledLayer;
import dev.quadrille.plot.input.PlotArguments;
import dev.quadrille.plot.layer.Layer;
import dev.quadrille.plot.layer.ReferenceLineLayer;
import dev.quadrille.plot.layout.FigureChart;
import dev.quadrille.session.Output;
import dev.quadrille.session.TerminalSanitizer;
import java.awt.GraphicsEnvironment;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.jfree.chart.JFreeChart;
import org.jspecify.annotations.Nullable;

/**
 * An immutable plot of matrices, with the values that they had at its creation. Each modifier returns a new plot. On a
 * grid, the title, size, font size, resolution and theme apply to the whole figure, and other settings to every panel.
 */
public final class Plot extends PlotLayoutOps {
    private final PlotSpec spec;
    private @Nullable FigureChart chart;

    Plot(Layer layer) {
        this(PlotSpec.of(new StyledLayer(layer, null)));
    }

    Plot(PlotSpec spec) {
        this.spec = spec;
    }

    /**
     * Returns a copy with {@code other} drawn on top, on the same axes. This plot's settings take precedence.
     * {@snippet :
     * plot(column(1, 4, 9)).overlay(plot(column(1, 8, 27)))
     * }
     */
    public Plot overlay(Plot other) {
        return derive(current -> current.overlay("overlay", other.getSpec(), false));
    }

    /**
     * Returns a copy with {@code other} drawn on top, against a second y axis at the right. That axis takes its label,
     * range, scale and ticks from the y axis of {@code other}.
     * {@snippet :
     * plot(column(1, 4, 9)).yLabel("m").overlayRight(plot(column(300, 200, 250)).yLabel("K"))
     * }
     */
    public Plot overlayRight(Plot other) {
        return derive(current -> current.overlay("overlayRight", other.getSpec(), true));
    }

    /**
     * Returns a copy with a horizontal line at {@code y} as its last layer.
     * {@snippet :
     * plot(column(1, 4, 9)).hline(5).lineStyle("--")
     * }
     */
    public Plot hline(double y) {
        return withReferenceLine(new ReferenceLineLayer(true, PlotArguments.checkFinite("hline", "y", y)));
    }

    /**
     * Returns a copy with a vertical line at {@code x} as its last layer.
     * {@snippet :
     * plot(column(1, 4, 9)).vline(1.5).label("threshold")
     * }
     */
    public Plot vline(double x) {
        return withReferenceLine(new ReferenceLineLayer(false, PlotArguments.checkFinite("vline", "x", x)));
    }

    /** Returns a copy with a date axis and a vertical line at {@code date}, as "2024-03-31" or "2024-03-31T14:30". */
    public Plot vline(String date) {
        return vline(PlotArguments.parseDate("vline", date)).xDates();
    }

    /**
     * Returns the width in logical pixels.
     * {@snippet :
     * plot(column(1, 4, 9)).width()
     * }
     */
    public int width() {
        return spec.size().round().width;
    }

    /**
     * Returns the height in logical pixels.
     * {@snippet :
     * plot(column(1, 4, 9)).height()
     * }
     */
    public int height() {
        return spec.size().round().height;
    }

    /**
     * Returns the chart that this plot draws. Changes to its title, axis ranges, axis labels, grid lines, markers,
     * annotations and added datasets affect this plot, and plots that are derived from it afterwards.
     * {@snippet :
     * plot(column(1, 4, 9)).chart().getXYPlot().getRangeAxis().getUpperBound()
     * }
     */
    public JFreeChart chart() {
        return getChart();
    }

    /**
     * Returns the bytes of a PNG file, by default with twice the logical width and height.
     * {@snippet :
     * plot(column(1, 4, 9)).png().length
     * }
     */
    public byte[] png() {
        return PngWriter.write(getChart());
    }

    /**
     * Atomically writes a {@code .png}, {@code .svg} or {@code .pdf} file to {@code path}.
     * {@snippet :
     * plot(column(1, 4, 9)).save("squares.png");
     * }
     */
    public void save(String path) {
        save(MatrixFiles.parsePath("save", path));
    }

    /** Atomically writes a {@code .png}, {@code .svg} or {@code .pdf} file to {@code path}. */
    public void save(Path path) {
        byte[] bytes = switch (FileExtension.getLastExtension(path)) {
            case "png" -> png();
            case "svg" -> SvgWriter.write(getChart());
            case "pdf" -> PdfFileWriter.write(getChart());
            default ->
                throw PlotArguments.badArgument(
                        "save", "unsupported file extension in " + path + "; expected .png, .svg or .pdf");
        };
        AtomicFile.write("save", path, output -> output.write(bytes));
    }

    /**
     * Displays the plot: inline in a notebook, and in the shell as a window if a display is available.
     * {@snippet :
     * plot(column(1, 4, 9)).show();
     * }
     */
    public void show() {
        Output.current().show(this);
    }

    /** Returns whether a display is available for {@link #openWindow}. */
    public static boolean canOpenWindow() {
        return !GraphicsEnvironment.isHeadless();
    }

    /** Opens a window without blocking. Dragging down and to the right zooms in, and dragging back zooms out. */
    public void openWindow() {
        if (!canOpenWindow()) {
            throw new QuadrilleException(
                    ErrorCode.UNSUPPORTED, "openWindow", "no display is available; use save(\"plot.png\")");
        }
        PlotWindow.open(
                getChart(),
                spec.title().isEmpty() ? "Quadrille" : spec.title(),
                spec.size().round());
    }

    /** Describes the plot and how to save it, without evaluating any matrix. */
    @Override
    public String toString() {
        String quotedTitle = spec.title().isEmpty() ? "" : " \"" + TerminalSanitizer.sanitize(spec.title()) + "\"";
        return "Plot" + quotedTitle + " (" + spec.figure().description() + ", " + width() + " x " + height()
                + "); save(\"plot.png\") writes it, also as .svg or .pdf";
    }

    @Override
    Plot derive(UnaryOperator<PlotSpec> change) {
        return new Plot(change.apply(getSpec()));
    }

    /** Returns the specification, including the changes that were made through {@link #chart}. */
    synchronized PlotSpec getSpec() {
        return chart == null ? spec : ChartEdits.capture(spec, chart);
    }

    synchronized FigureChart getChart() {
        if (chart == null) {
            chart = ChartBuilder.buildChart(spec);
        }
        return chart;
    }

    private Plot withReferenceLine(ReferenceLineLayer line) {
        return derive(current -> current.overlay(line.kind(), PlotSpec.of(new StyledLayer(line, null)), false));
    }
}

package dev.quadrille.plot;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.plot.PlotAssertions.assertRejected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.Workbench;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.style.Theme;
import dev.quadrille.session.Output;
import dev.quadrille.session.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.plot.XYPlot;
import org.junit.jupiter.api.Test;

class PlotTest {
    private final Matrix twoColumns = matrix("1 4; 2 5; 3 7").withColumnNames("speed", "load");

    @Test
    void plotIsUnaffectedByLaterWrites() {
        Matrix y = column(1, 2, 3).eval();
        Plot line = plot(y);
        Plot raster = heatmap(y);
        y.set(1, 0, 100.0);
        assertThat(line.png()).isEqualTo(plot(column(1, 2, 3)).png());
        assertThat(raster.png()).isEqualTo(heatmap(column(1, 2, 3)).png());
    }

    @Test
    void creationAndToStringLaunchNoKernels() {
        Matrix huge = rand(30_000, 30_000);
        long launches = Session.current().stats().launches();
        assertThat(heatmap(huge).title("Noise").size(500, 400))
                .hasToString("Plot \"Noise\" (heatmap, 500 x 400); save(\"plot.png\") writes it, also as .svg or .pdf");
        assertThat(Session.current().stats().launches()).isEqualTo(launches);
    }

    @Test
    void modifiersDoNotMutateOriginal() {
        Plot original = plot(twoColumns);
        assertThat(RenderedPlot.extractTexts(
                        original.title("Trial").xLabel("step").legend(false)))
                .contains("Trial", "step")
                .doesNotContain("speed");
        assertThat(RenderedPlot.extractTexts(original))
                .contains("speed", "load")
                .doesNotContain("Trial", "step");
    }

    @Test
    void columnNamesBecomeAxisLabels() {
        XYPlot panel =
                scatter(twoColumns.col("speed"), twoColumns.col("load")).chart().getXYPlot();
        assertThat(panel.getDomainAxis().getLabel()).isEqualTo("speed");
        assertThat(panel.getRangeAxis().getLabel()).isEqualTo("load");
    }

    @Test
    void overlayCoversBothRangesAndContinuesPalette() {
        Plot both =
                plot(column(0, 0)).label("flat").overlay(plot(column(5, 5, 5))).label("high");
        RenderedPlot rendered = new RenderedPlot(both);
        assertThat(rendered.getColorAt(0.5, 0)).isEqualTo(Theme.DEFAULT.getPaletteColor(0));
        assertThat(rendered.getColorAt(1.5, 5)).isEqualTo(Theme.DEFAULT.getPaletteColor(1));
        assertThat(RenderedPlot.extractTexts(both)).endsWith("flat", "high");
    }

    @Test
    void descendingRangeReversesAxis() {
        RenderedPlot rendered = new RenderedPlot(plot(twoColumns).xRange(2, 0));
        assertThat(rendered.x().toPixel(2)).isEqualTo(rendered.area().getMinX());
    }

    @Test
    void overflowingLegendShowsOmittedCount() {
        assertThat(RenderedPlot.extractTexts(plot(ones(2, 60)).legend()).getLast())
                .matches("and \\d+ more");
    }

    @Test
    void gridKeepsTitleAndForwardsLabelsToPanels() {
        List<String> texts = RenderedPlot.extractTexts(grid(
                        1,
                        2,
                        plot(twoColumns).title("A"),
                        grid(1, 1, bar(twoColumns).title("B")))
                .title("Both")
                .xLabel("step"));
        assertThat(texts).containsSubsequence("step", "A", "step", "B", "Both");
    }

    @Test
    void chartMutationsAreRendered() {
        Plot plot = plot(twoColumns);
        plot.chart().setTitle("From the chart");
        plot.chart().getXYPlot().getRangeAxis().setRange(0, 500);
        assertThat(RenderedPlot.extractTexts(plot)).contains("From the chart", "500");
    }

    @Test
    void logAxisZoomsInScaleCoordinatesAndResets() {
        ValueAxis axis =
                plot(twoColumns).logY().yRange(1, 10_000).chart().getXYPlot().getRangeAxis();
        axis.zoomRange(0.25, 0.5);
        assertThat(axis.getLowerBound()).isCloseTo(10, within(1e-9));
        assertThat(axis.getUpperBound()).isCloseTo(100, within(1e-9));
        axis.setAutoRange(true);
        assertThat(axis.getUpperBound()).isEqualTo(10_000);
    }

    @Test
    void everyPlotTypeDrawsAxesForEmptyAndAllNaNInput() {
        for (Matrix values : List.of(zeros(0, 0), zeros(0, 2), zeros(2, 0), full(2, 2, Double.NaN))) {
            Plot all = grid(
                    3,
                    4,
                    plot(values),
                    plot(values, values),
                    scatter(values, values),
                    hist(values),
                    bar(values),
                    boxplot(values),
                    heatmap(values),
                    image(values),
                    contour(values),
                    spy(values),
                    arrows(values, values, values, values));
            assertThat(RenderedPlot.extractTexts(all)).contains("0", "1").noneMatch(text -> text.contains("NaN"));
            assertThat(RenderedPlot.extractTexts(all.logX().logY())).contains("1", "10");
        }
    }

    @Test
    void complexAndHigherRankMatricesAreRejectedWithAdvice() {
        Matrix volume = arange(24).reshape(2, 3, 4);
        Matrix spectrum = complex(column(1, 2), column(3, 4));
        List<Function<Matrix, Plot>> functions = List.of(
                Workbench::plot,
                Workbench::heatmap,
                Workbench::surface,
                Workbench::boxplot,
                m -> scatter(m, m),
                m -> plot(twoColumns).colorBy(m));
        for (Function<Matrix, Plot> function : functions) {
            assertRejected(
                    ErrorCode.UNSUPPORTED, "plot: cannot draw a 2 x 3 x 4", () -> function.apply(volume), "slice");
            assertRejected(ErrorCode.UNSUPPORTED, "plot: cannot draw a C128", () -> function.apply(spectrum), "abs()");
        }
        assertThat(hist(volume).png()).isEqualTo(hist(arange(24)).png());
    }

    @Test
    void showWritesToInstalledOutput() {
        List<String> shown = new ArrayList<>();
        Output previousOutput = Output.install(shown::add);
        try {
            plot(twoColumns).show();
        } finally {
            Output.install(previousOutput);
        }
        assertThat(shown).singleElement().asString().contains("save(");
    }

    @Test
    void invalidArgumentsAreRejectedEagerly() {
        Matrix x = column(1, 2, 3);
        assertRejected(
                ErrorCode.SHAPE_MISMATCH, "plot: incompatible shapes 3 x 1 and 2 x 1", () -> plot(x, column(1, 2)));
        assertRejected(ErrorCode.SHAPE_MISMATCH, "image:", () -> image(x, x, twoColumns));
        assertRejected(ErrorCode.SHAPE_MISMATCH, "arrows:", () -> arrows(x, x, x, column(1, 2)));
        assertRejected(ErrorCode.SHAPE_MISMATCH, "text: got 1 labels for 3", () -> text(x, x, "one"));
        assertRejected(
                ErrorCode.SHAPE_MISMATCH,
                "colorBy: got 2 values for 3",
                () -> scatter(x, x).colorBy("a", "b"));
        assertRejected(
                ErrorCode.BAD_ARGUMENT,
                "colorBy: with 2 names",
                () -> scatter(x, x).colorBy(x, "a", "b"));
        assertRejected(ErrorCode.UNSUPPORTED, "colorBy:", () -> plot(x).colorBy(x));
        assertRejected(ErrorCode.BAD_INTERVAL, "xRange:", () -> plot(x).xRange(1, 1));
        assertRejected(ErrorCode.BAD_INTERVAL, "colorRange:", () -> heatmap(x).colorRange(0, Double.NaN));
        assertRejected(
                ErrorCode.BAD_INTERVAL, "logY:", () -> plot(x).yRange(0, 1).logY());
        assertRejected(ErrorCode.BAD_ARGUMENT, "size:", () -> plot(x).size(6, 4));
        assertRejected(
                ErrorCode.BAD_ARGUMENT,
                "label: got 3 names for 2",
                () -> plot(twoColumns).legend("a", "b", "c"));
        assertRejected(ErrorCode.BAD_ARGUMENT, "hist:", () -> hist(x, 0));
        assertRejected(ErrorCode.BAD_ARGUMENT, "grid: 2 plots", () -> grid(1, 1, plot(x), plot(x)));
        assertRejected(
                ErrorCode.BAD_ARGUMENT,
                "contour: the coordinates",
                () -> contour(column(0, 1), column(0, 1, 5), twoColumns));
        assertRejected(ErrorCode.BAD_ARGUMENT, "plot: each column", () -> plot(zeros(2, 1_000_000)));
        assertRejected(ErrorCode.BAD_ARGUMENT, "bar: 1000000 marks", () -> bar(zeros(1_000_000, 1)));
    }
}

package dev.quadrille.plot;

import static dev.quadrille.Workbench.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.data.LineDecimator;
import dev.quadrille.plot.data.PointSeries;
import dev.quadrille.plot.style.Theme;
import dev.quadrille.testing.OnEveryDevice;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PointPlotsTest {
    private static final double INFINITY = Double.POSITIVE_INFINITY;

    @Test
    void lineHasGapsAtNonFiniteValuesAndDrawsIsolatedPoints() {
        RenderedPlot rendered = new RenderedPlot(plot(column(1, INFINITY, Double.NaN, 3)));
        assertThat(rendered.hasDataAt(0, 1)).isTrue();
        assertThat(rendered.hasDataAt(3, 3)).isTrue();
        assertThat(rendered.hasDataAt(1.5, 2)).isFalse();
        assertThat(rendered.y().range().low()).isCloseTo(0.92, within(1e-9));
        assertThat(rendered.y().range().high()).isCloseTo(3.08, within(1e-9));
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 7, -1e-200, 1e300})
    void constantSeriesIsCenteredOnAxis(double value) {
        RenderedPlot rendered = new RenderedPlot(plot(full(5, 1, value)));
        assertThat(rendered.y().toPixel(value)).isCloseTo(rendered.area().getCenterY(), within(1e-6));
        assertThat(rendered.hasDataAt(2.5, value)).isTrue();
    }

    @Test
    void fullDoubleRangeDoesNotOverflow() {
        assertThat(new RenderedPlot(plot(column(-Double.MAX_VALUE, Double.MAX_VALUE))).hasDataAt(0.5, 0))
                .isTrue();
    }

    @Test
    void logAxisOmitsNonPositiveValues() {
        RenderedPlot rendered =
                new RenderedPlot(plot(column(1, 100, 0, -5, 10_000)).logY());
        assertThat(rendered.hasDataAt(0.5, 10)).isTrue();
        assertThat(rendered.hasDataAt(2.5, 1000)).isFalse();
        assertThat(rendered.y().range().low()).isBetween(0.5, 1.0);
    }

    @Test
    void decimationPreservesSpikeAndBoundsPointCount() {
        Matrix y = zeros(10_000_000, 1).set(7_654_321, 0, 1.0);
        RenderedPlot rendered = new RenderedPlot(plot(y));
        assertThat(rendered.hasDataAt(7_654_321, 0.99)).isTrue();
        assertThat(rendered.hasDataAt(7_500_000, 0.5)).isFalse();
        assertThat(LineDecimator.decimate(new PointSeries(null, y), rendered.x(), rendered.y())
                        .length())
                .isLessThan(20_000);
    }

    @OnEveryDevice
    void decimationPreservesSparsePointsOnLogAxis() {
        Matrix y = arange(200_000).mod(2);
        RenderedPlot rendered = new RenderedPlot(plot(y).logX());
        PointSeries decimated = LineDecimator.decimate(new PointSeries(null, y), rendered.x(), rendered.y());
        assertThat(decimated.xValues().head(20).toVector())
                .containsExactly(arange(20).toVector());
        assertThat(decimated.length()).isLessThan(40_000);
    }

    @Test
    void decimationPreservesGapsAndZoomedDetail() {
        Matrix y = arange(500_000).mod(2).set("100000:150000, 0", Double.NaN);
        RenderedPlot unzoomed = new RenderedPlot(plot(y));
        assertThat(unzoomed.hasDataAt(125_000, 0.5)).isFalse();
        assertThat(unzoomed.hasDataAt(200_000, 0.5)).isTrue();
        RenderedPlot zoomed = new RenderedPlot(plot(y).xRange(300_000, 300_010));
        assertThat(zoomed.hasDataAt(300_003.25, 0.75)).isTrue();
        assertThat(zoomed.hasDataAt(300_003.25, 0.25)).isFalse();
    }

    @Test
    void decimationPreservesNonMonotonicCurve() {
        Matrix angle = linspace(0, 2 * Math.PI, 100_000);
        RenderedPlot rendered = new RenderedPlot(plot(angle.cos(), angle.sin()).equalAxes());
        assertThat(rendered.area().getWidth()).isCloseTo(rendered.area().getHeight(), within(1.0));
        assertThat(IntStream.range(0, 60)).allMatch(step -> rendered.hasDataAt(Math.cos(step), Math.sin(step)));
        assertThat(rendered.hasDataAt(0.5, 0.5)).isFalse();
    }

    @OnEveryDevice
    void densityScatterShowsIsolatedPoint() {
        Matrix x = rand(50_000, 1).set(17, 0, 5.0).set(18, 0, Double.NaN);
        RenderedPlot rendered = new RenderedPlot(scatter(x, rand(50_000, 1).set(17, 0, 3.0)));
        assertThat(rendered.hasDataAt(5, 3)).isTrue();
        assertThat(rendered.hasDataAt(0.5, 0.5)).isTrue();
        assertThat(rendered.hasDataAt(3, 2)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 30_000})
    void categoriesUsePaletteOrderAndCreateLegend(int count) {
        Matrix x = arange(count).mod(2);
        Plot plot = scatter(x, x).colorBy(x, "even", "odd");
        RenderedPlot rendered = new RenderedPlot(plot);
        assertThat(rendered.getColorAt(0, 0).getBlue())
                .isGreaterThan(rendered.getColorAt(0, 0).getRed() + 100);
        assertThat(rendered.getColorAt(1, 1).getRed())
                .isGreaterThan(rendered.getColorAt(1, 1).getBlue() + 100);
        assertThat(RenderedPlot.extractTexts(plot)).containsSubsequence("even", "odd");
    }

    @Test
    void colorByTreatsIntegersAsCategoriesAndFloatsAsContinuous() {
        Matrix x = column(0, 1, 2);
        Matrix values = column(30, 10, 30).withColumnNames("dose");
        assertThat(RenderedPlot.extractTexts(scatter(x, x).colorBy(values.to(DType.I64))))
                .containsSubsequence("dose 10", "dose 30");
        assertThat(RenderedPlot.extractTexts(scatter(x, x).colorBy(values)))
                .containsSubsequence("10", "20", "30", "dose");
        assertThat(RenderedPlot.extractTexts(scatter(x, x).colorBy("b", "a", "b")))
                .endsWith("b", "a");
    }

    @Test
    void layersWithEqualCategoriesShareColorsAndLegend() {
        Matrix x = column(0, 1);
        Plot plot = scatter(x, x).overlay(arrows(x, x, scalar(1), scalar(0))).colorBy("low", "high");
        assertThat(RenderedPlot.extractTexts(plot)).containsOnlyOnce("low", "high");
        assertThat(new RenderedPlot(plot).getColorAt(1.5, 1)).isEqualTo(Theme.DEFAULT.getPaletteColor(1));
    }

    @Test
    void arrowsEndAtTipsAndBroadcastOperands() {
        RenderedPlot rendered = new RenderedPlot(arrows(scalar(0), scalar(0), column(2, -1), column(2, 3)));
        assertThat(rendered.hasDataAt(1, 1)).isTrue();
        assertThat(rendered.hasDataAt(-0.5, 1.5)).isTrue();
        assertThat(rendered.hasDataAt(2.05, 2.05)).isFalse();
    }

    @Test
    void textOmitsLabelsOfInvalidPoints() {
        Plot plot = text(column(0, 1, 2), column(0, Double.NaN, 1), "first", "second", "third");
        assertThat(RenderedPlot.extractTexts(plot)).contains("first", "third").doesNotContain("second");
    }
}

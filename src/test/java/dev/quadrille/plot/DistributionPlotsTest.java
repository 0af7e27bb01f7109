package dev.quadrille.plot;

import static dev.quadrille.Workbench.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.data.BoxSummary;
import dev.quadrille.plot.data.HistogramBins;
import dev.quadrille.plot.style.Theme;
import dev.quadrille.testing.OnEveryDevice;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class DistributionPlotsTest {
    @OnEveryDevice
    void binsAreHalfOpenExceptTheLast() {
        Matrix values = column(0, 0.1, 0.2, 0.3, 0.3, 0.4, Double.NaN, Double.NEGATIVE_INFINITY);
        assertThat(HistogramBins.withCount(values, DType.F64, AxisScale.LINEAR, 4)
                        .countValues(values))
                .containsExactly(1, 1, 1, 3);
    }

    @Test
    void smallIntegerRangeGetsOneBinPerValue() {
        Matrix values = column(3, 5, 5, 6);
        HistogramBins bins = HistogramBins.automatic(values, DType.F64, AxisScale.LINEAR);
        assertThat(bins.edge(0)).isEqualTo(2.5);
        assertThat(bins.countValues(values)).containsExactly(1, 0, 2, 1);
    }

    @Test
    void logAxisUsesLogarithmicBins() {
        Matrix values = column(1, 5, 20, 30, 40, 1000, 0);
        assertThat(HistogramBins.withCount(values, DType.F64, AxisScale.LOG, 3).countValues(values))
                .containsExactly(2, 3, 1);
    }

    @Test
    void histogramBarsSpanZeroToCount() {
        RenderedPlot rendered = new RenderedPlot(hist(column(3, 5, 5, 6)));
        assertThat(rendered.y().range().low()).isZero();
        assertThat(rendered.hasDataAt(5, 1.9)).isTrue();
        assertThat(rendered.hasDataAt(3, 1.1)).isFalse();
    }

    @Test
    void boxplotInterpolatesQuartilesAndEndsWhiskersInsideFences() {
        BoxSummary box = BoxSummary.of(column(4, 1, 100, 3, Double.NaN, 2, 5)).orElseThrow();
        assertThat(List.of(box.lowWhisker(), box.lowerQuartile(), box.median(), box.upperQuartile(), box.highWhisker()))
                .containsExactly(1.0, 2.25, 3.5, 4.75, 5.0);
        assertThat(box.outliers().toVector()).containsExactly(100);
        assertThat(new RenderedPlot(boxplot(column(4, 1, 100, 3, 2, 5))).hasDataAt(0, 100))
                .isTrue();
    }

    @Test
    void barUsesColumnNamesOfRowVectorAndDrawsNegativeHeights() {
        Plot plot = bar(row(2, -1).withColumnNames("gain", "loss"));
        RenderedPlot rendered = new RenderedPlot(plot);
        assertThat(RenderedPlot.extractTexts(plot)).containsSubsequence("gain", "loss");
        assertThat(rendered.getColorAt(0, 1.9)).isEqualTo(Theme.DEFAULT.getPaletteColor(0));
        assertThat(rendered.getColorAt(1, -0.9)).isEqualTo(Theme.DEFAULT.getPaletteColor(0));
        assertThat(rendered.hasDataAt(1, 0.1)).isFalse();
    }

    @Test
    void roundedDecimalsAreBinnedEvenlyInEveryFloatingType() {
        Matrix tenths = arange(-20, 21).div(10).tile(100, 1);
        for (DType type : List.of(DType.F16, DType.F32, DType.F64)) {
            Matrix values = tenths.add(type == DType.F64 ? 1.7e9 : 0).to(type).to(DType.F64);
            for (HistogramBins bins : List.of(
                    HistogramBins.automatic(values, type, AxisScale.LINEAR),
                    HistogramBins.withCount(values, type, AxisScale.LINEAR, 40))) {
                double[] counts = bins.countValues(values);

                assertThat(counts).as("%s", type).hasSize(40).endsWith(200);
                assertThat(Arrays.copyOf(counts, 39)).as("%s", type).containsOnly(100);
            }
        }
    }
}

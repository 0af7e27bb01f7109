package dev.quadrille.plot;

import static dev.quadrille.Workbench.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.axis.ColorScale;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.data.BlockDownsampler;
import dev.quadrille.plot.style.ColorMap;
import dev.quadrille.plot.style.Theme;
import dev.quadrille.testing.OnEveryDevice;
import java.awt.Color;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RasterPlotsTest {
    @Test
    void heatmapHasRowZeroAtTopAndAnnotatesValues() {
        Plot plot = heatmap(matrix("1 2; 3 NaN").withColumnNames("left", "right"));
        RenderedPlot rendered = new RenderedPlot(plot);
        assertThat(rendered.y().toPixel(0)).isLessThan(rendered.y().toPixel(1));
        assertThat(rendered.getColorAt(0.3, 0.3).getRGB()).isEqualTo(ColorMap.SEQUENTIAL.argb(0));
        assertThat(rendered.getColorAt(0.3, 1.3).getRGB()).isEqualTo(ColorMap.SEQUENTIAL.argb(1));
        assertThat(rendered.getColorAt(1.3, 1.3)).isEqualTo(Theme.MISSING_COLOR);
        assertThat(RenderedPlot.extractTexts(plot)).containsSubsequence("left", "right", "1", "2", "3");
    }

    @Test
    void mixedSignsUseDivergingMapCenteredOnZero() {
        RenderedPlot rendered = new RenderedPlot(heatmap(row(-1, 0, 4)));
        assertThat(rendered.getColorAt(0.3, 0.3).getRGB()).isEqualTo(ColorMap.DIVERGING.argb(0.375));
        assertThat(rendered.getColorAt(1.3, 0.3).getRGB()).isEqualTo(ColorMap.DIVERGING.argb(0.5));
        assertThat(rendered.getColorAt(2.3, 0.3).getRGB()).isEqualTo(ColorMap.DIVERGING.argb(1));
    }

    @Test
    void colorRangeClipsValues() {
        RenderedPlot rendered = new RenderedPlot(heatmap(row(-1, 1, 9)).colorRange(0, 2));
        assertThat(rendered.getColorAt(0.3, 0.3).getRGB()).isEqualTo(ColorMap.SEQUENTIAL.argb(0));
        assertThat(rendered.getColorAt(1.3, 0.3).getRGB()).isEqualTo(ColorMap.SEQUENTIAL.argb(0.5));
    }

    @Test
    void colorBarRangeIsRoundedOutwards() {
        assertThat(ColorScale.fromData(new Extent(1e-6, 0.9991), null).range()).isEqualTo(new Extent(0, 1));
    }

    @Test
    void correlationHeatmapLabelsBothAxes() {
        List<String> texts =
                RenderedPlot.extractTexts(heatmap(corr(matrix("1 2; 2 1; 4 0").withColumnNames("acid", "sugar"))));
        assertThat(texts).containsSubsequence("acid", "sugar", "acid", "sugar", "1.00", "−0.98");
    }

    @OnEveryDevice
    void blockMeansSkipNaNAndLastBlockIncludesRemainder() {
        Matrix source = arange(103 * 11).reshape(103, 11);
        BlockDownsampler blocks = new BlockDownsampler(
                new BlockDownsampler.AxisPartition(2, 100, 32), new BlockDownsampler.AxisPartition(1, 10, 3));
        for (Matrix values : List.of(source, source.copy().set(40, 5, Double.NaN))) {
            double[] expected = Stream.of("2:34", "34:66", "66:102")
                    .flatMap(rows -> Stream.of("1:4", "4:7", "7:11").map(cols -> values.slice(rows + ", " + cols)))
                    .mapToDouble(block -> block.nanMean().item())
                    .toArray();
            assertThat(blocks.computeMeans(values)).containsExactly(expected, within(1e-9));
        }
    }

    @Test
    void spyShowsSingleNonzeroInLargeMatrix() {
        RenderedPlot rendered = new RenderedPlot(spy(zeros(3000, 3000).set(1201, 2001, 1e-30)));
        assertThat(rendered.hasDataAt(2001, 1201)).isTrue();
        assertThat(rendered.hasDataAt(1201, 2001)).isFalse();
    }

    @Test
    void imagePreservesIntensityLevels() {
        assertThat(new RenderedPlot(image(row(0.2, 0.6))).getColorAt(1, 0)).isEqualTo(new Color(153, 153, 153));
        assertThat(new RenderedPlot(image(row(10, 60).to(DType.U8))).getColorAt(1, 0))
                .isEqualTo(new Color(60, 60, 60));
        assertThat(new RenderedPlot(image(row(10, 60))).getColorAt(1, 0)).isEqualTo(Color.WHITE);
        assertThat(new RenderedPlot(image(row(1, 0), row(0.2, 0), row(-0.1, 0))).getColorAt(0, 0))
                .isEqualTo(new Color(255, 51, 0));
    }

    @Test
    void coneContoursAreCirclesAtRoundLevels() {
        Matrix x = linspace(-1, 1, 81);
        Plot cone = contour(x, x, x.square().add(x.t().square()).sqrt());
        RenderedPlot filled = new RenderedPlot(cone);
        assertThat(filled.getColorAt(0.55, 0))
                .isEqualTo(filled.getColorAt(-0.37, 0.37))
                .isNotEqualTo(filled.getColorAt(0.65, 0));
        RenderedPlot lines = new RenderedPlot(plot(column(-1), column(-1)).overlay(cone));
        assertThat(IntStream.range(1, 6)).allSatisfy(angle -> {
            assertThat(lines.getColorAt(0.7 * Math.cos(angle), 0.7 * Math.sin(angle))
                            .getRed())
                    .isLessThan(160);
            assertThat(lines.getColorAt(0.75 * Math.cos(angle), 0.75 * Math.sin(angle))
                            .getRed())
                    .isGreaterThan(200);
        });
    }

    @Test
    void lineOverRasterHasLightHalo() {
        RenderedPlot rendered = new RenderedPlot(image(zeros(3, 3)).overlay(plot(column(1, 1, 1))));
        assertThat(rendered.getColorAt(1, 1)).isEqualTo(Theme.DEFAULT.getPaletteColor(0));
        assertThat(rendered.getColorAt(1, rendered.y().toValue(rendered.y().toPixel(1) + 1.25))
                        .getRed())
                .isGreaterThan(180);
    }

    @Test
    void sequentialMapHasConstantLightnessGradient() {
        for (int step = 0; step < 10; step++) {
            double increase = computeLightness(ColorMap.SEQUENTIAL.argb((step + 1) / 10.0))
                    - computeLightness(ColorMap.SEQUENTIAL.argb(step / 10.0));
            assertThat(increase).isBetween(6.5, 9.0);
        }
    }

    @Test
    void divergingMapHasSymmetricLightness() {
        for (int step = 0; step < 5; step++) {
            assertThat(computeLightness(ColorMap.DIVERGING.argb(step / 10.0)))
                    .isCloseTo(computeLightness(ColorMap.DIVERGING.argb(1 - step / 10.0)), within(3.0));
        }
    }

    /** Returns CIE L*, which is independent of the OKLab space that defines the maps. */
    private static double computeLightness(int argb) {
        double[] linear = IntStream.of(16, 8, 0)
                .mapToDouble(shift -> (argb >> shift & 0xFF) / 255.0)
                .map(value -> value <= 0.04045 ? value / 12.92 : Math.pow((value + 0.055) / 1.055, 2.4))
                .toArray();
        return 116 * Math.cbrt(0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]) - 16;
    }
}

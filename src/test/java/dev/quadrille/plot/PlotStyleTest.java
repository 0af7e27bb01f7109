package dev.quadrille.plot;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.plot.PlotAssertions.assertRejected;
import static dev.quadrille.plot.RenderedPlot.extractTexts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.style.CssColors;
import dev.quadrille.plot.style.NamedColorMaps;
import dev.quadrille.plot.style.Theme;
import java.awt.Color;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlotStyleTest {
    private final Matrix x = column(0, 1, 2);
    private final Plot flat = plot(column(1, 1, 1)).size(240, 160);

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Crimson|ffdc143c",
                "#f80|ffff8800",
                "#11223380|80112233",
                "rgb(255, 0, 51)|ffff0033",
                "rgb(0 0 100% / 50%)|800000ff",
                "hsl(120, 100%, 25%)|ff008000",
                "k|ff000000",
                "C1|ffd55e00"
            },
            quoteCharacter = '"')
    void cssColorsAreParsed(String text, String expectedArgb) {
        assertThat(Integer.toHexString(
                        CssColors.parse(text).apply(Theme.DEFAULT).getRGB()))
                .isEqualTo(expectedArgb);
    }

    @Test
    void styleAppliesToLastLayerAndDoesNotConsumePalette() {
        RenderedPlot rendered = new RenderedPlot(flat.color("red")
                .overlay(plot(column(2, 2, 2)))
                .overlay(plot(column(3, 3, 3)))
                .color("blue")
                .opacity(0.2));
        assertThat(rendered.getColorAt(0.4, 1)).isEqualTo(Color.RED);
        assertThat(rendered.getColorAt(0.4, 2)).isEqualTo(Theme.DEFAULT.getPaletteColor(0));
        assertThat(rendered.getColorAt(0.4, 3).getRed()).isBetween(180, 205);
    }

    @Test
    void lineWidthAndMarkerSizeAreInPoints() {
        RenderedPlot line = new RenderedPlot(flat.color("red").lineWidth(6));
        assertThat(line.countPixels(Color.RED)
                        / 4.0
                        / (line.x().toPixel(2) - line.x().toPixel(0)))
                .isCloseTo(8, within(0.6));
        RenderedPlot markers = new RenderedPlot(flat.xRange(-1, 3)
                .fontSize(5)
                .color("red")
                .lineStyle("none")
                .marker("o")
                .markerSize(15));
        assertThat(markers.countPixels(Color.RED) / 4.0).isCloseTo(3 * Math.PI * 10 * 10, within(60.0));
    }

    @Test
    void dashedLineHasGaps() {
        long solid = new RenderedPlot(flat.color("red")).countPixels(Color.RED);
        assertThat((double) new RenderedPlot(flat.color("red").lineStyle("--")).countPixels(Color.RED) / solid)
                .isBetween(0.4, 0.8);
    }

    @Test
    void namedColorMapsHaveTheirPublishedColors() {
        assertThat(NamedColorMaps.get("viridis").argb(0)).isEqualTo(0xFF440154);
        assertThat(NamedColorMaps.get("Viridis_r").argb(0)).isEqualTo(0xFFFDE725);
        assertThat(new RenderedPlot(heatmap(row(-1, 4)).colorMap("Blues")).getColorAt(1.3, 0.3))
                .isEqualTo(new Color(0x08306B));
        assertThat(new RenderedPlot(heatmap(row(-1, 0, 4)).colorMap("RdBu")).getColorAt(1.3, 0.3))
                .isEqualTo(new Color(0xF7F7F7));
        assertThat(new RenderedPlot(image(row(0, 1)).colorMap("viridis")).getColorAt(0, 0))
                .isEqualTo(new Color(0x440154));
    }

    @Test
    void invalidStylesListTheChoices() {
        assertRejected(ErrorCode.BAD_ARGUMENT, "color:", () -> flat.color("crimsn"), "crimsn", "crimson", "#rrggbb");
        assertRejected(ErrorCode.BAD_ARGUMENT, "color:", () -> flat.color("rgb(300, 0, 0)"));
        assertRejected(ErrorCode.BAD_ARGUMENT, "color: got 2 values for 1", () -> flat.color("red", "blue"));
        assertRejected(ErrorCode.BAD_ARGUMENT, "lineStyle:", () -> flat.lineStyle("---"), "dashdot");
        assertRejected(ErrorCode.BAD_ARGUMENT, "marker:", () -> flat.marker("q"), "s (square)");
        assertRejected(ErrorCode.BAD_ARGUMENT, "colorMap:", () -> flat.colorMap("virdis"), "viridis", "RdBu");
        assertRejected(ErrorCode.BAD_ARGUMENT, "legendAt:", () -> flat.legendAt("north"), "upper left");
        assertRejected(ErrorCode.BAD_ARGUMENT, "opacity:", () -> flat.opacity(Double.NaN), "from 0 to 1");
        assertRejected(ErrorCode.UNSUPPORTED, "marker:", () -> bar(x).marker("o"), "color, opacity");
    }

    @Test
    void bandTakesColorOfItsLineAndHasGapsAtNaN() {
        Matrix positions = arange(6);
        Matrix low = column(0, 0, Double.NaN, 0, 0, 0);
        RenderedPlot rendered = new RenderedPlot(band(positions, low, scalar(2))
                .opacity(1)
                .overlay(plot(positions, low).color("red")));
        assertThat(rendered.getColorAt(0.5, 1.1)).isEqualTo(Color.RED);
        assertThat(rendered.hasDataAt(2.1, 1.1)).isFalse();
        assertThat(rendered.getColorAt(4.5, 1.1)).isEqualTo(Color.RED);
    }

    @Test
    void longBandPreservesSpike() {
        Matrix high = ones(100_000, 1).set("54321:54621, 0", 5.0);
        RenderedPlot rendered =
                new RenderedPlot(band(arange(100_000), scalar(0), high).opacity(1));
        assertThat(rendered.hasDataAt(54_471, 4.5)).isTrue();
        assertThat(rendered.hasDataAt(50_000, 4.5)).isFalse();
    }

    @Test
    void errorBarsStemsAndStairsCoverTheirExtents() {
        RenderedPlot bars = new RenderedPlot(errorBars(x, x, scalar(0.5), column(1, 2, 3)));
        assertThat(List.of(bars.hasDataAt(2, 4.9), bars.hasDataAt(2, 1.6), bars.hasDataAt(2, 1.3)))
                .containsExactly(true, true, false);
        RenderedPlot stems = new RenderedPlot(stem(column(2, -1, 3)).logX().xRange(0.5, 3));
        assertThat(List.of(stems.hasDataAt(1, -0.5), stems.hasDataAt(1, 0.5))).containsExactly(true, false);
        RenderedPlot steps = new RenderedPlot(stairs(x, column(1, 3, 2)));
        assertThat(List.of(steps.hasDataAt(0.9, 1), steps.hasDataAt(1, 2.2), steps.hasDataAt(0.5, 2)))
                .containsExactly(true, true, false);
        assertRejected(ErrorCode.BAD_ARGUMENT, "errorBars:", () -> errorBars(x, x, column(1, -1, 1)), "negative");
        assertRejected(ErrorCode.SHAPE_MISMATCH, "band:", () -> band(x, x, column(1, 2)), "high");
    }

    @Test
    void referenceLinesExtendTheRangeAndAreListedOnlyIfLabeled() {
        Plot plot = plot(x).label("data")
                .hline(7)
                .color("red")
                .lineWidth(2)
                .vline(1)
                .label("onset")
                .legend();
        assertThat(new RenderedPlot(plot).getColorAt(0.3, 7)).isEqualTo(Color.RED);
        assertThat(extractTexts(plot)).endsWith("data", "onset");
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 21_000})
    void missingCategoriesAreGrayAndNamed(int count) {
        Matrix positions = arange(count).mod(3);
        List<String> categories = IntStream.range(0, count)
                .mapToObj(index -> index % 3 == 0 ? "a" : index % 3 == 1 ? null : " ")
                .toList();
        Plot plot = scatter(positions, positions).colorBy(categories).gridLines(false);
        Color missing = new RenderedPlot(plot).getColorAt(1, 1);
        assertThat(missing.getRed()).isEqualTo(missing.getBlue()).isLessThan(220);
        assertThat(extractTexts(plot)).endsWith("a", "missing");
    }

    @Test
    void labelNamesBoxesAndBars() {
        assertThat(extractTexts(boxplot(eye(3)).label("a", "b", "c"))).startsWith("a", "b", "c");
        assertThat(extractTexts(bar(x).label("a", "b", "c"))).startsWith("a", "b", "c");
    }

    @Test
    void darkThemeHasDarkBackgroundAndDefaultIsOpaque() throws IOException {
        assertThat(ImageIO.read(new ByteArrayInputStream(flat.darkTheme().png()))
                        .getRGB(0, 0))
                .isEqualTo(0xFF111111);
        assertThat(ImageIO.read(new ByteArrayInputStream(flat.png()))
                        .getColorModel()
                        .hasAlpha())
                .isFalse();
    }
}

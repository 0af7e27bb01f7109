package dev.quadrille.plot;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.plot.PlotAssertions.assertRejected;
import static dev.quadrille.plot.RenderedPlot.extractTexts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.export.PdfFileWriter;
import dev.quadrille.plot.style.Theme;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.geom.Rectangle2D;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import javax.imageio.ImageIO;
import org.jfree.chart.annotations.XYTextAnnotation;
import org.jfree.chart.axis.DateAxis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.data.xy.DefaultXYDataset;
import org.junit.jupiter.api.Test;
import org.openpdf.text.pdf.PdfReader;
import org.w3c.dom.Element;

class FigureLayoutTest {
    private final Matrix x = arange(11);

    @Test
    void physicalSizeAndFontSizeAreExactInEveryFormat() throws IOException {
        Plot plot = plot(x).xLabel("time").sizeMm(85, 60).fontSize(8);
        try (PdfReader pdf = new PdfReader(PdfFileWriter.write(plot.getChart()))) {
            assertThat((double) pdf.getPageSize(1).getWidth()).isCloseTo(85 / 25.4 * 72, within(0.01));
        }
        assertThat(RenderedPlot.renderSvg(plot).getDocumentElement().getAttribute("width"))
                .isEqualTo("85mm");
        Element group = (Element) RenderedPlot.findText(plot, "time").getParentNode();
        assertThat(group.getAttribute("transform")
                        + RenderedPlot.findText(plot, "time").getAttribute("transform"))
                .contains("0.8889");
        assertThat(ImageIO.read(new ByteArrayInputStream(plot.png())).getWidth())
                .isEqualTo(1004);
        byte[] png = plot.dpi(127).png();
        assertThat(ImageIO.read(new ByteArrayInputStream(png)).getWidth()).isEqualTo(425);
        assertThat(new String(png, StandardCharsets.ISO_8859_1)).contains("pHYs\0\0\u0013\u0088");
        assertRejected(
                ErrorCode.BAD_ARGUMENT,
                "dpi:",
                () -> plot.sizeMm(1000, 1000).dpi(2400).png(),
                "limit");
    }

    @Test
    void narrowColumnKeepsItsWidthForDataAndWrapsLongLabels() {
        String label = "Global mean temperature anomaly relative to 1951 (K)";
        Plot panel = plot(hstack(x, x, x).withColumnNames("observed temperature", "model ensemble mean", "reanalysis"))
                .yLabel(label);
        assertThat(new RenderedPlot(panel.size(336, 210)).area().getWidth()).isGreaterThan(230);
        List<String> texts = extractTexts(grid(2, 1, panel, panel).size(336, 420));
        assertThat(String.join(" ", texts))
                .contains(label, "model ensemble mean")
                .doesNotContain("…");
    }

    @Test
    void journalFigureHasNoOverlappingOrClippedText() {
        Matrix days = x.mul(90).add(19_000);
        Plot top = band(days, x, x.add(1))
                .label("95% interval")
                .overlay(plot(days, x).label("least-squares fit"))
                .yLabel("CO₂ (ppm)")
                .overlayRight(plot(days, x.exp()).logY().yLabel("flux").label("flux"));
        Plot figure = grid(
                        2,
                        1,
                        top.title("Mauna Loa"),
                        scatter(days, x.sin()).yLabel("residual").xLabel("date"))
                .xDates()
                .shareX()
                .heightRatios(3, 1)
                .panelLetters()
                .sizeMm(85, 80)
                .fontSize(8);
        List<Rectangle2D> boxes = TextBoundsRecorder.listTextBounds(figure);
        Rectangle2D page = new Rectangle2D.Double(0, 0, figure.width(), figure.height());
        assertThat(boxes).hasSizeGreaterThan(20).allMatch(page::contains);
        for (int index = 0; index < boxes.size(); index++) {
            assertThat(boxes.subList(0, index)).noneMatch(boxes.get(index)::intersects);
        }
    }

    @Test
    void sharedAxesHaveOneRangeAndOnlyOuterLabels() {
        Plot small = plot(x, x).xLabel("step").yLabel("loss");
        Plot large = plot(x.mul(70), x.mul(9)).xLabel("step").yLabel("loss");
        assertThat(extractTexts(grid(2, 1, large, small).shareX())).containsOnlyOnce("step", "600");
        assertThat(extractTexts(grid(1, 2, small, large).shareY())).containsOnlyOnce("loss", "80");
        assertRejected(ErrorCode.BAD_ARGUMENT, "shareX:", small::shareX, "grid");
        assertRejected(
                ErrorCode.BAD_ARGUMENT,
                "heightRatios: got 3",
                () -> grid(2, 1, small).heightRatios(1, 2, 3));
    }

    @Test
    void sharedLegendGivesEachNameOneColor() {
        Matrix pair = hstack(x, x.neg());
        Plot figure = grid(1, 2, plot(pair).label("a", "b"), plot(pair).label("b", "c"))
                .shareLegend()
                .panelLetters("X");
        assertThat(extractTexts(figure))
                .containsSubsequence("X", "Y")
                .endsWith("a", "b", "c")
                .containsOnlyOnce("b");
        assertThat(new RenderedPlot(figure).countPixels(Theme.DEFAULT.getPaletteColor(2)))
                .isGreaterThan(500);
    }

    @Test
    void sharedColorBarCoversAllPanels() {
        Plot figure = grid(1, 2, heatmap(row(0, 50)), heatmap(row(0, 0, 100)).label("level"))
                .colorMap("gray")
                .shareColorBar();
        assertThat(extractTexts(figure)).containsOnlyOnce("level", "80");
        assertThat(new RenderedPlot(figure).countPixels(new Color(0x808080))).isGreaterThan(10_000);
    }

    @Test
    void rightAxisHasItsOwnScaleAndSurvivesLaterCalls() {
        Plot plot = plot(x).overlayRight(
                        plot(full(11, 1, 500)).color("red").yRange(0, 2000).yLabel("kelvin"))
                .yRange(0, 4)
                .yLabel("meters");
        assertThat(new RenderedPlot(plot).getColorAt(7, 1)).isEqualTo(Color.RED);
        assertThat(extractTexts(plot)).contains("meters", "kelvin", "2000");
        assertRejected(ErrorCode.BAD_ARGUMENT, "overlayRight:", () -> plot(x).overlayRight(plot), "two y axes");
    }

    @Test
    void replacingAxesThroughChartIsRejected() {
        XYPlot panel = plot(x).chart().getXYPlot();
        assertRejected(ErrorCode.UNSUPPORTED, "chart:", () -> panel.setRangeAxis(1, new NumberAxis()), "overlayRight");
        assertRejected(ErrorCode.UNSUPPORTED, "chart:", () -> panel.setRangeAxis(new NumberAxis()));
        assertRejected(ErrorCode.UNSUPPORTED, "chart:", () -> panel.setDomainAxis(new DateAxis()), "xDates");
    }

    @Test
    void chartChangesCarryOverToDerivedPlots() {
        Plot plot = plot(x);
        XYPlot panel = plot.chart().getXYPlot();
        DefaultXYDataset dataset = new DefaultXYDataset();
        dataset.addSeries("added", new double[][] {{0, 10}, {300, 300}});
        panel.setDataset(dataset);
        panel.setRenderer(new XYLineAndShapeRenderer(true, false));
        panel.getRenderer().setSeriesPaint(0, Color.RED);
        panel.getRenderer().setSeriesStroke(0, new BasicStroke(4));
        panel.getRangeAxis().setRange(0, 500);
        panel.addAnnotation(new XYTextAnnotation("note", 5, 100));
        Plot derived = plot.xLabel("step");
        RenderedPlot rendered = new RenderedPlot(derived);
        assertThat(rendered.getColorAt(3, 300)).isEqualTo(Color.RED);
        assertThat(rendered.hasDataAt(5, 5)).isTrue();
        assertThat(extractTexts(grid(1, 1, derived.title("again")))).containsOnlyOnce("note", "500");
    }

    @Test
    void yRangeFitsTheVisibleData() {
        Matrix rising = arange(101);
        ValueAxis line = plot(rising).xRange(10.5, 20.5).chart().getXYPlot().getRangeAxis();
        assertThat(new double[] {line.getLowerBound(), line.getUpperBound()})
                .containsExactly(new double[] {10.1, 20.9}, within(1e-9));
        for (Plot plot : List.of(
                scatter(rising, rising),
                bar(rising),
                stem(rising),
                stairs(rising),
                band(rising, rising, rising),
                errorBars(rising, rising, scalar(1)))) {
            assertThat(plot.xRange(10, 20).chart().getXYPlot().getRangeAxis().getUpperBound())
                    .as("%s", plot)
                    .isBetween(20.0, 22.0);
        }
        assertThat(plot(rising)
                        .xRange(200, 300)
                        .chart()
                        .getXYPlot()
                        .getRangeAxis()
                        .getUpperBound())
                .isEqualTo(104);
    }

    @Test
    void smallHeatmapLabelsEveryRowAndColumn() {
        assertThat(extractTexts(heatmap(full(10, 10, Double.NaN)).size(330, 260)))
                .startsWith("0 1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6 7 8 9".split(" "));
    }

    @Test
    void ticksCanBeSetAndAxesHidden() {
        assertThat(extractTexts(plot(x).xTicks(Math.PI, 0, 99).yTicks(column(10, 1), "top", "low")))
                .containsExactly("0.00", "3.14", "low", "top");
        assertThat(extractTexts(heatmap(eye(2)).xTicks("cat", "dog").yTicks(List.of("$a$", "b"))))
                .startsWith("cat", "dog", "$a$", "b");
        assertThat(extractTexts(plot(x).xLabel("step").title("only").hideAxes()))
                .containsExactly("only");
        assertRejected(ErrorCode.SHAPE_MISMATCH, "xTicks: got 1 labels for 11", () -> plot(x).xTicks(x, "one"));
    }

    @Test
    void dateAxisIsInUtcAndRejectsSeconds() {
        assertThat(extractTexts(plot(x.add(19_723), x).xRange("2024-01-01", "2024-01-04")))
                .containsSubsequence("00:00", "1 Jan 2024", "12:00", "2 Jan 2024");
        assertRejected(
                ErrorCode.BAD_ARGUMENT,
                "xDates:",
                () -> plot(x.add(1.7e9), x).xDates().png(),
                "86400");
        assertRejected(ErrorCode.BAD_ARGUMENT, "vline:", () -> plot(x).vline("31/03/2024"), "2024-03-31");
    }
}

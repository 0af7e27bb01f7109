package dev.quadrille.plot.layer;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.axis.AxisHints;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.DataBounds;
import dev.quadrille.plot.axis.DataCanvas;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.data.LineDecimator;
import dev.quadrille.plot.data.PointSeries;
import dev.quadrille.plot.input.PlotMatrices;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jfree.chart.renderer.xy.DeviationRenderer;
import org.jfree.data.xy.DefaultIntervalXYDataset;

/** Fills the area between the series of {@code low} and those of {@code high}, which have the same x values. */
public record BandLayer(PointSeries low, PointSeries high) implements Layer2D {
    static final double DEFAULT_OPACITY = 0.25;

    @Override
    public String kind() {
        return "band";
    }

    @Override
    public DataBounds bounds(AxisScale xScale, AxisScale yScale) {
        return low.bounds(xScale, yScale).union(high.bounds(xScale, yScale));
    }

    @Override
    public Optional<Extent> computeYExtentWithin(Extent xRange, AxisScale xScale, AxisScale yScale) {
        return Optional.of(low.computeLineExtentWithin(xRange, xScale, yScale)
                .union(high.computeLineExtentWithin(xRange, xScale, yScale)));
    }

    @Override
    public AxisHints xHints() {
        return AxisHints.numeric(PlotMatrices.getVectorName(low.xValues()));
    }

    @Override
    public AxisHints yHints() {
        return AxisHints.numeric("");
    }

    @Override
    public List<String> seriesNames() {
        return Collections.nCopies(low.seriesCount(), "");
    }

    @Override
    public PaletteUse paletteUse() {
        return PaletteUse.BORROWED;
    }

    @Override
    public LegendSymbol legendSymbol() {
        return LegendSymbol.BAND;
    }

    @Override
    public void draw(DataCanvas canvas, LayerPalette palette) {
        for (int series = 0; series < low.seriesCount(); series++) {
            Matrix rows =
                    LineDecimator.selectRows(List.of(low.series(series), high.series(series)), canvas.x(), canvas.y());
            PointSeries lowPoints = low.series(series).takeRows(rows);
            double[] x = lowPoints.xValues().toVector();
            double[] lowY = lowPoints.y().toVector();
            double[] highY = high.y().col(series).takeRows(rows).toVector();
            DeviationRenderer renderer = new DeviationRenderer(false, false);
            renderer.setAlpha(1);
            renderer.setDefaultFillPaint(palette.getStyle(series).getPaint(DEFAULT_OPACITY));
            // The renderer does not handle gaps, so each run of valid points is a dataset of its own.
            for (int start = 0, end; start < x.length; start = end + 1) {
                end = start;
                while (end < x.length
                        && canvas.x().scale().isValid(x[end])
                        && Double.isFinite(lowY[end])
                        && Double.isFinite(highY[end])) {
                    end++;
                }
                double[] runX = Arrays.copyOfRange(x, start, end);
                double[] runLow = Arrays.copyOfRange(lowY, start, end);
                DefaultIntervalXYDataset dataset = new DefaultIntervalXYDataset();
                dataset.addSeries(
                        "band",
                        new double[][] {runX, runX, runX, runLow, runLow, Arrays.copyOfRange(highY, start, end)});
                canvas.render(renderer, dataset);
            }
        }
    }
}

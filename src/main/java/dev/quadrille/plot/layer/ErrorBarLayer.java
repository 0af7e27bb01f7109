package dev.quadrille.plot.layer;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.DataBounds;
import dev.quadrille.plot.axis.DataCanvas;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.data.PointSeries;
import dev.quadrille.plot.style.LineStyle;
import dev.quadrille.plot.style.SeriesStyle;
import java.util.Optional;
import java.util.stream.Stream;
import org.jfree.chart.renderer.xy.XYErrorRenderer;
import org.jfree.data.xy.DefaultIntervalXYDataset;

/** Draws a marker at each point, and a vertical bar from {@code low} to {@code high}, which have the shape of y. */
public record ErrorBarLayer(PointSeries points, Matrix low, Matrix high) implements PointLayer {
    static final double DEFAULT_WIDTH = 1.2;
    private static final double CAP_LENGTH = 6;

    @Override
    public String kind() {
        return "error bars";
    }

    @Override
    public DataBounds bounds(AxisScale xScale, AxisScale yScale) {
        DataBounds centers = points.bounds(xScale, yScale);
        return new DataBounds(
                centers.x(), centers.y().union(Extent.of(low, yScale)).union(Extent.of(high, yScale)));
    }

    @Override
    public Optional<Extent> computeYExtentWithin(Extent xRange, AxisScale xScale, AxisScale yScale) {
        return Stream.of(points.y(), low, high)
                .map(y -> new PointSeries(points.x(), y).computeYExtentWithin(xRange, yScale))
                .reduce(Extent::union);
    }

    @Override
    public LegendSymbol legendSymbol() {
        return LegendSymbol.ERROR_BAR;
    }

    @Override
    public void draw(DataCanvas canvas, LayerPalette palette) {
        for (int series = 0; series < points.seriesCount(); series++) {
            drawBars(
                    canvas,
                    points.series(series),
                    low.col(series),
                    high.col(series),
                    palette.getStyle(series),
                    CAP_LENGTH);
        }
    }

    /** Draws the bars of a single series, with caps of {@code capLength}, and then its markers. */
    static void drawBars(
            DataCanvas canvas, PointSeries series, Matrix low, Matrix high, SeriesStyle style, double capLength) {
        if (series.length() > 0 && style.getLineStyle() != LineStyle.NONE) {
            Matrix isValid = canvas.x()
                    .scale()
                    .isValid(series.xValues())
                    .and(series.y().isFinite())
                    .and(low.isFinite())
                    .and(high.isFinite());
            double[] x = series.xValues().filterRows(isValid).toVector();
            double[] lowY = low.filterRows(isValid).toVector();
            DefaultIntervalXYDataset dataset = new DefaultIntervalXYDataset();
            dataset.addSeries("bars", new double[][] {
                x, x, x, lowY, lowY, high.filterRows(isValid).toVector()
            });
            XYErrorRenderer renderer = new XYErrorRenderer();
            renderer.setDrawXError(false);
            renderer.setDefaultShapesVisible(false);
            renderer.setCapLength(capLength);
            renderer.setErrorPaint(style.getPaint(1));
            renderer.setErrorStroke(style.createStroke(DEFAULT_WIDTH));
            canvas.render(renderer, dataset);
        }
        LineLayer.drawMarkers(canvas, series, style);
    }
}

package dev.quadrille.plot.layer;

import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.DataCanvas;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.data.LineDecimator;
import dev.quadrille.plot.data.PointSeries;
import dev.quadrille.plot.style.LineStyle;
import dev.quadrille.plot.style.MarkerShape;
import dev.quadrille.plot.style.SeriesStyle;
import dev.quadrille.plot.style.StyleProperty;
import java.awt.Graphics2D;
import java.awt.geom.Point2D;
import java.util.Optional;

/**
 * Draws a line for each series, with a gap at each point that is invalid on the axis scales.
 *
 * @param isStepped whether each y value is held until the next x, instead of interpolated
 */
public record LineLayer(PointSeries points, boolean isStepped) implements PointLayer {
    private static final double HALO_WIDTH = 2;

    @Override
    public String kind() {
        return isStepped ? "stairs" : "line";
    }

    @Override
    public LegendSymbol legendSymbol() {
        return LegendSymbol.LINE;
    }

    @Override
    public Optional<Extent> computeYExtentWithin(Extent xRange, AxisScale xScale, AxisScale yScale) {
        return Optional.of((isStepped ? points.toSteps() : points).computeLineExtentWithin(xRange, xScale, yScale));
    }

    @Override
    public void draw(DataCanvas canvas, LayerPalette palette) {
        Graphics2D graphics = canvas.graphics();
        for (int series = 0; series < points.seriesCount(); series++) {
            SeriesStyle style = palette.getStyle(series);
            if (style.getLineStyle() != LineStyle.NONE) {
                PointSeries decimated = LineDecimator.decimate(points.series(series), canvas.x(), canvas.y());
                Polyline line = new Polyline(
                        (isStepped ? decimated.toSteps() : decimated).toPixels(canvas),
                        canvas.x().pixelRatio());
                double width = style.getLineWidth(SeriesStyle.DEFAULT_LINE_WIDTH);
                if (palette.isOverRaster()
                        && palette.style().get(StyleProperty.COLOR, series).isEmpty()) {
                    graphics.setColor(palette.theme().haloColor());
                    line.draw(graphics, LineStyle.SOLID, width + HALO_WIDTH);
                }
                graphics.setColor(style.getPaint(1));
                line.draw(graphics, style.getLineStyle(), width);
            }
            if (style.getLineMarker() != MarkerShape.NONE) {
                drawMarkers(canvas, points.series(series), style);
            }
        }
    }

    /** Draws the marker of {@code style} at each point of a single series, or their density if there are many. */
    static void drawMarkers(DataCanvas canvas, PointSeries series, SeriesStyle style) {
        if (series.length() > ScatterLayer.MAX_MARKERS) {
            DensityRenderer.drawSingleColor(series, canvas, style);
            return;
        }
        double radius = style.getMarkerRadius(SeriesStyle.DEFAULT_MARKER_RADIUS);
        canvas.graphics().setColor(style.getPaint(1));
        for (Point2D pixel : series.toPixels(canvas)) {
            if (canvas.isVisible(pixel.getX(), pixel.getY(), radius)) {
                canvas.graphics().fill(style.getMarker().createShape(pixel.getX(), pixel.getY(), radius));
            }
        }
    }
}

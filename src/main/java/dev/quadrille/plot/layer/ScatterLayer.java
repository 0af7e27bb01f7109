package dev.quadrille.plot.layer;

import dev.quadrille.plot.axis.DataCanvas;
import dev.quadrille.plot.data.PointSeries;
import dev.quadrille.plot.style.SeriesStyle;
import dev.quadrille.plot.style.StyleProperty;
import java.awt.geom.Point2D;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * Draws a marker for each point. Size and opacity decrease with the point count; large inputs are drawn as a density.
 */
public record ScatterLayer(PointSeries points) implements PointLayer {
    /** Above this many points, {@link DensityRenderer} aggregates them on their device. */
    static final int MAX_MARKERS = 20_000;

    @Override
    public String kind() {
        return "scatter";
    }

    @Override
    public LegendSymbol legendSymbol() {
        return LegendSymbol.MARKER;
    }

    @Override
    public List<StyleProperty<?>> styleProperties() {
        return StyleProperty.OF_MARKERS;
    }

    @Override
    public Optional<Long> colorableMarkCount() {
        return points.seriesCount() == 1 ? Optional.of(points.length()) : Optional.empty();
    }

    @Override
    public void draw(DataCanvas canvas, LayerPalette palette) {
        if (points.y().size() > MAX_MARKERS) {
            DensityRenderer.draw(points, canvas, palette);
            return;
        }
        MarkerPainter painter = new MarkerPainter(points.y().size(), palette);
        for (int series = 0; series < points.seriesCount(); series++) {
            List<Point2D> pixels = points.series(series).toPixels(canvas);
            IntFunction<SeriesStyle> markStyles = palette.getMarkStyles(series);
            for (int point = 0; point < pixels.size(); point++) {
                Point2D pixel = pixels.get(point);
                SeriesStyle style = markStyles.apply(point);
                if (canvas.isVisible(pixel.getX(), pixel.getY(), painter.getRadius(style))) {
                    painter.paint(canvas.graphics(), style, pixel.getX(), pixel.getY());
                }
            }
        }
    }
}

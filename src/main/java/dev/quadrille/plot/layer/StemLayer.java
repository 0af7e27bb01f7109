package dev.quadrille.plot.layer;

import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.DataBounds;
import dev.quadrille.plot.axis.DataCanvas;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.data.PointSeries;
import java.util.Optional;

/** Draws a marker at each point, and a vertical line from it to zero. */
public record StemLayer(PointSeries points) implements PointLayer {
    @Override
    public String kind() {
        return "stem";
    }

    @Override
    public DataBounds bounds(AxisScale xScale, AxisScale yScale) {
        DataBounds tips = points.bounds(xScale, yScale);
        return new DataBounds(tips.x(), BarLayer.withBaseline(tips.y(), yScale));
    }

    @Override
    public Optional<Extent> computeYExtentWithin(Extent xRange, AxisScale xScale, AxisScale yScale) {
        return Optional.of(BarLayer.withBaseline(points.computeYExtentWithin(xRange, yScale), yScale));
    }

    @Override
    public LegendSymbol legendSymbol() {
        return LegendSymbol.MARKER;
    }

    @Override
    public void draw(DataCanvas canvas, LayerPalette palette) {
        BarLayer.drawBaseline(canvas, palette.theme());
        for (int index = 0; index < points.seriesCount(); index++) {
            PointSeries series = points.series(index);
            ErrorBarLayer.drawBars(canvas, series, series.y().mul(0.0), series.y(), palette.getStyle(index), 0);
        }
    }
}

package dev.quadrille.plot.layer;

import dev.quadrille.plot.axis.AxisHints;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.DataBounds;
import dev.quadrille.plot.axis.DataCanvas;
import dev.quadrille.plot.data.PointSeries;
import dev.quadrille.plot.style.LineStyle;
import dev.quadrille.plot.style.SeriesStyle;
import java.awt.Shape;
import java.awt.geom.AffineTransform;
import java.awt.geom.Path2D;
import java.awt.geom.Point2D;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/** Draws an arrow from each point of {@code tails} to the same point of {@code tips}. Each holds one series. */
public record ArrowLayer(PointSeries tails, PointSeries tips, AxisHints xHints, AxisHints yHints) implements Layer2D {
    private static final double MAX_HEAD_LENGTH = 9;
    private static final double HEAD_LENGTH_FRACTION = 0.4;
    private static final double HEAD_HALF_WIDTH = 0.4;

    @Override
    public String kind() {
        return "arrows";
    }

    @Override
    public DataBounds bounds(AxisScale xScale, AxisScale yScale) {
        return tails.bounds(xScale, yScale).union(tips.bounds(xScale, yScale));
    }

    @Override
    public List<String> seriesNames() {
        return List.of("");
    }

    @Override
    public LegendSymbol legendSymbol() {
        return LegendSymbol.LINE;
    }

    @Override
    public Optional<Long> colorableMarkCount() {
        return Optional.of(tails.length());
    }

    @Override
    public void draw(DataCanvas canvas, LayerPalette palette) {
        List<Point2D> tailPixels = tails.toPixels(canvas);
        List<Point2D> tipPixels = tips.toPixels(canvas);
        IntFunction<SeriesStyle> markStyles = palette.getMarkStyles(0);
        for (int index = 0; index < tailPixels.size(); index++) {
            if (tailPixels.get(index).distance(tipPixels.get(index)) > 0) {
                Shape shape = createArrowShape(tailPixels.get(index), tipPixels.get(index));
                if (palette.isOverRaster()) {
                    canvas.graphics().setColor(palette.theme().haloColor());
                    canvas.graphics().setStroke(LineStyle.SOLID.createStroke(1.4));
                    canvas.graphics().draw(shape);
                }
                canvas.graphics().setColor(markStyles.apply(index).getPaint(1));
                canvas.graphics().fill(shape);
            }
        }
    }

    private static Shape createArrowShape(Point2D tail, Point2D tip) {
        double length = tail.distance(tip);
        double headLength = Math.min(MAX_HEAD_LENGTH, HEAD_LENGTH_FRACTION * length);
        double shaftHalfWidth = Math.min(0.75, headLength / 6);
        Path2D arrow = new Path2D.Double();
        arrow.moveTo(0, -shaftHalfWidth);
        arrow.lineTo(length - headLength, -shaftHalfWidth);
        arrow.lineTo(length - headLength, -HEAD_HALF_WIDTH * headLength);
        arrow.lineTo(length, 0);
        arrow.lineTo(length - headLength, HEAD_HALF_WIDTH * headLength);
        arrow.lineTo(length - headLength, shaftHalfWidth);
        arrow.lineTo(0, shaftHalfWidth);
        arrow.closePath();
        AffineTransform transform = AffineTransform.getTranslateInstance(tail.getX(), tail.getY());
        transform.rotate(tip.getX() - tail.getX(), tip.getY() - tail.getY());
        return transform.createTransformedShape(arrow);
    }
}

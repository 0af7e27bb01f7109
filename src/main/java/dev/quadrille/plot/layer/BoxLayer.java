package dev.quadrille.plot.layer;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.axis.AxisHints;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.AxisTransform;
import dev.quadrille.plot.axis.DataBounds;
import dev.quadrille.plot.axis.DataCanvas;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.data.BoxSummary;
import dev.quadrille.plot.data.PointSeries;
import dev.quadrille.plot.input.PlotMatrices;
import dev.quadrille.plot.style.SeriesStyle;
import dev.quadrille.plot.style.StyleProperty;
import dev.quadrille.plot.style.Theme;
import java.awt.BasicStroke;
import java.awt.Graphics2D;
import java.awt.geom.Line2D;
import java.awt.geom.Rectangle2D;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;

/** Draws a box plot of each column of {@code values}. {@code boxNames} may be empty. */
public record BoxLayer(Matrix values, List<String> boxNames) implements Layer2D {
    private static final double BOX_WIDTH = 0.55;
    private static final double MAX_BOX_PIXELS = 70;
    private static final double OUTLIER_RADIUS = 2.2;

    @Override
    public String kind() {
        return "boxplot";
    }

    @Override
    public DataBounds bounds(AxisScale xScale, AxisScale yScale) {
        return new DataBounds(
                Extent.of(DoubleStream.of(-0.5, 0.5, values.cols() - 0.5), xScale), Extent.of(values.eval(), yScale));
    }

    @Override
    public AxisHints xHints() {
        return AxisHints.indexed(boxNames);
    }

    @Override
    public Optional<Layer> withCategoryNames(List<String> names) {
        return names.size() == values.cols() ? Optional.of(new BoxLayer(values, names)) : Optional.empty();
    }

    @Override
    public Optional<Extent> computeYExtentWithin(Extent xRange, AxisScale xScale, AxisScale yScale) {
        Extent centers = new Extent(xRange.low() - BOX_WIDTH / 2, xRange.high() + BOX_WIDTH / 2);
        return Optional.of(new PointSeries(null, values.t()).computeYExtentWithin(centers, yScale));
    }

    @Override
    public List<StyleProperty<?>> styleProperties() {
        return StyleProperty.ALL;
    }

    @Override
    public AxisHints yHints() {
        return AxisHints.numeric("");
    }

    @Override
    public List<String> seriesNames() {
        return List.of("");
    }

    @Override
    public void draw(DataCanvas canvas, LayerPalette palette) {
        for (int column = 0; column < values.cols(); column++) {
            double center = canvas.x().toPixel(column);
            double halfWidth =
                    Math.min(MAX_BOX_PIXELS / 2, Math.abs(canvas.x().toPixel(column + BOX_WIDTH / 2) - center));
            if (canvas.isVisible(center, canvas.area().getCenterY(), halfWidth)) {
                BoxSummary.of(values.col(column))
                        .ifPresent(box -> draw(canvas, box, center, halfWidth, palette.getStyle(0)));
            }
        }
    }

    private static void draw(DataCanvas canvas, BoxSummary box, double center, double halfWidth, SeriesStyle style) {
        Graphics2D graphics = canvas.graphics();
        AxisTransform y = canvas.y();
        Rectangle2D body = new Rectangle2D.Double();
        body.setFrameFromDiagonal(
                center - halfWidth,
                y.toClampedPixel(box.lowerQuartile()),
                center + halfWidth,
                y.toClampedPixel(box.upperQuartile()));
        graphics.setColor(style.getPaint(0.3));
        graphics.fill(body);
        graphics.setColor(style.color());
        graphics.setStroke(style.createStroke(1.2));
        graphics.draw(body);
        drawWhisker(
                graphics,
                center,
                halfWidth / 2,
                y.toClampedPixel(box.lowerQuartile()),
                y.toClampedPixel(box.lowWhisker()));
        drawWhisker(
                graphics,
                center,
                halfWidth / 2,
                y.toClampedPixel(box.upperQuartile()),
                y.toClampedPixel(box.highWhisker()));
        graphics.setColor(Theme.withOpacity(style.color(), 0.5));
        // Only a count for each pixel row is copied from the device, regardless of the number of outliers.
        Matrix rows = y.toPixelOffsets(box.outliers()).round();
        int height = (int) y.length() + 1;
        double[] counts = rows.size() == 0
                ? new double[0]
                : PlotMatrices.countBins(rows, rows.ge(0.0).and(rows.lt((double) height)), height);
        for (int row = 0; row < counts.length; row++) {
            if (counts[row] > 0) {
                graphics.fill(style.getMarker()
                        .createShape(center, canvas.area().getY() + row, style.getMarkerRadius(OUTLIER_RADIUS)));
            }
        }
        graphics.setColor(style.theme().textColor());
        graphics.setStroke(new BasicStroke(2, BasicStroke.CAP_BUTT, BasicStroke.JOIN_MITER));
        graphics.draw(new Line2D.Double(
                center - halfWidth,
                y.toClampedPixel(box.median()),
                center + halfWidth,
                y.toClampedPixel(box.median())));
    }

    private static void drawWhisker(Graphics2D graphics, double center, double capHalfWidth, double from, double to) {
        graphics.draw(new Line2D.Double(center, from, center, to));
        graphics.draw(new Line2D.Double(center - capHalfWidth, to, center + capHalfWidth, to));
    }
}

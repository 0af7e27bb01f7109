package dev.quadrille.plot.layer;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.axis.AxisHints;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.DataBounds;
import dev.quadrille.plot.axis.DataCanvas;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.data.PointSeries;
import dev.quadrille.plot.input.PlotMatrices;
import dev.quadrille.plot.style.SeriesStyle;
import dev.quadrille.plot.style.Theme;
import java.awt.geom.Line2D;
import java.awt.geom.Rectangle2D;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;

/** Draws a group of bars for each row of {@code heights}, with one series per column. */
public record BarLayer(Matrix heights, List<String> groupNames) implements Layer2D {
    private static final double GROUP_WIDTH = 0.78;

    @Override
    public String kind() {
        return "bar";
    }

    @Override
    public DataBounds bounds(AxisScale xScale, AxisScale yScale) {
        Extent xExtent = Extent.of(
                DoubleStream.of(-GROUP_WIDTH / 2, GROUP_WIDTH / 2, heights.rows() - 1 + GROUP_WIDTH / 2), xScale);
        return new DataBounds(xExtent, withBaseline(Extent.of(heights, yScale), yScale));
    }

    @Override
    public Optional<Extent> computeYExtentWithin(Extent xRange, AxisScale xScale, AxisScale yScale) {
        Extent centers = new Extent(xRange.low() - GROUP_WIDTH / 2, xRange.high() + GROUP_WIDTH / 2);
        return Optional.of(withBaseline(new PointSeries(null, heights).computeYExtentWithin(centers, yScale), yScale));
    }

    @Override
    public Optional<Layer> withCategoryNames(List<String> names) {
        return names.size() == heights.rows() ? Optional.of(new BarLayer(heights, names)) : Optional.empty();
    }

    /** Extends {@code heights} to the baseline: zero on a linear scale, half the minimum height on a log scale. */
    static Extent withBaseline(Extent heights, AxisScale scale) {
        if (heights.isEmpty() || heights.magnitude() == 0) {
            return Extent.EMPTY;
        }
        double baseline = scale == AxisScale.LOG ? heights.low() / 2 : 0;
        return heights.union(new Extent(baseline, baseline));
    }

    @Override
    public AxisHints xHints() {
        return AxisHints.indexed(groupNames);
    }

    @Override
    public AxisHints yHints() {
        return AxisHints.numeric(PlotMatrices.getVectorName(heights)).withPadding(AxisHints.Padding.FROM_ZERO);
    }

    @Override
    public List<String> seriesNames() {
        return PlotMatrices.getColumnNames(heights);
    }

    @Override
    public Optional<Long> colorableMarkCount() {
        return heights.cols() == 1 ? Optional.of(heights.rows()) : Optional.empty();
    }

    @Override
    public void draw(DataCanvas canvas, LayerPalette palette) {
        double[][] values = heights.t().toArray();
        double width = GROUP_WIDTH / values.length;
        for (int series = 0; series < values.length; series++) {
            IntFunction<SeriesStyle> markStyles = palette.getMarkStyles(series);
            for (int group = 0; group < values[series].length; group++) {
                double left = group - GROUP_WIDTH / 2 + series * width;
                double height = values[series][group];
                Rectangle2D bar = canvas.toClippedRectangle(left, 0, left + width, height);
                if (canvas.y().scale().isValid(height) && !bar.isEmpty()) {
                    // Enforce a minimum width of one device pixel, because antialiasing makes thinner bars invisible.
                    bar.add(bar.getX() + 1.0 / canvas.x().pixelRatio(), bar.getY());
                    canvas.graphics().setColor(markStyles.apply(group).getPaint(1));
                    canvas.graphics().fill(bar);
                }
            }
        }
        drawBaseline(canvas, palette.theme());
    }

    static void drawBaseline(DataCanvas canvas, Theme theme) {
        double baselinePixel = canvas.y().toPixel(0);
        if (canvas.area().contains(canvas.area().getCenterX(), baselinePixel)) {
            canvas.graphics().setColor(theme.frameColor());
            canvas.graphics().setStroke(Theme.HAIRLINE);
            canvas.graphics()
                    .draw(new Line2D.Double(
                            canvas.area().getMinX(),
                            baselinePixel,
                            canvas.area().getMaxX(),
                            baselinePixel));
        }
    }
}

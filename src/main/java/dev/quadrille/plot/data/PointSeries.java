package dev.quadrille.plot.data;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.DataBounds;
import dev.quadrille.plot.axis.DataCanvas;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.input.PlotArguments;
import dev.quadrille.plot.input.PlotMatrices;
import java.awt.geom.Point2D;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Series of points: column k of {@code y} is paired with column k of {@code x}, or with its only column.
 *
 * @param x null to use the row indices
 */
public record PointSeries(@Nullable Matrix x, Matrix y) {
    /** Validates and pairs {@code x} and {@code y}. A row vector is treated as a column. */
    public static PointSeries of(String operation, Matrix x, Matrix y) {
        Matrix xSeries = PlotMatrices.asSeries(x);
        Matrix ySeries = xSeries.rows() == 1 ? y : PlotMatrices.asSeries(y);
        if (xSeries.rows() != ySeries.rows() || (xSeries.cols() != 1 && xSeries.cols() != ySeries.cols())) {
            throw PlotArguments.shapeMismatch(
                    operation, x, y, "x must have as many rows as y, and either 1 column or as many as y");
        }
        return new PointSeries(
                PlotMatrices.snapshot(xSeries),
                PlotMatrices.snapshot(PlotArguments.checkSeriesCount(operation, ySeries)));
    }

    /** Returns a snapshot of {@code values}, the argument {@code parameter}, broadcast to the shape of y. */
    public Matrix broadcastToY(String operation, String parameter, Matrix values) {
        Matrix series = PlotMatrices.snapshot(length() == 1 ? values : PlotMatrices.asSeries(values));
        if (series.rows() == y.rows() && series.cols() == y.cols()) {
            return series;
        }
        if (series.cols() != 1 || (series.rows() != 1 && series.rows() != y.rows())) {
            throw PlotArguments.shapeMismatch(
                    operation, values, y, parameter + " must have one element per point, or be 1 x 1");
        }
        return series.tile(series.rows() == 1 ? y.rows() : 1, y.cols());
    }

    public int seriesCount() {
        return (int) y.cols();
    }

    public long length() {
        return y.rows();
    }

    /** Returns the series at {@code index}. */
    public PointSeries series(int index) {
        return new PointSeries(x == null || x.cols() == 1 ? x : x.col(index), y.col(index));
    }

    public Matrix xValues() {
        return x == null ? PlotMatrices.indexColumn(length()) : x;
    }

    /** Returns the data extents. It also materializes {@code x} and {@code y}, which drawing reads several times. */
    public DataBounds bounds(AxisScale xScale, AxisScale yScale) {
        Extent yExtent = Extent.of(y.eval(), yScale);
        if (x != null) {
            return new DataBounds(Extent.of(x.eval(), xScale), yExtent);
        }
        return new DataBounds(
                Extent.of(DoubleStream.of(0, 1, length() - 1).filter(row -> row >= 0 && row < length()), xScale),
                yExtent);
    }

    /** Returns the points at the {@code I64} row {@code indices}. */
    public PointSeries takeRows(Matrix indices) {
        return new PointSeries(x == null ? indices.to(DType.F64) : x.takeRows(indices), y.takeRows(indices));
    }

    /** Returns the corners of a step line, in which each y value is held until the next x. */
    public PointSeries toSteps() {
        if (length() < 2) {
            return this;
        }
        Matrix half = PlotMatrices.indexColumn(2 * length() - 1).div(2.0);
        return new PointSeries(
                xValues().takeRows(half.ceil().to(DType.I64)),
                y.takeRows(half.floor().to(DType.I64)));
    }

    /** Returns the y extent of the points whose x is in {@code xRange}. */
    public Extent computeYExtentWithin(Extent xRange, AxisScale yScale) {
        Matrix xValues = xValues();
        return Extent.ofMasked(y, xValues.ge(xRange.low()).and(xValues.le(xRange.high())), yScale);
    }

    /** Like {@link #computeYExtentWithin}, but includes the points where the line crosses the bounds of {@code xRange}. */
    public Extent computeLineExtentWithin(Extent xRange, AxisScale xScale, AxisScale yScale) {
        Extent extent = computeYExtentWithin(xRange, yScale);
        if (length() < 2) {
            return extent;
        }
        Matrix scaledX = xScale.forward(xValues());
        Matrix scaledY = yScale.forward(y);
        Matrix startX = PlotMatrices.sliceRows(scaledX, 0, length() - 1, 1);
        Matrix startY = PlotMatrices.sliceRows(scaledY, 0, length() - 1, 1);
        Matrix stepX = PlotMatrices.sliceRows(scaledX, 1, length() - 1, 1).sub(startX);
        Matrix stepY = PlotMatrices.sliceRows(scaledY, 1, length() - 1, 1).sub(startY);
        for (double bound : new double[] {xRange.low(), xRange.high()}) {
            Matrix fraction = startX.neg().add(xScale.forward(bound)).div(stepX);
            Extent crossings = Extent.ofMasked(
                    startY.add(fraction.mul(stepY)), fraction.gt(0.0).and(fraction.lt(1.0)), AxisScale.LINEAR);
            if (!crossings.isEmpty()) {
                extent = extent.union(new Extent(yScale.inverse(crossings.low()), yScale.inverse(crossings.high())));
            }
        }
        return extent;
    }

    /** Returns the pixel position of each point of a single series. It copies all points to the host. */
    public List<Point2D> toPixels(DataCanvas canvas) {
        double[] xData = xValues().toVector();
        double[] yData = y.toVector();
        return IntStream.range(0, yData.length)
                .<Point2D>mapToObj(point -> new Point2D.Double(
                        canvas.x().toPixel(xData[point]), canvas.y().toPixel(yData[point])))
                .toList();
    }
}

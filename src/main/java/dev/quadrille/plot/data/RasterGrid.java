package dev.quadrille.plot.data;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.axis.AxisHints;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.input.PlotArguments;
import dev.quadrille.plot.input.PlotMatrices;
import java.util.List;
import java.util.stream.DoubleStream;

/**
 * Maps the rows and columns of a matrix to data coordinates.
 *
 * @param originAtTop whether row 0 is drawn at the top
 */
public record RasterGrid(GridAxis x, GridAxis y, boolean originAtTop) {
    /** Allowed deviation from even spacing, as a fraction of the step. It covers single-precision rounding. */
    private static final double SPACING_TOLERANCE = 0.01;

    /** One axis of the grid: element k is centered at {@code origin + k * step}. */
    public record GridAxis(long count, double origin, double step, AxisHints hints) {
        static GridAxis ofIndices(long count, List<String> names) {
            return new GridAxis(
                    count,
                    0,
                    1,
                    AxisHints.indexed(PlotArguments.escapeLabels(names)).withPadding(AxisHints.Padding.TIGHT));
        }

        static GridAxis ofCoordinates(String operation, Matrix coordinates, Matrix matrix, long count) {
            if (coordinates.size() != count || Math.min(coordinates.rows(), coordinates.cols()) > 1) {
                throw PlotArguments.shapeMismatch(
                        operation,
                        coordinates,
                        matrix,
                        "x must be a vector with one element per column, and y a vector with one element per row");
            }
            Matrix values = PlotMatrices.snapshot(coordinates).flatten();
            double origin = count == 0 ? 0 : values.get(0);
            double step = count < 2 ? 1 : (values.get(count - 1) - origin) / (count - 1);
            Matrix deviations = values.sub(
                            PlotMatrices.indexColumn(count).mul(step).add(origin))
                    .abs();
            if (count > 0 && !(deviations.max().item() < SPACING_TOLERANCE * Math.abs(step))) {
                throw PlotArguments.badArgument(
                        operation,
                        "the coordinates x and y must be finite, distinct and evenly spaced, as from linspace");
            }
            return new GridAxis(
                    count,
                    origin,
                    step,
                    AxisHints.numeric(PlotMatrices.getVectorName(coordinates)).withPadding(AxisHints.Padding.TIGHT));
        }

        public double toIndex(double coordinate) {
            return (coordinate - origin) / step;
        }

        public double toCoordinate(double index) {
            return origin + index * step;
        }

        /**
         * Returns the extent from the first element's center to the last's, extended by {@code margin} elements per
         * end.
         */
        public Extent extent(AxisScale scale, double margin) {
            if (count == 0) {
                return Extent.EMPTY;
            }
            // A log axis starts at the smallest positive candidate.
            double firstPositiveIndex = Math.clamp(Math.floor(toIndex(0)) + (step > 0 ? 1 : -1), 0, count - 1);
            return Extent.of(
                    DoubleStream.of(-margin, firstPositiveIndex - margin, firstPositiveIndex, count - 1 + margin)
                            .map(this::toCoordinate),
                    scale);
        }
    }

    /** The indices of a matrix without names, with the origin at the top. */
    public static RasterGrid ofShape(long rows, long cols) {
        return new RasterGrid(GridAxis.ofIndices(cols, List.of()), GridAxis.ofIndices(rows, List.of()), true);
    }

    public static RasterGrid ofIndices(Matrix matrix, boolean originAtTop) {
        return new RasterGrid(
                GridAxis.ofIndices(matrix.cols(), matrix.columnNames()),
                GridAxis.ofIndices(matrix.rows(), matrix.rowNames()),
                originAtTop);
    }

    public static RasterGrid ofCoordinates(String operation, Matrix x, Matrix y, Matrix matrix) {
        return new RasterGrid(
                GridAxis.ofCoordinates(operation, x, matrix, matrix.cols()),
                GridAxis.ofCoordinates(operation, y, matrix, matrix.rows()),
                false);
    }

    /** Returns the ratio of width to height with equal axes. */
    public double aspectRatio() {
        return Math.abs(Math.max(1, x.count) * x.step / (Math.max(1, y.count) * y.step));
    }

    public boolean hasAspectRatioWithin(double maxRatio) {
        return aspectRatio() <= maxRatio && aspectRatio() >= 1 / maxRatio;
    }
}

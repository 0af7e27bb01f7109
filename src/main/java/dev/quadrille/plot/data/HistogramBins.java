package dev.quadrille.plot.data;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.axis.Ticks;
import dev.quadrille.plot.input.PlotMatrices;
import java.util.function.BooleanSupplier;

/**
 * Bins of equal width in scale coordinates. Each bin is half-open, except the last, which includes its upper edge.
 *
 * @param tolerance the fraction of {@code width} by which a value may be below an edge and still count as equal to it
 */
public record HistogramBins(AxisScale scale, double start, double width, int count, double tolerance) {
    private static final int MIN_AUTO_BINS = 8;
    private static final int MAX_AUTO_BINS = 100;

    /** Assigns a decimal such as 0.3 to the bin that starts at 0.3, although the nearest double is smaller. */
    private static final double MIN_TOLERANCE = 1e-9;

    /** Upper bound on {@code tolerance}, so that a value at the center of a bin never moves to the next bin. */
    private static final double MAX_TOLERANCE = 0.25;

    /**
     * Creates {@code count} bins from the minimum to the maximum of {@code values}, whose original type is
     * {@code type}.
     */
    public static HistogramBins withCount(Matrix values, DType type, AxisScale scale, int count) {
        return withCount(Extent.of(values, scale), type, scale, count);
    }

    /** As {@link #withCount(Matrix, DType, AxisScale, int)}, for values whose extent on {@code scale} is {@code data}. */
    public static HistogramBins withCount(Extent data, DType type, AxisScale scale, int count) {
        Extent positions = toScaleCoordinates(data, scale);
        double width = positions.high() / count - positions.low() / count;
        // The factor 2 covers the rounding of the value and of the two bounds that define the edges.
        double error = 2 * computeRoundingError(positions, type, scale);
        return new HistogramBins(scale, positions.low(), width, count, computeTolerance(error, width));
    }

    /** Creates at most about 3.5 * cbrt(rows) bins of a round width. Integer data gets edges at half-integers. */
    public static HistogramBins automatic(Matrix values, DType type, AxisScale scale) {
        return automatic(
                Extent.of(values, scale),
                values.rows(),
                () -> findFractions(values).any().item() == 0,
                type,
                scale);
    }

    /** The mask of the finite elements that are not whole numbers. */
    public static Matrix findFractions(Matrix values) {
        return values.ne(values.floor()).and(values.isFinite());
    }

    /** As {@link #automatic(Matrix, DType, AxisScale)}, for {@code rowCount} rows whose extent on {@code scale} is {@code data}. */
    public static HistogramBins automatic(
            Extent data, long rowCount, BooleanSupplier isIntegral, DType type, AxisScale scale) {
        Extent positions = toScaleCoordinates(data, scale);
        double error = computeRoundingError(positions, type, scale);
        double maxCount = Math.clamp(3.5 * Math.cbrt((double) rowCount), MIN_AUTO_BINS, MAX_AUTO_BINS);
        double minWidth = positions.high() / maxCount - positions.low() / maxCount;
        double width = Ticks.roundStep(Math.max(minWidth / 2, minWidth - 2 * error / maxCount))
                .doubleValue();
        double tolerance = computeTolerance(error, width);
        double shift = 0;
        if (scale == AxisScale.LINEAR
                && !data.isEmpty()
                && data.magnitude() < 1 / MIN_TOLERANCE
                && isIntegral.getAsBoolean()) {
            positions = data;
            width = data.length() <= MAX_AUTO_BINS / 2.0 ? 1 : Math.max(1, width);
            shift = 0.5;
            tolerance = MIN_TOLERANCE;
        }
        double start = Math.max(-Double.MAX_VALUE, Math.floor(positions.low() / width + tolerance) * width - shift);
        int count = (int) Math.ceil(positions.high() / width - start / width - tolerance);
        return new HistogramBins(scale, start, width, Math.max(1, count), tolerance);
    }

    public double edge(int index) {
        return scale.inverse(2 * (start / 2 + index * (width / 2)));
    }

    /** Returns the number of elements of {@code column} in each bin, computed on its device. */
    public double[] countValues(Matrix column) {
        if (column.size() == 0) {
            return new double[count];
        }
        return PlotMatrices.countBins(computeBinIndices(column), scale.isValid(column), count);
    }

    /** The bin of each element of {@code values} that is valid on the scale. */
    public Matrix computeBinIndices(Matrix values) {
        return scale.forward(values)
                .mul(0.5)
                .sub(start / 2)
                .div(width / 2)
                .add(tolerance)
                .floor()
                .clip(0.0, count - 1.0);
    }

    private static Extent toScaleCoordinates(Extent data, AxisScale scale) {
        Extent range = data.toNonDegenerate(scale);
        return new Extent(scale.forward(range.low()), scale.forward(range.high()));
    }

    /** Returns an upper bound on the position error caused by rounding to {@code type} and by double arithmetic. */
    private static double computeRoundingError(Extent positions, DType type, AxisScale scale) {
        double relativeError = switch (type) {
            case F16 -> 0x1p-11;
            case F32 -> 0x1p-24;
            default -> 0x1p-51;
        };
        return relativeError * (scale == AxisScale.LOG ? 1 : positions.magnitude());
    }

    private static double computeTolerance(double error, double width) {
        return width > 0 ? Math.clamp(error / width, MIN_TOLERANCE, MAX_TOLERANCE) : MIN_TOLERANCE;
    }
}

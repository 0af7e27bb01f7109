package dev.quadrille.plot.data;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.input.PlotMatrices;
import java.util.Optional;

/**
 * Tukey's box plot statistics of a column's finite values. The whiskers end at the extreme values within 1.5
 * interquartile ranges of the box.
 *
 * @param outliers a column vector on the device
 */
public record BoxSummary(
        double lowWhisker,
        double lowerQuartile,
        double median,
        double upperQuartile,
        double highWhisker,
        Matrix outliers) {
    private static final double WHISKER_IQR_FACTOR = 1.5;

    /** Returns the statistics of {@code column}, or empty if it has no finite value. */
    public static Optional<BoxSummary> of(Matrix column) {
        Matrix sorted = column.filterRows(column.isFinite()).sort(0).eval();
        if (sorted.size() == 0) {
            return Optional.empty();
        }
        double lowerQuartile = quantile(sorted, 0.25);
        double upperQuartile = quantile(sorted, 0.75);
        double fenceDistance = WHISKER_IQR_FACTOR * (upperQuartile - lowerQuartile);
        Matrix insideFences = sorted.ge(lowerQuartile - fenceDistance).and(sorted.le(upperQuartile + fenceDistance));
        Extent whiskers = Extent.of(PlotMatrices.fillUnless(insideFences, sorted, Double.NaN), AxisScale.LINEAR)
                .union(new Extent(lowerQuartile, upperQuartile));
        return Optional.of(new BoxSummary(
                whiskers.low(),
                lowerQuartile,
                quantile(sorted, 0.5),
                upperQuartile,
                whiskers.high(),
                sorted.filterRows(insideFences.not())));
    }

    /** Interpolates linearly, like {@code Matrix.quantile}, but reuses one sort for all three quartiles. */
    private static double quantile(Matrix sorted, double probability) {
        double position = probability * (sorted.size() - 1);
        long lowerIndex = (long) position;
        return new Extent(sorted.get(lowerIndex), sorted.get((long) Math.ceil(position)))
                .interpolate(position - lowerIndex);
    }
}

package dev.quadrille.matrix;

import static dev.quadrille.matrix.MatrixInternals.peekNode;

import dev.quadrille.graph.Reduction;
import dev.quadrille.matrix.complex.ComplexParts;
import dev.quadrille.matrix.ops.AxisDispatch;
import dev.quadrille.matrix.ops.MissingStatistics;
import dev.quadrille.matrix.ops.NodeReducer;
import dev.quadrille.matrix.ops.SeriesScans;
import dev.quadrille.matrix.ops.Vectors;

/** Operations on ordered data, and statistics of data with missing values. */
public sealed interface SeriesOps extends MatrixMetadata permits Matrix {
    /** The cumulative maximum of a vector; NaN propagates. */
    default Matrix cummax() {
        return cummax(Vectors.getVectorAxis("cummax", peekNode(this)));
    }

    /** The cumulative maximum of each column ({@code axis} 0) or row ({@code axis} 1). */
    default Matrix cummax(int axis) {
        return AxisDispatch.applyKeepingNames(
                "cummax", this, axis, (input, along) -> SeriesScans.scanExtremum(Reduction.MAX, input, along));
    }

    /** The cumulative minimum of a vector; NaN propagates. */
    default Matrix cummin() {
        return cummin(Vectors.getVectorAxis("cummin", peekNode(this)));
    }

    /** The cumulative minimum of each column ({@code axis} 0) or row ({@code axis} 1). */
    default Matrix cummin(int axis) {
        return AxisDispatch.applyKeepingNames(
                "cummin", this, axis, (input, along) -> SeriesScans.scanExtremum(Reduction.MIN, input, along));
    }

    /** The windows of {@code window} consecutive rows, or of elements of a row vector, for moving statistics. */
    default Rolling rolling(long window) {
        return new Rolling(((Matrix) this).copy(), window, 0);
    }

    /**
     * Fills each run of NaN in a column, or in a row vector, linearly between its neighbors. NaN before the first
     * value or after the last stays.
     */
    default Matrix interpolateNaN() {
        return SeriesScans.interpolateGaps((Matrix) this, null);
    }

    /** Fills each run of NaN linearly in {@code times}, an increasing vector with the time of each row. */
    default Matrix interpolateNaN(Matrix times) {
        return SeriesScans.interpolateGaps((Matrix) this, times);
    }

    /** Replaces each NaN with the last value above it in its column, or before it in a row vector. */
    default Matrix fillForward() {
        return SeriesScans.fillGaps((Matrix) this, true);
    }

    /** Replaces each NaN with the next value below it in its column, or after it in a row vector. */
    default Matrix fillBackward() {
        return SeriesScans.fillGaps((Matrix) this, false);
    }

    /** Repeats each element of a vector {@code repeats} times. */
    default Matrix repeat(long repeats) {
        return repeat(repeats, Vectors.getVectorAxis("repeat", this));
    }

    /** Repeats each row ({@code axis} 0) or column ({@code axis} 1) {@code repeats} times. */
    default Matrix repeat(long repeats, int axis) {
        return ComplexParts.mapParts(
                this,
                part -> AxisDispatch.applyDroppingNames(
                        "repeat", part, axis, (input, along) -> SeriesScans.repeatSlices(input, repeats, along)));
    }

    /** The median of all elements, skipping NaN. */
    default Matrix nanMedian() {
        return nanQuantile(0.5);
    }

    /** The median of each column ({@code axis} 0) or row ({@code axis} 1), skipping NaN. */
    default Matrix nanMedian(int axis) {
        return nanQuantile(0.5, axis);
    }

    /** The quantile {@code q}, from 0 to 1, of all elements, skipping NaN. */
    default Matrix nanQuantile(double q) {
        return NodeReducer.reduceAll(this, (input, axes) -> MissingStatistics.computeQuantile(input, axes, q));
    }

    /** The quantile {@code q}, from 0 to 1, of each column ({@code axis} 0) or row ({@code axis} 1), skipping NaN. */
    default Matrix nanQuantile(double q, int axis) {
        return NodeReducer.reduceAxis(
                "nanQuantile", this, axis, (input, axes) -> MissingStatistics.computeQuantile(input, axes, q));
    }

    /**
     * Row k counts the elements that are not NaN in the rows whose element of {@code labels} is k. A NaN label is in
     * no group.
     *
     * {@snippet :
     * column(1, Double.NaN, 3).groupCount(column(0, 0, 1))
     * }
     */
    default Matrix groupCount(Matrix labels) {
        return MissingStatistics.countByGroup((Matrix) this, labels);
    }

    /** Row k is the sum of the rows whose element of {@code labels} is k, skipping NaN elements and labels. */
    default Matrix groupNanSum(Matrix labels) {
        return MissingStatistics.sumByGroup((Matrix) this, labels);
    }

    /**
     * Row k is the mean of the rows whose element of {@code labels} is k, skipping NaN elements and labels.
     *
     * {@snippet :
     * column(1, Double.NaN, 3).groupNanMean(column(0, 0, 1))
     * }
     */
    default Matrix groupNanMean(Matrix labels) {
        return MissingStatistics.averageByGroup((Matrix) this, labels);
    }

    /**
     * Row k is the standard deviation, dividing by n - 1, of the rows whose element of {@code labels} is k, skipping
     * NaN elements and labels.
     */
    default Matrix groupNanStd(Matrix labels) {
        return MissingStatistics.computeStdByGroup((Matrix) this, labels);
    }
}

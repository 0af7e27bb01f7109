package dev.quadrille.matrix.ops;

import static dev.quadrille.graph.Elementwise.apply;
import static dev.quadrille.graph.Elementwise.applyAll;
import static dev.quadrille.graph.Elementwise.cast;
import static dev.quadrille.graph.Elementwise.select;

import dev.quadrille.graph.Aggregates;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.ReductionAxes;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.indexing.IndexNodes;
import org.jspecify.annotations.Nullable;

/**
 * The mean and variance of each group of {@code F32} or {@code F64} elements, without intermediate overflow or
 * underflow.
 *
 * <p>The first pass computes the sum, a scaled sum and the largest magnitude. The second sums the squared deviations,
 * scaled by that magnitude. A mean and a variance of the same elements share the first pass.
 */
final class Moments {
    private final Node values;
    private final ReductionAxes axes;
    private final @Nullable Node missing;
    private final Node count;
    private final Node magnitudeBits;
    private final Node mean;

    private Moments(Node values, ReductionAxes axes, @Nullable Node missing, Node count) {
        this.values = values;
        this.axes = axes;
        this.missing = missing;
        this.count = count;
        Node summands = replaceMissing(missing == null ? values : Leaves.constantLike(values, 0));
        Node sum = Statistics.sum(summands, axes);
        magnitudeBits = axes.groupSize(values.rows(), values.cols()) == 0
                ? apply(Op.MAGNITUDE_BITS, sum)
                : ExtremumReductions.max(apply(Op.MAGNITUDE_BITS, summands), axes);
        // The scaled sum is used only if the total overflows. Compensating it would slow every mean in F64.
        Reduction scaledReduction = values.dtype() == DType.F64 ? Reduction.DOT : Reduction.SUM;
        mean = applyAll(
                Op.MEAN,
                sum,
                Aggregates.reduce("mean", scaledReduction, axes, apply(Op.SCALE_SUMMAND, summands)),
                apply(Op.FROM_ORDERED_BITS, magnitudeBits),
                cast(count, values.dtype()));
    }

    /** The moments of all elements, in the type of {@link Statistics#toComputeType}. */
    static Moments of(Node elements, ReductionAxes axes) {
        Node values = Statistics.toComputeType(elements);
        double count = (double) axes.groupSize(values.rows(), values.cols());
        return new Moments(values, axes, null, Leaves.constantLike(values, count));
    }

    /** The moments of the elements that are not NaN. */
    static Moments skipNaN(Node elements, ReductionAxes axes) {
        Node values = Statistics.toComputeType(elements);
        return new Moments(values, axes, apply(Op.IS_NAN, values), NanStatistics.countNonNaN(values, axes));
    }

    Node getMean() {
        return mean;
    }

    Node computeVariance(int ddof) {
        Node scale = computeScale();
        return applyAll(Op.UNSCALE_VARIANCE, computeScaledVariance(scale, ddof), scale);
    }

    Node computeStd(int ddof) {
        Node scale = computeScale();
        return applyAll(Op.UNSCALE_STD, computeScaledVariance(scale, ddof), scale);
    }

    /** For each group, the power of two that brings its largest magnitude near 1. */
    Node computeScale() {
        return apply(Op.SCALE, magnitudeBits);
    }

    /** The sums of the products of the columns' deviations, each column multiplied by its {@link #computeScale}. */
    Node computeScaledScatterMatrix() {
        Node scale = computeScale();
        Node deviations = apply(Op.SUB, apply(Op.MUL, values, scale), apply(Op.MUL, mean, scale));
        return Aggregates.matmul(Views.transpose(deviations), deviations);
    }

    // Two passes, because E[x^2] - E[x]^2 suffers from cancellation.
    private Node computeScaledVariance(Node scale, int ddof) {
        Node squares = applyAll(Op.SCALED_SQUARE_DEVIATION, replaceMissing(mean), mean, scale);
        return apply(Op.DIV, Statistics.sum(squares, axes), computeDivisor(ddof));
    }

    private Node computeDivisor(int ddof) {
        if (missing == null) {
            long groupSize = axes.groupSize(values.rows(), values.cols());
            return Leaves.constantLike(values, (double) Math.max(0, groupSize - ddof));
        }
        Node degreesOfFreedom = apply(Op.SUB, count, IndexNodes.constant(values, ddof));
        return select(
                apply(Op.GT, degreesOfFreedom, IndexNodes.constant(values, 0)),
                cast(degreesOfFreedom, values.dtype()),
                Leaves.constantLike(values, Double.NaN));
    }

    private Node replaceMissing(Node substitute) {
        return missing == null ? values : select(missing, substitute, values);
    }
}

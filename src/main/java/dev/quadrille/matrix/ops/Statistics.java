package dev.quadrille.matrix.ops;

import static dev.quadrille.graph.Elementwise.apply;
import static dev.quadrille.graph.Elementwise.cast;
import static dev.quadrille.graph.Elementwise.select;

import dev.quadrille.graph.Aggregates;
import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.ReductionAxes;
import dev.quadrille.graph.Views;

/** Sums, moments, softmax and covariance, composed from the graph's reductions. */
public final class Statistics {
    private Statistics() {}

    /** The type of a mean: {@code type} if it is floating, and otherwise {@code F64}. */
    static DType getResultType(DType type) {
        return type.isFloating() ? type : DType.F64;
    }

    /** Casts {@code input} to the type in which means are computed, which is never {@code F16}. */
    static Node toComputeType(Node input) {
        return cast(input, getResultType(input.dtype()).arithmetic());
    }

    /**
     * Casts a {@code result} that was computed after {@link #toComputeType} to the user-visible result type for
     * {@code input}.
     */
    static Node toResultType(Node result, Node input) {
        return cast(result, getResultType(input.dtype()));
    }

    public static Node sum(Node input, ReductionAxes axes) {
        return Aggregates.reduce("sum", Reduction.SUM, axes, input);
    }

    public static Node prod(Node input, ReductionAxes axes) {
        return Aggregates.reduce("prod", Reduction.PRODUCT, axes, input);
    }

    /** Whether the elements' sums and sums of squares cannot leave the range of their {@link #toComputeType} type. */
    static boolean hasNarrowRange(DType type) {
        return type != DType.F32 && type != DType.F64;
    }

    public static Node mean(Node input, ReductionAxes axes) {
        long count = axes.groupSize(input.rows(), input.cols());
        if (hasExactSum(input.dtype(), count)) {
            Node widenedInput = toComputeType(input);
            return apply(Op.DIV, sum(widenedInput, axes), Leaves.constantLike(widenedInput, (double) count));
        }
        return toResultType(Moments.of(input, axes).getMean(), input);
    }

    public static Node variance(Node input, ReductionAxes axes, int ddof) {
        return toResultType(Moments.of(input, axes).computeVariance(ddof), input);
    }

    public static Node std(Node input, ReductionAxes axes, int ddof) {
        return toResultType(Moments.of(input, axes).computeStd(ddof), input);
    }

    /** Whether {@code count} elements of a type that is not floating always have a sum that {@code F64} holds. */
    static boolean hasExactSum(DType type, long count) {
        return !type.isFloating() && Math.scalb((double) count, Byte.SIZE * type.bytes()) <= 0x1p53;
    }

    public static Node logSumExp(Node input, ReductionAxes axes) {
        Node widenedInput = toComputeType(input);
        Node shift = Leaves.constantLike(widenedInput, 0);
        if (axes.groupSize(input.rows(), input.cols()) > 0) {
            Node largest = computeDetachedMax(widenedInput, axes);
            shift = select(apply(Op.IS_FINITE, largest), largest, shift);
        }
        Node total = sum(apply(Op.EXP, apply(Op.SUB, widenedInput, shift)), axes);
        return toResultType(apply(Op.ADD, apply(Op.LOG, total), shift), input);
    }

    public static Node softmax(Node input, Axis axis) {
        if (input.size() == 0) {
            return toResultType(input, input);
        }
        ReductionAxes axes = ReductionAxes.along(axis);
        Node widenedInput = toComputeType(input);
        Node weights = apply(Op.EXP, apply(Op.SUB, widenedInput, computeDetachedMax(widenedInput, axes)));
        return toResultType(apply(Op.DIV, weights, sum(weights, axes)), input);
    }

    /** The covariance between the columns, dividing by n - 1. */
    static Node covariance(Node input) {
        Moments moments = Moments.of(input, ReductionAxes.EACH_COLUMN);
        Node products = moments.computeScaledScatterMatrix();
        Node scaled = apply(Op.DIV, products, Leaves.constantLike(products, (double) Math.max(0, input.rows() - 1)));
        Node scale = moments.computeScale();
        return toResultType(Elementwise.applyAll(Op.UNSCALE_PRODUCT, scaled, scale, Views.transpose(scale)), input);
    }

    /** Pearson's correlation between the columns. */
    static Node correlation(Node input) {
        Node products = Moments.of(input, ReductionAxes.EACH_COLUMN).computeScaledScatterMatrix();
        Node lengths = apply(Op.SQRT, Diagonals.extract(products, 0));
        Node ratio = apply(Op.DIV, products, apply(Op.MUL, lengths, Views.transpose(lengths)));
        Node bounded = apply(
                Op.MINIMUM, apply(Op.MAXIMUM, ratio, Leaves.constantLike(ratio, -1)), Leaves.constantLike(ratio, 1));
        // Rounding makes the diagonal exactly 1, and preserves the NaN of a constant column.
        return toResultType(select(Diagonals.compareOffsets(Op.EQ, ratio, 0), apply(Op.ROUND, ratio), bounded), input);
    }

    // The shift only prevents overflow; its gradient would cancel, at the cost of more passes.
    private static Node computeDetachedMax(Node input, ReductionAxes axes) {
        return apply(Op.DETACH, ExtremumReductions.max(input, axes));
    }
}

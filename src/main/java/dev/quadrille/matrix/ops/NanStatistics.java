package dev.quadrille.matrix.ops;

import static dev.quadrille.graph.Elementwise.apply;
import static dev.quadrille.graph.Elementwise.select;

import dev.quadrille.graph.Aggregates;
import dev.quadrille.graph.ArgReductions;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.ReductionAxes;
import dev.quadrille.matrix.indexing.IndexNodes;

/** The reductions that treat NaN as a missing value. */
public final class NanStatistics {
    private NanStatistics() {}

    /** The number of elements in each group that are not NaN. */
    static Node countNonNaN(Node input, ReductionAxes axes) {
        return Statistics.sum(isNotNaN(input), axes);
    }

    public static Node nanSum(Node input, ReductionAxes axes) {
        return Statistics.sum(replaceNaN(input, 0), axes);
    }

    public static Node nanMean(Node input, ReductionAxes axes) {
        return Statistics.toResultType(Moments.skipNaN(input, axes).getMean(), input);
    }

    public static Node nanStd(Node input, ReductionAxes axes, int ddof) {
        return Statistics.toResultType(Moments.skipNaN(input, axes).computeStd(ddof), input);
    }

    public static Node nanMin(Node input, ReductionAxes axes) {
        return selectNaNIfAllMissing(reduceExtremum("nanMin", Reduction.MIN, input, axes), input, axes);
    }

    public static Node nanMax(Node input, ReductionAxes axes) {
        return selectNaNIfAllMissing(reduceExtremum("nanMax", Reduction.MAX, input, axes), input, axes);
    }

    public static Node nanArgmin(Node input, ReductionAxes axes) {
        return findExtremumIndex("nanArgmin", Reduction.MIN, input, axes);
    }

    public static Node nanArgmax(Node input, ReductionAxes axes) {
        return findExtremumIndex("nanArgmax", Reduction.MAX, input, axes);
    }

    private static Node reduceExtremum(String operation, Reduction reduction, Node input, ReductionAxes axes) {
        double identity = reduction == Reduction.MIN ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
        return Aggregates.reduce(operation, reduction, axes, replaceNaN(input, identity));
    }

    private static Node selectNaNIfAllMissing(Node extremum, Node input, ReductionAxes axes) {
        if (!input.dtype().isFloating()) {
            return extremum;
        }
        return select(ExtremumReductions.any(isNotNaN(input), axes), extremum, Leaves.constantLike(input, Double.NaN));
    }

    private static Node findExtremumIndex(String operation, Reduction reduction, Node input, ReductionAxes axes) {
        Node first = ArgReductions.findFirstTrue(
                apply(Op.EQ, input, reduceExtremum(operation, reduction, input, axes)), axes);
        Operation.Guard error = new Operation.Guard(
                ErrorCode.BAD_ARGUMENT,
                operation,
                "all elements of a reduced row or column are NaN; drop them first, as with dropNaN()");
        return Elementwise.guard(first, apply(Op.EQ, first, IndexNodes.constant(first, ArgReductions.NO_INDEX)), error);
    }

    private static Node isNotNaN(Node input) {
        return apply(Op.NOT, apply(Op.IS_NAN, input));
    }

    private static Node replaceNaN(Node input, double substitute) {
        return input.dtype().isFloating()
                ? select(apply(Op.IS_NAN, input), Leaves.constantLike(input, substitute), input)
                : input;
    }
}

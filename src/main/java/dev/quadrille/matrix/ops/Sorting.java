package dev.quadrille.matrix.ops;

import static dev.quadrille.graph.Elementwise.apply;
import static dev.quadrille.graph.Elementwise.cast;
import static dev.quadrille.graph.Elementwise.select;

import dev.quadrille.graph.Aggregates;
import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.RankRange;
import dev.quadrille.graph.ReductionAxes;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.indexing.AxisSlice;
import dev.quadrille.matrix.indexing.BlockSelection;
import dev.quadrille.matrix.indexing.IndexNodes;

/** Sorts along either axis, and the quantiles that are computed from a sort. */
public final class Sorting {
    /** Selection needs a plan for each rank, and planning takes longer than fully sorting fewer elements than this. */
    private static final long MIN_SELECTED_ELEMENTS = 1 << 14;

    private Sorting() {}

    /**
     * {@code I32} or {@code I64} keys with the order of {@code input}, where both zeros are equal and all NaNs are
     * equal and last.
     */
    static Node toSortKeys(Node input) {
        DType type = input.dtype();
        if (type.isFloating()) {
            return apply(Op.SORT_KEY, cast(input, type.arithmetic()));
        }
        if (type == DType.U64) {
            return apply(Op.XOR, cast(input, DType.I64), IndexNodes.constant(input, Long.MIN_VALUE));
        }
        return cast(input, type.promote(DType.I32));
    }

    public static Node argsort(Node input, Axis axis) {
        return sortKeys(toSortKeys(input), axis, true, getAllRanks(input, axis));
    }

    public static Node sort(Node input, Axis axis) {
        return selectRanks(input, axis, getAllRanks(input, axis));
    }

    /** The elements at {@code ranks} of each sorted row or column. */
    private static Node selectRanks(Node input, Axis axis, RankRange ranks) {
        DType type = input.dtype();
        if (!type.isFloating()) {
            // Both the key of a U64 and its inverse flip the top bit.
            Node sorted = cast(sortKeys(toSortKeys(input), axis, false, ranks), type);
            return type == DType.U64 ? cast(toSortKeys(sorted), type) : sorted;
        }
        Node sorted = apply(Op.FROM_ORDERED_BITS, sortKeys(apply(Op.ORDERED_BITS, input), axis, false, ranks));
        // Sorting only the values is several times faster; the source indices are evaluated only for gradients.
        Node sourceIndices = sortKeys(toSortKeys(input), axis, true, ranks);
        return apply(
                Op.STRAIGHT_THROUGH, cast(sorted, type), GatherOps.gatherAlong("sort", input, sourceIndices, axis));
    }

    /**
     * NumPy's default method: linear interpolation between the two nearest ranks, and NaN for a group that is empty or
     * contains NaN.
     */
    public static Node quantile(Node input, ReductionAxes axes, double fraction) {
        if (!(fraction >= 0 && fraction <= 1)) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    "quantile",
                    "q is " + fraction + " but must be from 0 to 1; divide a percentage by 100");
        }
        long count = axes.groupSize(input.rows(), input.cols());
        if (count == 0) {
            return Statistics.mean(input, axes);
        }
        Axis axis = axes == ReductionAxes.EACH_COLUMN ? Axis.AXIS_0 : Axis.AXIS_1;
        double rank = fraction * (double) (count - 1);
        RankRange ranks = input.size() < MIN_SELECTED_ELEMENTS
                ? RankRange.all(count)
                : new RankRange((long) rank, (long) Math.ceil(rank) + 1);
        Node groups = axes == ReductionAxes.ALL ? Vectors.asRow(input) : input;

        Node sorted = Statistics.toComputeType(selectRanks(groups, axis, ranks));
        Node value = interpolateAtRank(sorted, axis, rank - ranks.start());
        if (input.dtype().isFloating()) {
            Node last = ranks.end() == count
                    ? BlockSelection.alongAxis(sorted, axis, AxisSlice.single(ranks.count() - 1))
                            .select(sorted)
                    : Statistics.toComputeType(selectLastRank(groups, axis));
            value = select(apply(Op.IS_NAN, last), last, value);
        }
        return Statistics.toResultType(value, input);
    }

    /**
     * The last element of each sorted row or column of floating {@code input}. Unlike a maximum, it has a gradient
     * where it is NaN.
     */
    private static Node selectLastRank(Node input, Axis axis) {
        long count = IndexNodes.getAxisSize(input, axis);
        Node bits = ExtremumReductions.max(apply(Op.ORDERED_BITS, input), ReductionAxes.along(axis));
        return apply(
                Op.STRAIGHT_THROUGH,
                cast(apply(Op.FROM_ORDERED_BITS, bits), input.dtype()),
                selectRanks(input, axis, new RankRange(count - 1, count)));
    }

    /**
     * The value at a fractional {@code F64} {@code rank} in each row or column of the floating matrix {@code sorted}.
     */
    static Node interpolateAtRank(Node sorted, Axis axis, Node rank) {
        Node lowerIndex = apply(Op.FLOOR, rank);
        return interpolate(
                sorted, axis, lowerIndex, apply(Op.CEIL, rank), cast(apply(Op.SUB, rank, lowerIndex), sorted.dtype()));
    }

    /** The same for a {@code rank} that is known on the host, which needs no {@code F64} on the device. */
    private static Node interpolateAtRank(Node sorted, Axis axis, double rank) {
        Node lowerIndex = Leaves.scalar(sorted.device(), DType.I64, 1, 1, (long) rank);
        Node upperIndex = Leaves.scalar(sorted.device(), DType.I64, 1, 1, (long) Math.ceil(rank));
        return interpolate(
                sorted, axis, lowerIndex, upperIndex, Elementwise.createScalarOperand(sorted, rank - Math.floor(rank)));
    }

    private static Node interpolate(Node sorted, Axis axis, Node lowerIndex, Node upperIndex, Node weight) {
        Node below = GatherOps.gatherAlong("quantile", sorted, lowerIndex, axis);
        Node above = GatherOps.gatherAlong("quantile", sorted, upperIndex, axis);
        Node complement = apply(Op.SUB, Leaves.constantLike(weight, 1), weight);
        // Unlike below + weight * (above - below), this does not overflow, and one infinity does not produce NaN.
        Node blend = apply(Op.ADD, apply(Op.MUL, complement, below), apply(Op.MUL, weight, above));
        return select(apply(Op.EQ, below, above), below, blend);
    }

    private static RankRange getAllRanks(Node input, Axis axis) {
        return RankRange.all(IndexNodes.getAxisSize(input, axis));
    }

    private static Node sortKeys(Node keys, Axis axis, boolean returnsIndices, RankRange ranks) {
        return axis == Axis.AXIS_1
                ? Aggregates.sortRows(keys, returnsIndices, ranks)
                : Views.transpose(Aggregates.sortRows(Views.transpose(keys), returnsIndices, ranks));
    }
}

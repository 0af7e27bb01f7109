package dev.quadrille.matrix.ops;

import static dev.quadrille.graph.Elementwise.apply;
import static dev.quadrille.graph.Elementwise.cast;

import dev.quadrille.graph.Aggregates;
import dev.quadrille.graph.ArgReductions;
import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.ReductionAxes;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.indexing.IndexNodes;
import java.util.stream.LongStream;

/** Minima, maxima and their indices, and the logical reductions {@code any} and {@code all}. */
public final class ExtremumReductions {
    private static final long MIN_BLOCKED_ELEMENTS = 1 << 16;
    private static final long MIN_BLOCK_WIDTH = 200;
    private static final long MAX_BLOCK_WIDTH = 4096;

    private ExtremumReductions() {}

    public static Node min(Node input, ReductionAxes axes) {
        return Aggregates.reduce("min", Reduction.MIN, axes, input);
    }

    public static Node max(Node input, ReductionAxes axes) {
        return Aggregates.reduce("max", Reduction.MAX, axes, input);
    }

    public static Node argmin(Node input, ReductionAxes axes) {
        return findExtremumIndex("argmin", Reduction.MIN, input, axes);
    }

    public static Node argmax(Node input, ReductionAxes axes) {
        return findExtremumIndex("argmax", Reduction.MAX, input, axes);
    }

    public static Node any(Node input, ReductionAxes axes) {
        return reduceLogical(Reduction.MAX, input, axes);
    }

    public static Node all(Node input, ReductionAxes axes) {
        return reduceLogical(Reduction.MIN, input, axes);
    }

    // For a large input, reduce each block first; only the block that contains the extremum is read again.
    private static Node findExtremumIndex(String operation, Reduction reduction, Node input, ReductionAxes axes) {
        long width = axes == ReductionAxes.ALL && input.size() >= MIN_BLOCKED_ELEMENTS ? chooseBlockWidth(input) : 0;
        if (width == 0) {
            return ArgReductions.findExtremumIndex(operation, reduction, axes, input);
        }
        Node blocks = Views.reshape(input, input.size() / width, width);
        Node blockExtrema = Aggregates.reduce(operation, reduction, ReductionAxes.EACH_ROW, blocks);
        Node block = ArgReductions.findExtremumIndex(operation, reduction, ReductionAxes.ALL, blockExtrema);
        Node indexInBlock = ArgReductions.findExtremumIndex(
                operation, reduction, ReductionAxes.ALL, GatherOps.gatherAlong(operation, blocks, block, Axis.AXIS_0));
        return apply(Op.ADD, apply(Op.MUL, block, IndexNodes.constant(input, width)), indexInBlock);
    }

    /** The row length if both sizes are large enough, else another divisor of the element count, else 0. */
    private static long chooseBlockWidth(Node input) {
        if (Math.min(input.rows(), input.cols()) >= MIN_BLOCK_WIDTH) {
            return input.cols();
        }
        return LongStream.range(MIN_BLOCK_WIDTH, MAX_BLOCK_WIDTH)
                .filter(width -> input.size() % width == 0)
                .findFirst()
                .orElse(0);
    }

    private static Node reduceLogical(Reduction reduction, Node input, ReductionAxes axes) {
        if (axes.groupSize(input.rows(), input.cols()) > 0) {
            return Aggregates.reduce("any", reduction, axes, cast(input, DType.BOOL));
        }
        long rows = axes.resultRows(input.rows());
        long cols = axes.resultCols(input.cols());
        return Leaves.constant(input.device(), DType.BOOL, rows, cols, reduction == Reduction.MIN ? 1 : 0);
    }
}

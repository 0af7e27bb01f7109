package dev.quadrille.matrix.ops;

import static dev.quadrille.graph.Elementwise.apply;
import static dev.quadrille.graph.Elementwise.select;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.StridedRegion;
import dev.quadrille.graph.Subscript;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.indexing.IndexNodes;
import java.util.List;

/** Diagonals and triangles. Diagonal k has the elements for which {@code column - row == k}. */
public final class Diagonals {
    private Diagonals() {}

    public static Node extract(Node input, long diagonal) {
        long k = Math.clamp(diagonal, -input.rows(), input.cols());
        long top = Math.max(0, -k);
        long left = Math.max(0, k);
        long length = Math.min(input.rows() - top, input.cols() - left);
        return Views.view(
                input, length, 1, Subscript.strided(Axis.AXIS_0, top, 1), Subscript.strided(Axis.AXIS_0, left, 1));
    }

    static Node build(Node vector, long diagonal) {
        Node column = Vectors.requireVectorAsColumn("diagMatrix", ErrorCode.COLUMN_EXPECTED, vector);
        long k = Math.clamp(diagonal, -Node.MAX_ELEMENTS, Node.MAX_ELEMENTS);
        long size = column.rows() + Math.abs(k);
        Node zeros = Leaves.constant(column.device(), column.dtype(), size, size, 0);
        StridedRegion diagonalRegion = new StridedRegion(k < 0 ? -k * size : k, size + 1, 1);
        return Views.insertSlices(
                column.dtype(),
                size,
                size,
                List.of(zeros, column),
                List.of(StridedRegion.ofBlock(0, 0, size), diagonalRegion));
    }

    /** Zeroes the elements for which {@code comparison(column - row, diagonal)} is false. */
    public static Node maskTriangle(Op comparison, Node input, long diagonal) {
        return select(compareOffsets(comparison, input, diagonal), input, Leaves.constantLike(input, 0));
    }

    /** Computes {@code comparison(column - row, diagonal)} for each element. */
    public static Node compareOffsets(Op comparison, Node input, long diagonal) {
        Node offsets =
                apply(Op.SUB, IndexNodes.iotaAlong(input, Axis.AXIS_1), IndexNodes.iotaAlong(input, Axis.AXIS_0));
        return apply(comparison, offsets, IndexNodes.constant(input, diagonal));
    }
}

package dev.quadrille.matrix.state;

import static dev.quadrille.graph.Elementwise.apply;
import static dev.quadrille.graph.Elementwise.cast;
import static dev.quadrille.graph.Elementwise.select;
import static dev.quadrille.matrix.MatrixInternals.getMutableState;
import static dev.quadrille.matrix.MatrixInternals.peekNode;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.Views;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.indexing.BlockSelection;
import dev.quadrille.matrix.indexing.IndexChecks;

/**
 * Converts and broadcasts new values, and writes them to the {@link MatrixState} of {@code target}. Each method returns
 * {@code target}.
 */
public final class MatrixWriter {
    private MatrixWriter() {}

    public static Matrix writeElement(Matrix target, long index, long bits) {
        getMutableState(target).writeElement(IndexChecks.resolveFlat("set", index, peekNode(target)), bits);
        return target;
    }

    public static Matrix writeBlock(Matrix target, BlockSelection block, Node values) {
        Node current = peekNode(target);
        Node value = convertLike(values, current);
        Node slice = Views.broadcast(
                "set", value, block.rows().count(), block.columns().count());
        if (slice.size() > 0) {
            getMutableState(target).writeBlock(block.toRegion(current.cols()), slice, value);
        }
        return target;
    }

    public static Matrix writeAll(String operation, Matrix target, Node values) {
        getMutableState(target)
                .update(current -> Views.snapshot(broadcastLike(operation, convertLike(values, current), current)));
        return target;
    }

    public static Matrix writeWhere(Matrix target, Node mask, Node values) {
        getMutableState(target)
                .update(current -> select(
                        broadcastLike("setWhere", mask, current),
                        broadcastLike("setWhere", convertLike(values, current), current),
                        current));
        return target;
    }

    public static Matrix updateInPlace(String operation, Op op, Matrix target, Node other) {
        DType targetType = target.dtype();
        requireAssignable(operation, targetType, other.dtype());
        getMutableState(target)
                .update(current -> cast(apply(op, current, broadcastLike(operation, other, current)), targetType));
        return target;
    }

    /** Rejects an in-place operation whose result is of another kind than {@code targetType}. */
    static void requireAssignable(String operation, DType targetType, DType operandType) {
        DType result = targetType.promote(operandType);
        if (result.isFloating() != targetType.isFloating() || result.isInteger() != targetType.isInteger()) {
            throw new QuadrilleException(
                    ErrorCode.UNSUPPORTED,
                    operation,
                    "the result is " + result + ", which " + targetType
                            + " elements cannot hold; convert first with to(DType." + result + ")");
        }
    }

    private static Node convertLike(Node values, Node current) {
        return cast(Elementwise.transfer(values, current.device()), current.dtype());
    }

    private static Node broadcastLike(String operation, Node values, Node current) {
        return Views.broadcast(
                operation, Elementwise.transfer(values, current.device()), current.rows(), current.cols());
    }
}

package dev.quadrille.matrix.ops;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.isComposite;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.Node;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixMetadata;
import dev.quadrille.matrix.names.AxisNames;
import dev.quadrille.matrix.tensor.TensorAxisOps;
import java.util.function.BiFunction;

/** Applies an operation along an axis, and propagates row and column names. */
public final class AxisDispatch {
    private AxisDispatch() {}

    /** For an operation that preserves the meaning of each index along the axis. */
    public static Matrix applyKeepingNames(
            String operation, MatrixMetadata matrix, int axis, BiFunction<Node, Axis, Node> transform) {
        if (isComposite(matrix)) {
            return TensorAxisOps.applyAlong(operation, (Matrix) matrix, axis, transform);
        }

        return Matrix.of(transform.apply(captureNode(matrix), Axis.fromNumber(operation, axis)), AxisNames.of(matrix));
    }

    public static Matrix applyDroppingNames(
            String operation, MatrixMetadata matrix, int axisNumber, BiFunction<Node, Axis, Node> transform) {
        if (isComposite(matrix)) {
            return TensorAxisOps.applyAlong(operation, (Matrix) matrix, axisNumber, transform);
        }

        Axis axis = Axis.fromNumber(operation, axisNumber);
        return Matrix.of(
                transform.apply(captureNode(matrix), axis), AxisNames.of(matrix).withoutNames(axis));
    }
}

package dev.quadrille.matrix.ops;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.isComposite;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.ReductionAxes;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixMetadata;
import dev.quadrille.matrix.names.AxisNames;
import dev.quadrille.matrix.tensor.TensorAxisOps;

/** A reduction that is parameterized by its axes. */
@FunctionalInterface
public interface NodeReducer {
    Node reduce(Node input, ReductionAxes axes);

    static Matrix reduceAll(MatrixMetadata matrix, NodeReducer reducer) {
        Node input = isComposite(matrix) ? TensorAxisOps.readAll((Matrix) matrix) : captureNode(matrix);
        return Matrix.of(reducer.reduce(input, ReductionAxes.ALL));
    }

    static Matrix reduceAxis(String operation, MatrixMetadata matrix, int axisNumber, NodeReducer reducer) {
        if (isComposite(matrix)) {
            return TensorAxisOps.applyAlong(
                    operation,
                    (Matrix) matrix,
                    axisNumber,
                    (input, axis) -> reducer.reduce(input, ReductionAxes.along(axis)));
        }
        Axis axis = Axis.fromNumber(operation, axisNumber);
        return Matrix.of(
                reducer.reduce(captureNode(matrix), ReductionAxes.along(axis)),
                AxisNames.of(matrix).withoutNames(axis));
    }
}

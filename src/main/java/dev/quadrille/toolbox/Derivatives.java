package dev.quadrille.toolbox;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.formatShape;

import dev.quadrille.autodiff.Jacobians;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.graph.ReadMonitor;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.matrix.ops.MatrixFactory;
import dev.quadrille.session.Session;
import java.util.function.UnaryOperator;

/** Exact Jacobians and Hessians of users' functions, as matrices that can be differentiated again. */
public final class Derivatives {
    private Derivatives() {}

    /** The Jacobian of {@code function} at {@code point}, with a row for each output element. */
    public static Matrix computeJacobian(UnaryOperator<Matrix> function, Matrix point) {
        return differentiate("jacobian", function, point);
    }

    /** The Hessian of the scalar {@code function} at {@code point}. */
    public static Matrix computeHessian(UnaryOperator<Matrix> function, Matrix point) {
        UnaryOperator<Matrix> gradient = variable -> {
            Matrix value = function.apply(variable.copy());
            if (value.size() != 1) {
                throw new QuadrilleException(
                        ErrorCode.SHAPE_MISMATCH,
                        "hessian",
                        "the function must return 1 x 1, got " + formatShape(value));
            }
            return Jacobians.buildGraph(value, variable).vectors().getFirst();
        };
        Matrix hessian = differentiate("hessian", gradient, point);
        return hessian.add(hessian.t()).mul(0.5);
    }

    private static Matrix differentiate(String operation, UnaryOperator<Matrix> function, Matrix point) {
        return Session.current().evaluator().callRetainingGraph(() -> {
            Matrix variable = (point.dtype().isFloating() ? point : point.to(DType.F64)).copy();
            Matrix output;
            ReadMonitor monitor = ReadMonitor.start(captureNode(variable));
            try (monitor) {
                output = function.apply(variable.copy());
            }
            if (monitor.hasEscaped()) {
                throw new QuadrilleException(
                        ErrorCode.UNSUPPORTED,
                        operation,
                        "the function reads its argument into Java numbers (get, item, toArray or det), which have no"
                                + " derivatives; select elements with row, col or slice, and use slogdet");
            }
            if (output.size() == 0 || variable.size() == 0) {
                return MatrixFactory.full(output.size(), variable.size(), 0.0, variable.dtype());
            }
            Matrix values = output.dtype().isFloating() ? output : output.to(variable.dtype());
            Jacobians.JacobianGraph jacobian = Jacobians.buildGraph(values, variable);
            Matrix stacked = MatrixCombinations.vstack(jacobian.listAllVectors().stream()
                    .map(vector -> vector.withColumnNames().withRowNames().reshape(1, -1))
                    .toList());
            return jacobian.areRows() ? stacked : stacked.t();
        });
    }
}

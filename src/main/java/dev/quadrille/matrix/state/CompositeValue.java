package dev.quadrille.matrix.state;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The value of a matrix that is complex or has more than two dimensions. It is stored in real two-dimensional matrices,
 * its planes, so the compiler and the back ends need to know neither case. No other matrix shares a plane object.
 */
public interface CompositeValue {
    /** The size of each axis. The caller must not modify the array. */
    long[] getShape();

    /** The element type. */
    DType getType();

    /** The planes: one for a real value, and the real part followed by the imaginary part for a complex one. */
    List<Matrix> getPlanes();

    /** Creates a matrix with this layout. {@code function} maps each plane, in order, to a new one of its shape. */
    Matrix transformPlanes(UnaryOperator<Matrix> function);

    /** Creates the error of an operation that supports only real matrices with two dimensions. */
    default QuadrilleException createUnsupportedError() {
        String subject = "a " + MatrixInternals.formatShape(getShape()) + " " + getType() + " matrix";
        String detail = getType().isComplex() && getShape().length == 2
                ? "needs real elements, but got " + subject + "; take its real(), imag(), abs() or angle() first"
                : getType().isComplex()
                        ? "is not defined for " + subject
                                + "; take its real() or abs(), or select 2 dimensions with slice"
                        : "needs 2 dimensions, but got " + subject
                                + "; select two with slice, as in slice(\"0\"), or merge axes with reshape";
        String operation = ApiCalls.findCurrentOperation();
        String formatHint = operation.startsWith("save") ? "; .npy and .npz files hold it as it is" : "";
        return new QuadrilleException(ErrorCode.UNSUPPORTED, operation, detail + formatHint);
    }
}

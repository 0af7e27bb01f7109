package dev.quadrille.matrix.ops;

import static dev.quadrille.graph.Elementwise.apply;
import static dev.quadrille.graph.Elementwise.cast;
import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.getAxisNames;
import static dev.quadrille.matrix.MatrixInternals.isComposite;
import static dev.quadrille.matrix.complex.ComplexParts.isComplex;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixMetadata;
import dev.quadrille.matrix.complex.ComplexArithmetic;
import dev.quadrille.matrix.complex.ComplexMath;
import dev.quadrille.matrix.names.AxisNames;
import dev.quadrille.matrix.names.NameOrderCheck;
import dev.quadrille.matrix.tensor.TensorElementwise;
import java.util.List;

/** Applies an {@link Op} to matrices and numbers, and propagates row and column names. */
public final class ElementwiseDispatch {
    private ElementwiseDispatch() {}

    public static Matrix map(Op op, MatrixMetadata operand) {
        if (isComposite(operand)) {
            return isComplex(operand)
                    ? ComplexMath.map(op, (Matrix) operand)
                    : TensorElementwise.map((Matrix) operand, plane -> map(op, plane));
        }

        return Matrix.of(apply(op, captureNode(operand)), AxisNames.of(operand));
    }

    public static Matrix combine(Op op, MatrixMetadata left, Matrix right) {
        if (isComposite(left) || isComposite(right)) {
            return isComplex(left) || isComplex(right)
                    ? ComplexArithmetic.combine(op, (Matrix) left, right)
                    : TensorElementwise.combine(
                            op.label(),
                            List.of((Matrix) left, right),
                            planes -> combine(op, planes.get(0), planes.get(1)));
        }

        return wrapWithNames(op, F64Fallback.apply(op, captureNode(left), captureNode(right)), left, right);
    }

    public static Matrix combine(Op op, MatrixMetadata left, double right) {
        if (isComposite(left)) {
            return isComplex(left)
                    ? ComplexArithmetic.combine(op, (Matrix) left, right, false)
                    : TensorElementwise.map((Matrix) left, plane -> combine(op, plane, right));
        }

        Node input = captureNode(left);
        return Matrix.of(
                F64Fallback.apply(op, input, Elementwise.createScalarOperand(input, right)), AxisNames.of(left));
    }

    public static Matrix combine(Op op, MatrixMetadata left, long right) {
        if (isComposite(left)) {
            return isComplex(left)
                    ? combine(op, left, (double) right)
                    : TensorElementwise.map((Matrix) left, plane -> combine(op, plane, right));
        }

        Node input = captureNode(left);
        return Matrix.of(apply(op, input, Elementwise.createScalarOperand(op, input, right)), AxisNames.of(left));
    }

    public static Matrix combineReversed(Op op, MatrixMetadata right, Matrix left) {
        if (isComposite(left) || isComposite(right)) {
            return combine(op, left.device().equals(right.device()) ? left : left.on(right.device()), (Matrix) right);
        }

        Node input = captureNode(right);
        return wrapWithNames(
                op, F64Fallback.apply(op, Elementwise.transfer(captureNode(left), input.device()), input), right, left);
    }

    public static Matrix combineReversed(Op op, MatrixMetadata right, double left) {
        if (isComposite(right)) {
            return isComplex(right)
                    ? ComplexArithmetic.combine(op, (Matrix) right, left, true)
                    : TensorElementwise.map((Matrix) right, plane -> combineReversed(op, plane, left));
        }

        Node input = captureNode(right);
        return Matrix.of(
                F64Fallback.apply(op, Elementwise.createScalarOperand(input, left), input), AxisNames.of(right));
    }

    public static Matrix combineReversed(Op op, MatrixMetadata right, long left) {
        if (isComposite(right)) {
            return isComplex(right)
                    ? combineReversed(op, right, (double) left)
                    : TensorElementwise.map((Matrix) right, plane -> combineReversed(op, plane, left));
        }

        Node input = captureNode(right);
        return Matrix.of(apply(op, Elementwise.createScalarOperand(op, input, left), input), AxisNames.of(right));
    }

    /** Whether multiplying by {@code 1 / divisor}, which is ten times cheaper, gives the same bits as dividing. */
    public static boolean hasExactReciprocal(MatrixMetadata dividend, double divisor) {
        int exponent = Math.getExponent(divisor);
        return (dividend.dtype() == DType.F32 || dividend.dtype() == DType.F64)
                && Math.abs(exponent) < Float.MAX_EXPONENT
                && Math.abs(divisor) == Math.scalb(1.0, exponent);
    }

    /**
     * The exponents 2, 1/2 and -1 map to single, correctly rounded operations, as in NumPy. Other small exponents
     * become constants.
     */
    public static Matrix power(MatrixMetadata base, double exponent) {
        if (isComposite(base)) {
            return isComplex(base)
                    ? ComplexArithmetic.power((Matrix) base, exponent)
                    : TensorElementwise.map((Matrix) base, plane -> power(plane, exponent));
        }

        if (!Op.isSmallPower(exponent)) {
            return combine(Op.POW, base, exponent);
        }
        Node input = cast(captureNode(base), Statistics.getResultType(base.dtype()));
        if (exponent != 2 && exponent != 0.5 && exponent != -1) {
            return Matrix.of(apply(Op.POW, input, Leaves.constantLike(input, exponent)), AxisNames.of(base));
        }
        Node result = exponent == -1
                ? apply(Op.DIV, Leaves.constantLike(input, 1), input)
                : apply(exponent == 2 ? Op.SQUARE : Op.SQRT, input);
        return Matrix.of(result, AxisNames.of(base));
    }

    public static Matrix power(MatrixMetadata base, long exponent) {
        if (base.dtype().isFloating() || isComplex(base)) {
            return power(base, (double) exponent);
        }
        return exponent == 2 ? map(Op.SQUARE, base) : combine(Op.POW, base, exponent);
    }

    private static Matrix wrapWithNames(Op op, Node result, MatrixMetadata receiver, Matrix other) {
        if (AxisNames.of(receiver).isNone() && getAxisNames(other).isNone()) {
            return Matrix.of(result);
        }
        NameOrderCheck.checkOperands(op.label(), AxisNames.of(receiver), getAxisNames(other));
        return Matrix.of(result, AxisNames.of(receiver).orElse(getAxisNames(other), result));
    }
}

package dev.quadrille.matrix.complex;

import static dev.quadrille.matrix.complex.ComplexParts.isComplex;
import static dev.quadrille.matrix.complex.ComplexParts.wrap;
import static dev.quadrille.matrix.ops.MatrixCombinations.where;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Op;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.ElementwiseDispatch;
import dev.quadrille.matrix.ops.MatrixCombinations;
import java.util.List;
import java.util.function.BinaryOperator;

/** The element-wise operations of two operands, at least one of which is complex. */
public final class ComplexArithmetic {
    /** Integer powers up to this one are repeated products, as in NumPy, so that they are exact on small integers. */
    private static final long MAX_MULTIPLIED_EXPONENT = 100;

    private ComplexArithmetic() {}

    /** Applies {@code op} to {@code left} and {@code right}. */
    public static Matrix combine(Op op, Matrix left, Matrix right) {
        DType type = ComplexParts.promote(List.of(left, right));
        Matrix result = switch (op) {
            case ADD, SUB ->
                ComplexParts.mapAllParts(
                        List.of(left, right), parts -> ElementwiseDispatch.combine(op, parts.get(0), parts.get(1)));
            // A real factor is promoted first, as in NumPy, which decides the signs of zeros and so the side of a cut.
            case MUL -> applyBilinear(promote(left, type), promote(right, type), Matrix::mul);
            case DIV -> divide(ComplexParts.of(left, type), right, type);
            case POW -> power(left.to(type), right.to(type));
            case EQ -> compare(ComplexParts.of(left, type), ComplexParts.of(right, type));
            case NE ->
                compare(ComplexParts.of(left, type), ComplexParts.of(right, type))
                        .not();
            default -> throw ComplexParts.of(isComplex(left) ? left : right).createUnsupportedError();
        };
        return ComplexParts.isLiteral(left) && ComplexParts.isLiteral(right)
                ? ComplexParts.markLiteral(result)
                : result;
    }

    /** Applies {@code op} to the complex {@code matrix} and {@code number}, in the other order if {@code isReversed}. */
    public static Matrix combine(Op op, Matrix matrix, double number, boolean isReversed) {
        Matrix operand = MatrixCombinations.createScalarOperand(matrix, number);
        Matrix result = isReversed ? combine(op, operand, matrix) : combine(op, matrix, operand);
        return ComplexParts.isLiteral(matrix) ? ComplexParts.markLiteral(result) : result;
    }

    /** Extends {@code product}, which is linear in each real operand, to complex operands. */
    public static Matrix applyBilinear(Matrix left, Matrix right, BinaryOperator<Matrix> product) {
        if (!isComplex(left) && !isComplex(right)) {
            return product.apply(left, right);
        }
        DType type = ComplexParts.promote(List.of(left, right));
        ComplexParts a = ComplexParts.of(left, type);
        ComplexParts b = ComplexParts.of(right, type);
        Matrix realProduct = product.apply(a.real(), b.real());
        if (!isComplex(left) || !isComplex(right)) {
            return wrap(
                    realProduct,
                    isComplex(left) ? product.apply(a.imag(), b.real()) : product.apply(a.real(), b.imag()));
        }
        return wrap(
                realProduct.sub(product.apply(a.imag(), b.imag())),
                product.apply(a.real(), b.imag()).add(product.apply(a.imag(), b.real())));
    }

    /** The complex {@code base} to a real power. */
    public static Matrix power(Matrix base, double exponent) {
        if (exponent == 0.5) {
            return base.sqrt();
        }
        if (exponent != Math.rint(exponent) || Math.abs(exponent) > MAX_MULTIPLIED_EXPONENT) {
            return combine(Op.POW, base, exponent, false);
        }
        if (exponent == 0) {
            Matrix zeros = ComplexParts.createZerosLike(ComplexParts.of(base).real());
            return wrap(zeros.add(1), zeros);
        }
        if (exponent < 0) {
            return power(base, -exponent).rdiv(1);
        }
        if (exponent == 1) {
            return ComplexParts.createAlias(base);
        }
        Matrix square = (exponent < 4 ? base : power(base, Math.floor(exponent / 2))).square();
        return exponent % 2 == 0 ? square : square.mul(base);
    }

    private static Matrix power(Matrix base, Matrix exponent) {
        Matrix vanishes = base.eq(0).and(ComplexParts.of(exponent).real().gt(0));
        Matrix isOne = exponent.eq(0);
        Matrix general = exponent.mul(base.log()).exp();
        return where(vanishes.or(isOne), isOne.to(general.dtype()), general);
    }

    private static Matrix promote(Matrix operand, DType type) {
        return operand.dtype() == type ? operand : operand.to(type);
    }

    private static Matrix compare(ComplexParts left, ComplexParts right) {
        return left.real().eq(right.real()).and(left.imag().eq(right.imag()));
    }

    // Smith's algorithm divides by the larger part of the divisor, so that its square is never formed.
    private static Matrix divide(ComplexParts dividend, Matrix divisor, DType type) {
        Matrix a = dividend.real();
        Matrix b = dividend.imag();
        ComplexParts parts = ComplexParts.of(divisor, type);
        Matrix c = parts.real();
        if (!isComplex(divisor)) {
            Matrix zero = c.sign().mul(0);
            return wrap(a.add(b.mul(zero)).div(c), b.sub(a.mul(zero)).div(c));
        }
        Matrix d = parts.imag();
        Matrix isRealLarger = c.abs().ge(d.abs());
        Matrix larger = where(isRealLarger, c, d);
        Matrix smaller = where(isRealLarger, d, c);
        Matrix isZero = larger.eq(0);
        Matrix ratio = where(isZero, smaller, smaller.div(larger));
        // Halving huge operands keeps the sums finite. Halving all would round subnormal ones.
        double threshold = type == DType.C64 ? Float.MAX_VALUE / 2 : Double.MAX_VALUE / 2;
        Matrix scale = larger.abs()
                .maximum(a.abs())
                .maximum(b.abs())
                .gt(threshold)
                .to(c.dtype())
                .mul(-0.5)
                .add(1);
        Matrix denominator = where(
                isZero, larger.abs(), larger.mul(scale).add(smaller.mul(scale).mul(ratio)));
        Matrix first = where(isRealLarger, a, b).mul(scale);
        Matrix second = where(isRealLarger, b, a).mul(scale);
        Matrix imagNumerator = where(
                isRealLarger, second.sub(first.mul(ratio)), first.mul(ratio).sub(second));
        return wrap(first.add(second.mul(ratio)).div(denominator), imagNumerator.div(denominator));
    }
}

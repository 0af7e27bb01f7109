package dev.quadrille.matrix.complex;

import static dev.quadrille.matrix.complex.ComplexParts.mapParts;
import static dev.quadrille.matrix.complex.ComplexParts.wrap;
import static dev.quadrille.matrix.ops.MatrixCombinations.where;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Op;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.ElementwiseDispatch;
import dev.quadrille.matrix.ops.MatrixCombinations;

/**
 * The elementary functions of {@code z = x + iy}. Branch cuts are those of NumPy: on a cut, the sign of a zero part
 * selects the side. The inverse functions use the formulas of Kahan's "Branch Cuts for Complex Elementary Functions".
 */
public final class ComplexMath {
    /** Above this magnitude of x, tanh(z) is 1 or -1 to double precision, apart from a tiny imaginary part. */
    private static final double TANH_SATURATION = 20;

    private ComplexMath() {}

    /** Applies the unary {@code op} to the complex matrix {@code z}. */
    public static Matrix map(Op op, Matrix z) {
        ComplexParts parts = ComplexParts.of(z);
        Matrix x = parts.real();
        Matrix y = parts.imag();
        Matrix result = switch (op) {
            case NEG, ROUND, DETACH -> mapParts(z, part -> ElementwiseDispatch.map(op, part));
            case ABS -> x.hypot(y);
            case SIGN -> sign(z);
            case SQUARE -> wrap(x.square().sub(y.square()), x.mul(y).mul(2));
            case SQRT -> sqrt(x, y);
            case EXP -> exp(x, y);
            case EXPM1 -> expm1(x, y);
            case LOG -> wrap(computeLogAbs(x, y), y.atan2(x));
            case LOG1P -> log1p(x, y);
            case LOG2 -> mapParts(z.log(), part -> part.div(Math.log(2)));
            case LOG10 -> mapParts(z.log(), part -> part.div(Math.log(10)));
            case SINH -> wrap(scale(x.sinh(), y.cos()), scale(y.sin(), x.cosh()));
            case COSH -> wrap(x.cosh().mul(y.cos()), scale(y.sin(), x.sinh()));
            case TANH -> tanh(x, y);
            case SIN -> swapParts(swapParts(z).sinh());
            case COS -> wrap(y.neg(), x).cosh();
            case TAN -> swapParts(tanh(y, x));
            case ASIN, ACOS -> computeInverseSine(op, x, y);
            case ATAN -> swapParts(atanh(y, x));
            case ASINH -> swapParts(computeInverseSine(Op.ASIN, y, x));
            case ACOSH -> acosh(x, y);
            case ATANH -> atanh(x, y);
            case SIGMOID -> sigmoid(z);
            case IS_NAN -> x.isNaN().or(y.isNaN());
            case IS_FINITE -> x.isFinite().and(y.isFinite());
            default -> throw parts.createUnsupportedError();
        };
        return parts.isLiteral() ? ComplexParts.markLiteral(result) : result;
    }

    private static Matrix sign(Matrix z) {
        Matrix magnitude = z.abs();
        return z.div(where(magnitude.eq(0), createScalar(magnitude, 1), magnitude));
    }

    private static Matrix sqrt(Matrix x, Matrix y) {
        // Scaling by an even power of two keeps |x| + |z| from overflowing or losing precision as a subnormal number.
        Matrix size = x.abs().maximum(y.abs());
        Matrix factor =
                where(size.gt(1), createScalar(x, 0.5), createScalar(x, 0x1p30)).detach();
        Matrix scaledX = x.mul(factor.square());
        Matrix magnitude = scaledX.hypot(y.mul(factor.square()));
        Matrix larger = removeSign(scaledX).add(magnitude).mul(0.5).sqrt().div(factor);
        Matrix ratio = where(size.eq(0), y, y.div(larger.mul(2)));
        Matrix isLeftHalf = x.lt(0);
        Matrix isInfinite = y.abs().eq(Double.POSITIVE_INFINITY);
        return wrap(
                where(isInfinite, y.abs(), where(isLeftHalf, removeSign(ratio), larger)),
                where(isInfinite, y, where(isLeftHalf, copySign(larger, y), ratio)));
    }

    private static Matrix exp(Matrix x, Matrix y) {
        // The last factor of e is applied after the cosine or sine, where e^x alone would overflow.
        Matrix mayOverflow = x.gt(x.dtype() == DType.F32 ? 88 : 709);
        Matrix magnitude = where(mayOverflow, x.sub(1), x).exp();
        Matrix factor = where(mayOverflow, createScalar(x, Math.E), createScalar(x, 1));
        return wrap(
                magnitude.mul(y.cos()).mul(factor), scale(y.sin(), magnitude).mul(factor));
    }

    // e^x cos(y) - 1 = expm1(x) cos(y) - 2 sin^2(y / 2), which does not cancel near 0.
    private static Matrix expm1(Matrix x, Matrix y) {
        return wrap(x.expm1().mul(y.cos()).sub(y.mul(0.5).sin().square().mul(2)), scale(y.sin(), x.exp()));
    }

    private static Matrix computeLogAbs(Matrix x, Matrix y) {
        Matrix isRealLarger = x.abs().ge(y.abs());
        Matrix larger = where(isRealLarger, x, y);
        Matrix smaller = where(isRealLarger, y, x);
        Matrix isNearOne = larger.abs().gt(0.5).and(larger.abs().lt(2));
        Matrix nearOne =
                larger.sub(1).mul(larger.add(1)).add(smaller.square()).log1p().mul(0.5);
        Matrix factor = where(larger.abs().gt(1), createScalar(x, 0.5), createScalar(x, 1));
        return where(
                isNearOne, nearOne, x.mul(factor).hypot(y.mul(factor)).log().sub(factor.log()));
    }

    private static Matrix log1p(Matrix x, Matrix y) {
        Matrix shifted = x.add(1);
        Matrix nearZero = x.mul(x.add(2)).add(y.square()).log1p().mul(0.5);
        Matrix isNearZero = x.abs().maximum(y.abs()).lt(0.5);
        return wrap(where(isNearZero, nearZero, computeLogAbs(shifted, y)), y.atan2(shifted));
    }

    private static Matrix tanh(Matrix x, Matrix y) {
        Matrix tangent = y.tan();
        Matrix secantSquared = tangent.square().add(1);
        Matrix sinh = x.sinh();
        Matrix denominator = secantSquared.mul(sinh.square()).add(1);
        Matrix isSaturated = x.abs().gt(TANH_SATURATION);
        Matrix tail = tangent.div(secantSquared).mul(4).mul(x.abs().mul(-2).exp());
        return wrap(
                where(
                        isSaturated,
                        x.sign(),
                        secantSquared.mul(x.cosh()).mul(sinh).div(denominator)),
                where(isSaturated, tail, tangent.div(denominator)));
    }

    /** The inverse sine or cosine, from the square roots of {@code 1 - z} and {@code 1 + z}. */
    private static Matrix computeInverseSine(Op op, Matrix x, Matrix y) {
        ComplexParts minus = ComplexParts.of(sqrt(x.rsub(1), y.neg()));
        ComplexParts plus = ComplexParts.of(sqrt(x.add(1), y));
        Matrix imag =
                minus.real().mul(plus.imag()).sub(minus.imag().mul(plus.real())).asinh();
        return op == Op.ACOS
                ? wrap(minus.real().atan2(plus.real()).mul(2), imag.neg())
                : wrap(x.atan2(minus.real().mul(plus.real()).sub(minus.imag().mul(plus.imag()))), imag);
    }

    private static Matrix acosh(Matrix x, Matrix y) {
        ComplexParts minus = ComplexParts.of(sqrt(x.sub(1), y));
        ComplexParts plus = ComplexParts.of(sqrt(x.add(1), y));
        return wrap(
                minus.real().mul(plus.real()).add(minus.imag().mul(plus.imag())).asinh(),
                minus.imag().atan2(plus.real()).mul(2));
    }

    // Re atanh(z) = log1p(4|x| / ((1 - |x|)^2 + y^2)) / 4, with the sign of x.
    private static Matrix atanh(Matrix x, Matrix y) {
        Matrix positive = removeSign(x);
        Matrix distance = positive.rsub(1).hypot(y);
        Matrix real = where(
                distance.lt(0.5),
                positive.add(1).hypot(y).log().sub(distance.log()).mul(0.5),
                positive.div(distance).div(distance).mul(4).log1p().mul(0.25));
        Matrix cosine = positive.rsub(1).mul(positive.add(1)).sub(y.square());
        return wrap(copySign(real, x), y.atan2(cosine.mul(0.5)).mul(0.5));
    }

    private static Matrix sigmoid(Matrix z) {
        Matrix isLeftHalf = ComplexParts.of(z).real().lt(0);
        Matrix decay = where(isLeftHalf, z, z.neg()).exp();
        return where(isLeftHalf, decay, createScalar(decay, 1)).div(decay.add(1));
    }

    /** {@code value * factor}, which keeps a {@code value} of 0 where {@code factor} has overflowed. */
    private static Matrix scale(Matrix value, Matrix factor) {
        return value.mul(where(value.eq(0).and(factor.isFinite().not()), factor.sign(), factor));
    }

    /** {@code y + ix}, which is i times the conjugate. The result only borrows the parts of {@code z}. */
    private static Matrix swapParts(Matrix z) {
        ComplexParts parts = ComplexParts.of(z);
        return wrap(parts.imag(), parts.real());
    }

    /** The absolute value, with a derivative of 1 or -1 at a zero, according to its sign. */
    private static Matrix removeSign(Matrix value) {
        return copySign(value, value);
    }

    /** {@code value}, negated where {@code source} is negative or -0.0. */
    private static Matrix copySign(Matrix value, Matrix source) {
        return where(ElementwiseDispatch.map(Op.ORDERED_BITS, source).lt(0), value.neg(), value);
    }

    private static Matrix createScalar(Matrix peer, double value) {
        return MatrixCombinations.createScalarOperand(peer, value);
    }
}

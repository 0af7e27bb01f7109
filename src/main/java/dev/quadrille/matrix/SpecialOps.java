package dev.quadrille.matrix;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.getAxisNames;

import dev.quadrille.graph.Op;
import dev.quadrille.graph.SpecialVjp;
import dev.quadrille.matrix.ops.ComposedMath;
import dev.quadrille.matrix.ops.ElementwiseDispatch;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.matrix.tensor.TensorElementwise;

/** Special functions and other element-wise functions that NumPy and SciPy users expect. */
public sealed interface SpecialOps extends MatrixMetadata permits Matrix {
    /** The complementary error function {@code 1 - erf(x)}, accurate where it is tiny. */
    default Matrix erfc() {
        return ElementwiseDispatch.map(Op.ERFC, this);
    }

    /** The inverse of {@code erf}, for values from -1 to 1. */
    default Matrix erfinv() {
        return ElementwiseDispatch.map(Op.ERFINV, this);
    }

    /** The inverse of {@code erfc}, for values from 0 to 2; accurate for tiny ones. */
    default Matrix erfcinv() {
        return ElementwiseDispatch.map(Op.ERFCINV, this);
    }

    /** The natural logarithm of the absolute value of the gamma function. */
    default Matrix gammaln() {
        return ElementwiseDispatch.map(Op.GAMMALN, this);
    }

    /** The inverse hyperbolic sine. */
    default Matrix asinh() {
        return ElementwiseDispatch.map(Op.ASINH, this);
    }

    /** The inverse hyperbolic cosine, for values of at least 1. */
    default Matrix acosh() {
        return ElementwiseDispatch.map(Op.ACOSH, this);
    }

    /** The inverse hyperbolic tangent, for values from -1 to 1. */
    default Matrix atanh() {
        return ElementwiseDispatch.map(Op.ATANH, this);
    }

    /** The derivative of {@code gammaln}. */
    default Matrix digamma() {
        if (ndim() > 2 && !dtype().isComplex()) {
            return TensorElementwise.map((Matrix) this, Matrix::digamma);
        }
        return Matrix.of(SpecialVjp.computeDigamma(captureNode(this)), getAxisNames(this));
    }

    /** {@code log(1 + exp(x))}, without overflow. */
    default Matrix softplus() {
        return ElementwiseDispatch.combine(Op.LOG_ADD_EXP, this, 0.0);
    }

    /** {@code sqrt(x^2 + other^2)}, without overflow or underflow. */
    default Matrix hypot(Matrix other) {
        return ElementwiseDispatch.combine(Op.HYPOT, this, other);
    }

    /** {@code sqrt(x^2 + other^2)}, without overflow or underflow. */
    default Matrix hypot(double other) {
        return ElementwiseDispatch.combine(Op.HYPOT, this, other);
    }

    /** {@code log(exp(x) + exp(other))}, without overflow or underflow. */
    default Matrix logAddExp(Matrix other) {
        return ElementwiseDispatch.combine(Op.LOG_ADD_EXP, this, other);
    }

    /** {@code log(exp(x) + exp(other))}, without overflow or underflow. */
    default Matrix logAddExp(double other) {
        return ElementwiseDispatch.combine(Op.LOG_ADD_EXP, this, other);
    }

    /** True where an element is positive or negative infinity. */
    default Matrix isInf() {
        return ComposedMath.findInfinite((Matrix) this);
    }

    /**
     * Rounds to {@code decimals} decimal places, ties to even; a negative count rounds to tens, hundreds and so on.
     */
    default Matrix round(int decimals) {
        return ComposedMath.round((Matrix) this, decimals);
    }

    /** Rounds toward zero. */
    default Matrix trunc() {
        return ComposedMath.truncate((Matrix) this);
    }

    /** The real cube root. */
    default Matrix cbrt() {
        if (ndim() > 2 && !dtype().isComplex()) {
            return TensorElementwise.map((Matrix) this, Matrix::cbrt);
        }
        return ComposedMath.computeCubeRoot((Matrix) this);
    }

    /** {@code sin(pi x) / (pi x)}, which is 1 at 0. */
    default Matrix sinc() {
        return ComposedMath.computeSinc((Matrix) this);
    }

    /** Converts degrees to radians. */
    default Matrix deg2rad() {
        return ((Matrix) this).mul(Math.PI / 180);
    }

    /** Converts radians to degrees. */
    default Matrix rad2deg() {
        return ((Matrix) this).mul(180 / Math.PI);
    }

    /** Replaces each NaN with {@code value}. */
    default Matrix fillNaN(double value) {
        return ComposedMath.replaceNaN((Matrix) this, value);
    }

    /** Replaces each NaN with its element of {@code value}, which broadcasts. */
    default Matrix fillNaN(Matrix value) {
        return MatrixCombinations.where(((Matrix) this).isNaN(), value, (Matrix) this);
    }
}

package dev.quadrille.matrix.ops;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.getAxisNames;
import static dev.quadrille.matrix.MatrixInternals.getDevice;
import static dev.quadrille.matrix.complex.ComplexParts.isComplex;
import static dev.quadrille.matrix.complex.ComplexParts.mapParts;
import static dev.quadrille.matrix.ops.MatrixCombinations.where;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;

/** Element-wise functions that are composed from the operation table. */
public final class ComposedMath {
    /** The Taylor series of sin(z) / z is exact below this, and unlike the quotient has accurate derivatives there. */
    private static final double SINC_SERIES_LIMIT = 0.01;

    private ComposedMath() {}

    /** True where {@code x} is infinite. */
    public static Matrix findInfinite(Matrix x) {
        if (isComplex(x)) {
            return findInfinite(x.real()).or(findInfinite(x.imag()));
        }

        return x.isFinite().or(x.isNaN()).not();
    }

    /** {@code x} with {@code value} for each NaN. */
    public static Matrix replaceNaN(Matrix x, double value) {
        return x.dtype().isFloating() || isComplex(x) ? choose(x.isNaN(), value, x) : x.copy();
    }

    /** {@code x} rounded toward zero. */
    public static Matrix truncate(Matrix x) {
        return where(x.lt(0), x.ceil(), x.floor());
    }

    /** {@code x} rounded to {@code decimals} places, ties to even. */
    public static Matrix round(Matrix x, int decimals) {
        if (isComplex(x)) {
            return mapParts(x, part -> round(part, decimals));
        }

        DType type = x.dtype();
        if (decimals == 0 || (decimals > 0 && !type.isFloating())) {
            return x.round();
        }
        double scale = Math.pow(10, Math.abs((double) decimals));
        if (!type.isFloating()) {
            return roundInteger(x, scale);
        }
        Matrix wide = x.to(getDevice(x).supportsF64() ? DType.F64 : DType.F32);
        Matrix scaled = decimals > 0 ? wide.mul(scale) : wide.div(scale);
        Matrix rounded = decimals > 0
                ? scaled.round().div(scale)
                : ElementwiseDispatch.combine(Op.ZERO_SAFE_MUL, scaled.round(), scale);
        // A larger value has no digit at that place, and scaling it would only add rounding errors.
        return where(scaled.abs().lt(0x1p52), rounded, wide.detach()).to(type);
    }

    /** The real cube root of {@code x}. */
    public static Matrix computeCubeRoot(Matrix x) {
        Matrix values = Matrix.of(Statistics.toComputeType(captureNode(x)), getAxisNames(x));
        Matrix sign = choose(values.lt(0), -1, MatrixCombinations.createScalarOperand(values, 1.0));
        Matrix estimate = values.mul(sign).pow(1.0 / 3).mul(sign);
        // A Newton step removes the error of the rounded exponent.
        Matrix correction = values.div(estimate.square()).sub(estimate).div(3).detach();
        return estimate.add(replaceNaN(correction, -0.0)).to(Statistics.getResultType(x.dtype()));
    }

    /** The normalized sinc function of {@code x}. */
    public static Matrix computeSinc(Matrix x) {
        Matrix z = x.mul(Math.PI);
        Matrix square = z.square();
        Matrix series = square.mul(square.mul(square.div(-5040).add(1.0 / 120)).sub(1.0 / 6))
                .add(1);
        return where(
                z.abs().lt(SINC_SERIES_LIMIT),
                series,
                choose(findInfinite(z), 0, z.sin().div(z)));
    }

    /** {@code value} where {@code mask} is true, otherwise {@code others}. */
    public static Matrix choose(Matrix mask, double value, Matrix others) {
        return where(mask, MatrixCombinations.createScalarOperand(others, value), others);
    }

    private static Matrix roundInteger(Matrix x, double scale) {
        DType type = x.dtype();
        if (type == DType.BOOL || scale > type.toDouble(type.highestBits()) || scale > Long.MAX_VALUE) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    "round",
                    "multiples of " + scale + " do not fit " + type + "; convert with to(DType.F64)");
        }
        long unit = (long) scale;
        Matrix remainder = x.mod(unit);
        Matrix roundsUp = remainder
                .gt(unit / 2)
                .or(remainder.eq(unit / 2).and(x.floorDiv(unit).mod(2).eq(1)));
        Matrix rounded = where(roundsUp, x.add(remainder.rsub(unit)), x.sub(remainder));
        Operation.Guard error =
                new Operation.Guard(ErrorCode.BAD_ARGUMENT, "round", "a rounded value does not fit " + type);
        Node overflows = captureNode(roundsUp.ne(rounded.gt(x)));
        return Matrix.of(Elementwise.guard(captureNode(rounded), overflows, error), getAxisNames(x));
    }
}

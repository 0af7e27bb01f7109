package dev.quadrille.device.cpu.math;

import static dev.quadrille.device.cpu.math.FloatBits.flipSign;
import static dev.quadrille.device.cpu.math.FloatBits.toBits;
import static dev.quadrille.device.cpu.math.Horner.multiplyAdd;

import dev.quadrille.graph.Primitive;
import dev.quadrille.graph.Term;

/** The inverse trigonometric functions, each as a multiple of {@code pi / 2} plus an odd polynomial. */
final class InverseTrigonometry {
    private InverseTrigonometry() {}

    /** For {@code x >= 1/2}, {@code asin(x) = pi / 2 - 2 asin(sqrt((1 - x) / 2))}. */
    static Term asin(Term x) {
        Term absX = x.abs();
        Term isBelowHalf = absX.lt(0.5);
        Term square = computeReducedSquare(absX, isBelowHalf);
        Term linearTerm = isBelowHalf.select(absX, sqrt(square).mul(-2));
        return flipSign(
                evaluateAngle(
                        isBelowHalf.select(x.constant(0), createHalfPi(x)), linearTerm, MinimaxPolynomial.ASIN, square),
                toBits(x));
    }

    /** {@code pi / 2 - asin(x)}, with the multiples of pi cancelled analytically. */
    static Term acos(Term x) {
        Term absX = x.abs();
        Term isBelowHalf = absX.lt(0.5);
        Term square = computeReducedSquare(absX, isBelowHalf);
        Term linearTerm = isBelowHalf.select(x.neg(), flipSign(sqrt(square).mul(2), toBits(x)));
        return evaluateAngle(
                isBelowHalf.select(createHalfPi(x), selectPiIfNegative(x)), linearTerm, MinimaxPolynomial.ASIN, square);
    }

    /** For {@code x > 1}, {@code atan(x) = pi / 2 - atan(1 / x)}. */
    static Term atan(Term x) {
        Term absX = x.abs();
        Term isInverted = absX.gt(1);
        Term linearTerm = isInverted.select(x.constant(-1).div(absX), absX);
        return flipSign(
                evaluateAngle(
                        isInverted.select(createHalfPi(x), x.constant(0)),
                        linearTerm,
                        MinimaxPolynomial.ATAN,
                        linearTerm.mul(linearTerm)),
                toBits(x));
    }

    static Term atan2(Term y, Term x) {
        Term absY = y.abs();
        Term absX = x.abs();
        Term isInverted = absX.lt(absY);
        Term quotient = isInverted.select(absX.neg(), absY).div(isInverted.select(absY, absX));
        // Avoids the NaN of 0 / 0 and of infinity / infinity.
        Term ratio = absX.eq(absY).select(absX.eq(0).select(absX, x.constant(1)), quotient);
        Term base = isInverted.select(createHalfPi(x), selectPiIfNegative(x));
        return flipSign(
                evaluateAngle(base, flipSign(ratio, toBits(x)), MinimaxPolynomial.ATAN, ratio.mul(ratio)), toBits(y));
    }

    /**
     * {@code base + linearTerm * (1 + square * P(square))}, where {@code base} is a rounded multiple of {@code pi / 2}.
     */
    private static Term evaluateAngle(Term base, Term linearTerm, MinimaxPolynomial polynomial, Term square) {
        DoubleWord head = DoubleWord.ofSum(base, linearTerm);
        double relativeBaseError = ExtendedConstant.HALF_PI.getLow(base) / ExtendedConstant.HALF_PI.getHigh(base);
        Term headError = multiplyAdd(base, relativeBaseError, head.low());
        return head.high().add(linearTerm.mul(square).fma(Horner.evaluate(polynomial, square), headError));
    }

    private static Term computeReducedSquare(Term absX, Term isBelowHalf) {
        return isBelowHalf.select(absX.mul(absX), multiplyAdd(absX, absX.constant(-0.5), 0.5));
    }

    private static Term sqrt(Term square) {
        return square.apply(Primitive.SQRT);
    }

    private static Term createHalfPi(Term prototype) {
        return prototype.constant(ExtendedConstant.HALF_PI.getHigh(prototype));
    }

    /** Tests the sign bit, so -0.0 counts as negative. */
    private static Term selectPiIfNegative(Term x) {
        return createHalfPi(x).sub(flipSign(createHalfPi(x), toBits(x)));
    }
}

package dev.quadrille.device.cpu.math;

import static dev.quadrille.device.cpu.math.FloatBits.getExponentBias;
import static dev.quadrille.device.cpu.math.FloatBits.selectByType;
import static dev.quadrille.device.cpu.math.Horner.multiplyAdd;

import dev.quadrille.graph.Term;

/** {@code exp} and {@code expm1}, computed as {@code 2^quotient * exp(remainder)}. */
final class Exponentials {
    private Exponentials() {}

    static Term exp(Term x) {
        ExpRangeReduction reduced = ExpRangeReduction.of(x, 2 * getExponentBias(x));
        return scaleInTwoSteps(x, reduced, computeRemainderExp(reduced));
    }

    /** {@code exp(x + low)} for a small correction {@code low}. A result that the type can represent is exact. */
    static Term exp(Term x, Term low) {
        ExpRangeReduction reduced = ExpRangeReduction.of(x, 2 * getExponentBias(x));
        Term remainderLow = reduced.addLow(low);
        Term remainder = reduced.high().add(remainderLow);
        DoubleWord head = DoubleWord.ofSum(x.constant(1), reduced.high());
        Term tail = remainder
                .mul(remainder)
                .fma(Horner.evaluate(MinimaxPolynomial.EXP, remainder), remainderLow.add(head.low()));
        return scaleInTwoSteps(x, reduced, head.high().add(tail));
    }

    /** {@code factor * exp(x) + 1} for a factor of 1 or -1, where {@code exp(x)} is a normal number. */
    static Term computeOnePlusExp(Term x, int factor) {
        // The largest biased exponent plus 1 is shifted into the sign bit.
        int signOffset = factor < 0 ? 2 * (getExponentBias(x) + 1) : 0;
        ExpRangeReduction reduced = ExpRangeReduction.of(x, getExponentBias(x) + signOffset);
        return multiplyAdd(computeRemainderExp(reduced), reduced.computeScale(), 1);
    }

    static Approximation expm1(Term x) {
        ExpRangeReduction reduced = ExpRangeReduction.of(x, getExponentBias(x));
        Term remainder = reduced.computeRemainder();
        Term scale = reduced.computeScale();
        Term tail =
                remainder.mul(remainder).fma(Horner.evaluate(MinimaxPolynomial.EXPM1, remainder), reduced.computeLow());
        Term value = scale.fma(tail, scale.fma(reduced.high(), scale.sub(1)));
        Term saturated = x.lt(selectByType(x, -18, -38)).select(x.constant(-1), value);
        return new Approximation(FloatBits.preserveSignedZero(x, saturated), x.gt(getNormalLimit(x)));
    }

    /** Up to this {@code |x|}, {@code exp(x) / 2} and {@code exp(-x) / 2} have a normal {@link ExpRangeReduction#computeScale}. */
    static double getNormalLimit(Term x) {
        return selectByType(x, 86, 707);
    }

    private static Term computeRemainderExp(ExpRangeReduction reduced) {
        Term remainder = reduced.computeRemainder();
        return multiplyAdd(multiplyAdd(Horner.evaluate(MinimaxPolynomial.EXP, remainder), remainder, 1), remainder, 1);
    }

    // The reduction has twice the exponent bias, so each half of its quotient gives a normal scale factor. The second
    // multiplication then underflows to a subnormal or overflows correctly.
    private static Term scaleInTwoSteps(Term x, ExpRangeReduction reduced, Term significand) {
        Term firstExponent = reduced.biasedQuotient().shiftRight(1);
        Term secondExponent = reduced.biasedQuotient().sub(firstExponent);
        Term value = significand
                .mul(FloatBits.createPowerOfTwo(firstExponent, x))
                .mul(FloatBits.createPowerOfTwo(secondExponent, x));
        Term flushed = x.lt(selectByType(x, -104, -746)).select(x.constant(0), value);
        return x.gt(selectByType(x, 89, 710)).select(x.constant(Double.POSITIVE_INFINITY), flushed);
    }
}

package dev.quadrille.device.cpu.math;

import static dev.quadrille.device.cpu.math.Horner.multiplyAdd;

import dev.quadrille.graph.Term;

/**
 * The range reduction of the exponentials: {@code x = quotient * ln(2) + remainder}, with {@code |remainder| <= ln(2) /
 * 2}.
 *
 * @param biasedQuotient an integer with {@code quotient + bias} in its low bits
 * @param high the high part of the remainder, which is exact
 */
record ExpRangeReduction(Term biasedQuotient, Term quotient, Term high) {
    static ExpRangeReduction of(Term x, int bias) {
        double shift = FloatBits.getRoundingShift(x) + bias;
        Term shifted = multiplyAdd(x, x.constant(ExtendedConstant.LOG2_E.getHigh(x)), shift);
        Term quotient = shifted.sub(shift);
        return new ExpRangeReduction(
                FloatBits.toBits(shifted), quotient, multiplyAdd(quotient, -ExtendedConstant.LN_2.getHigh(x), x));
    }

    /** Returns the low part of the remainder. */
    Term computeLow() {
        return quotient.mul(-ExtendedConstant.LN_2.getLow(quotient));
    }

    /** {@code addend} plus {@link #computeLow}, rounded once. */
    Term addLow(Term addend) {
        return multiplyAdd(quotient, -ExtendedConstant.LN_2.getLow(quotient), addend);
    }

    Term computeRemainder() {
        return addLow(high);
    }

    /** Returns the power of two whose biased exponent is {@code quotient + bias}. It must be a normal number. */
    Term computeScale() {
        return FloatBits.createPowerOfTwo(biasedQuotient, quotient);
    }
}

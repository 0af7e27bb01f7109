package dev.quadrille.device.cpu.math;

import dev.quadrille.graph.Term;

/**
 * The range reduction of the logarithms: a positive, finite {@code x = 2^exponent * significand}, with the significand
 * between {@code sqrt(1/2)} and {@code sqrt(2)}.
 */
record LogRangeReduction(Term exponent, Term significand) {
    static LogRangeReduction of(Term x) {
        int subnormalShift = FloatBits.getFractionBits(x);
        Term isSubnormal = x.lt(Math.scalb(1.0, 1 - FloatBits.getExponentBias(x)));
        Term normal = isSubnormal.select(x.mul(Math.scalb(1.0, subnormalShift)), x);
        return decompose(
                normal,
                isSubnormal.select(
                        x.constant(getExponentOffset(x) + subnormalShift), x.constant(getExponentOffset(x))));
    }

    /** A shorter formula than {@link #of}, for an {@code x} that is never subnormal. */
    static LogRangeReduction ofNormal(Term x) {
        return decompose(x, x.constant(getExponentOffset(x)));
    }

    private static double getExponentOffset(Term x) {
        return FloatBits.getRoundingShift(x) + FloatBits.getExponentBias(x);
    }

    private static LogRangeReduction decompose(Term x, Term exponentOffset) {
        int fractionBits = FloatBits.getFractionBits(x);
        long minSignificandBits = x.type().bitsOf(Math.sqrt(0.5));
        Term bits = FloatBits.toBits(x);
        // The offset carries into the exponent field exactly when the significand reaches sqrt(2).
        Term offset = bits.add(bits.constant(x.type().bitsOf(1.0) - minSignificandBits));
        Term significand = offset.and(bits.constant((1L << fractionBits) - 1)).add(bits.constant(minSignificandBits));
        Term shifted =
                offset.shiftRight(fractionBits).add(bits.constant(x.type().bitsOf(FloatBits.getRoundingShift(x))));
        return new LogRangeReduction(
                shifted.reinterpret(x.type()).sub(exponentOffset), significand.reinterpret(x.type()));
    }
}

package dev.quadrille.device.cpu.math;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Term;

/** Conversions between {@code F16} and {@code F32} in integer operations, for processors without F16C. */
public final class HalfPrecision {
    private static final int FRACTION_SHIFT = 13;
    private static final int BIAS_DIFFERENCE = 127 - 15;
    private static final long HALF_INFINITY = 0x7c00;
    private static final long HALF_NAN = 0x7e00;
    private static final long HALF_SIGN = 0x8000;

    /** Magnitudes at or above this round to infinity. */
    private static final double OVERFLOW_THRESHOLD = 65520;

    private HalfPrecision() {}

    public static Term widen(Term half) {
        Term bits = half.reinterpret(DType.U16).convert(DType.U32);
        Term magnitude = bits.and(bits.constant(HALF_SIGN - 1));
        Term shifted = magnitude.shiftLeft(FRACTION_SHIFT);
        // Scaling corrects the exponent's bias, and normalizes a subnormal.
        Term finite = shifted.reinterpret(DType.F32).mul(Math.scalb(1.0, BIAS_DIFFERENCE));
        Term nonFinite = shifted.or(bits.constant(DType.F32.highestBits())).reinterpret(DType.F32);
        return FloatBits.flipSign(magnitude.lt(HALF_INFINITY).select(finite, nonFinite), bits.shiftLeft(Short.SIZE));
    }

    /** Rounds to nearest, ties to even. */
    public static Term narrow(Term value) {
        Term absValue = value.abs();
        Term bits = FloatBits.toBits(absValue);
        Term lowestKeptBit = bits.shiftRight(FRACTION_SHIFT).and(bits.constant(1));
        Term normal = bits.add(lowestKeptBit)
                .add(bits.constant((1L << (FRACTION_SHIFT - 1)) - 1 - ((long) BIAS_DIFFERENCE << 23)))
                .shiftRight(FRACTION_SHIFT);
        // One ulp of 0.5 in F32 is the spacing of F16's subnormals, so the addition rounds to it.
        Term subnormal = FloatBits.toBits(absValue.add(0.5)).sub(bits.constant(DType.F32.bitsOf(0.5)));
        Term nonFinite = absValue.isNaN().select(bits.constant(HALF_NAN), bits.constant(HALF_INFINITY));
        Term magnitude =
                absValue.lt(OVERFLOW_THRESHOLD).select(absValue.lt(0x1p-14).select(subnormal, normal), nonFinite);
        Term sign = FloatBits.toBits(value).shiftRight(Short.SIZE).and(bits.constant(HALF_SIGN));
        return magnitude.or(sign).convert(DType.U16).reinterpret(DType.F16);
    }
}

package dev.quadrille.device.cpu.math;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Primitive;
import dev.quadrille.graph.Term;

/** Exact remainders and integer quotients from floating-point division, which has a vector instruction. */
final class VectorDivision {
    private VectorDivision() {}

    /** The rounded quotient is exact or too large by 1, and in both cases the FMA computes the remainder exactly. */
    static Approximation fmod(Term dividend, Term divisor) {
        Term absDividend = dividend.abs();
        Term absDivisor = divisor.abs();
        Term quotient = absDividend.div(absDivisor).apply(Primitive.FLOOR);
        Term remainder = quotient.neg().fma(absDivisor, absDividend);
        Term corrected = remainder.lt(0).select(remainder.add(absDivisor), remainder);
        return new Approximation(
                FloatBits.flipSign(corrected, FloatBits.toBits(dividend)),
                quotient.ge(Math.scalb(1.0, FloatBits.getFractionBits(dividend)))
                        .or(absDivisor.eq(Double.POSITIVE_INFINITY)));
    }

    /** Truncating the rounded quotient is exact when the floating type holds both operands exactly. */
    static Approximation computeQuotient(Term dividend, Term divisor) {
        DType type = dividend.type();
        DType floatingType = type.bytes() <= Short.BYTES ? DType.F32 : DType.F64;
        Term numerator = dividend.convert(floatingType);
        Term denominator = divisor.convert(floatingType);
        Term value = numerator.div(denominator).convert(type);
        return type.bytes() < Long.BYTES
                ? Approximation.withoutFallback(value)
                : new Approximation(
                        value, numerator.abs().ge(0x1p53).or(denominator.abs().ge(0x1p53)));
    }
}

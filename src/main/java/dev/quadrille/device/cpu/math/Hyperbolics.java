package dev.quadrille.device.cpu.math;

import dev.quadrille.graph.Term;

/** {@code sinh}, {@code cosh} and {@code tanh}. */
final class Hyperbolics {
    /** Below this, {@code 1 - 2 / (exp(2 x) + 1)} suffers cancellation, so {@link MinimaxPolynomial#TANH} is used. */
    private static final double TANH_POLYNOMIAL_LIMIT = 0.625;

    private Hyperbolics() {}

    /** {@code sinh(a + b) = sinh(a) cosh(b) + cosh(a) sinh(b)}. */
    static Approximation sinh(Term x) {
        AdditionTerms terms = AdditionTerms.of(x);
        Term head = terms.coshA.fma(terms.remainder, terms.sinhA);
        Term tail = terms.coshA.fma(terms.sinhTail, terms.sinhA.mul(terms.coshTail));
        return new Approximation(FloatBits.preserveSignedZero(x, head.add(tail)), isNearOverflow(x.abs()));
    }

    /** {@code cosh(a + b) = cosh(a) cosh(b) + sinh(a) sinh(b)}. */
    static Approximation cosh(Term x) {
        Term absX = x.abs();
        AdditionTerms terms = AdditionTerms.of(absX);
        // The two exponentials of cosh(a) are added separately, because their sum may be inexact.
        Term even = terms.coshA.fma(terms.coshTail, terms.halfInverseExp);
        Term tail = terms.sinhA.fma(terms.remainder.add(terms.sinhTail), even);
        return new Approximation(terms.halfExp.add(tail), isNearOverflow(absX));
    }

    static Term tanh(Term x) {
        Term absX = x.abs();
        Term square = x.mul(x);
        Term nearZeroValue = absX.mul(square).fma(Horner.evaluate(MinimaxPolynomial.TANH, square), absX);
        Term tailValue = x.constant(-2)
                .div(Exponentials.computeOnePlusExp(absX.add(absX), 1))
                .add(1);
        Term saturated = absX.gt(FloatBits.selectByType(x, 10, 20)).select(x.constant(1), tailValue);
        return FloatBits.flipSign(absX.lt(TANH_POLYNOMIAL_LIMIT).select(nearZeroValue, saturated), FloatBits.toBits(x));
    }

    private static Term isNearOverflow(Term absX) {
        return absX.gt(Exponentials.getNormalLimit(absX));
    }

    /**
     * The terms of the addition formulas for {@code x = a + b}, where {@code a} is a multiple of {@code ln(2)},
     * {@code sinh(b) = remainder + sinhTail} and {@code cosh(b) = 1 + coshTail}.
     *
     * @param halfExp {@code exp(a) / 2}
     * @param halfInverseExp {@code exp(-a) / 2}
     */
    private record AdditionTerms(
            Term halfExp, Term halfInverseExp, Term sinhA, Term coshA, Term remainder, Term sinhTail, Term coshTail) {
        static AdditionTerms of(Term x) {
            int halfScaleBias = FloatBits.getExponentBias(x) - 1;
            ExpRangeReduction reduced = ExpRangeReduction.of(x, halfScaleBias);
            Term halfExp = reduced.computeScale();
            Term negatedExponent =
                    reduced.biasedQuotient().constant(2L * halfScaleBias).sub(reduced.biasedQuotient());
            Term halfInverseExp = FloatBits.createPowerOfTwo(negatedExponent, x);
            Term remainder = reduced.computeRemainder();
            Term square = remainder.mul(remainder);
            return new AdditionTerms(
                    halfExp,
                    halfInverseExp,
                    halfExp.sub(halfInverseExp),
                    halfExp.add(halfInverseExp),
                    reduced.high(),
                    remainder.mul(square).fma(Horner.evaluate(MinimaxPolynomial.SINH, square), reduced.computeLow()),
                    square.mul(Horner.evaluate(MinimaxPolynomial.COSH, square)));
        }
    }
}

package dev.quadrille.device.cpu.math;

import static dev.quadrille.device.cpu.math.Horner.multiplyAdd;

import dev.quadrille.graph.Term;

/** The logarithms, from {@code log(m) = 2 atanh((m - 1) / (m + 1))} of the significand {@code m}. */
final class Logarithms {
    private Logarithms() {}

    static Term log(Term x) {
        LogRangeReduction reduced = LogRangeReduction.of(x);
        return applySpecialCases(
                x, computeNaturalLog(reduced, reduced.exponent().mul(ExtendedConstant.LN_2.getLow(x))));
    }

    static Term log1p(Term x) {
        Term sum = x.add(1);
        LogRangeReduction reduced = LogRangeReduction.ofNormal(sum);
        Term sumError = x.sub(sum.sub(1)).div(sum);
        Term value =
                computeNaturalLog(reduced, multiplyAdd(reduced.exponent(), ExtendedConstant.LN_2.getLow(x), sumError));
        return FloatBits.preserveSignedZero(x, applySpecialCases(sum, value));
    }

    static Term log2(Term x) {
        LogRangeReduction reduced = LogRangeReduction.of(x);
        AtanhSeries series = AtanhSeries.of(reduced);
        Term fraction = series.multiply(ExtendedConstant.LOG2_E, series.head.mul(ExtendedConstant.LOG2_E.getLow(x)));
        return applySpecialCases(x, reduced.exponent().add(fraction));
    }

    static Term log10(Term x) {
        LogRangeReduction reduced = LogRangeReduction.of(x);
        AtanhSeries series = AtanhSeries.of(reduced);
        Term low = multiplyAdd(
                series.head,
                ExtendedConstant.LOG10_E.getLow(x),
                reduced.exponent().mul(ExtendedConstant.LOG10_2.getLow(x)));
        Term fraction = series.multiply(ExtendedConstant.LOG10_E, low);
        return applySpecialCases(x, multiplyAdd(reduced.exponent(), ExtendedConstant.LOG10_2.getHigh(x), fraction));
    }

    private static Term computeNaturalLog(LogRangeReduction reduced, Term low) {
        AtanhSeries series = AtanhSeries.of(reduced);
        Term fraction = series.head.add(series.ratio.fma(series.factor, low));
        return multiplyAdd(reduced.exponent(), ExtendedConstant.LN_2.getHigh(low), fraction);
    }

    private static Term applySpecialCases(Term x, Term value) {
        Term notPositive = x.eq(0).select(x.constant(Double.NEGATIVE_INFINITY), x.constant(Double.NaN));
        return x.eq(Double.POSITIVE_INFINITY).select(x, x.gt(0).select(value, notPositive));
    }

    /**
     * {@code log(m) = head + ratio * factor}. {@code head = m - 1} is exact, and the product is at most a fifth of it.
     */
    private record AtanhSeries(Term head, Term ratio, Term factor) {
        static AtanhSeries of(LogRangeReduction reduced) {
            Term head = reduced.significand().sub(1);
            Term ratio = head.div(head.constant(-1).sub(reduced.significand()));
            Term square = ratio.mul(ratio);
            return new AtanhSeries(head, ratio, square.fma(Horner.evaluate(MinimaxPolynomial.LOG, square), head));
        }

        /** {@code log(m)} times the high part of {@code scale}, plus {@code low}. */
        Term multiply(ExtendedConstant scale, Term low) {
            return multiplyAdd(head, scale.getHigh(head), multiplyAdd(ratio.mul(factor), scale.getHigh(head), low));
        }
    }
}

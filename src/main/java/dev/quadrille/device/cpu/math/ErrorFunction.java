package dev.quadrille.device.cpu.math;

import dev.quadrille.graph.Term;

/** {@code erf}: an odd polynomial for {@code |x| < 1}, and otherwise {@code 1 - exp(P(|x| - 1))}. */
final class ErrorFunction {
    /**
     * Above these thresholds the result rounds to 1, and {@link MinimaxPolynomial#LOG_ERFC} is outside its fitted interval.
     */
    private static final double FLOAT_SATURATION = 4;

    private static final double DOUBLE_SATURATION = 6;

    private ErrorFunction() {}

    static Term erf(Term x) {
        Term absX = x.abs();
        Term nearZeroValue = absX.fma(Horner.evaluate(MinimaxPolynomial.ERF, x.mul(x)), absX);
        Term tailValue = Exponentials.computeOnePlusExp(Horner.evaluate(MinimaxPolynomial.LOG_ERFC, absX.sub(1)), -1);
        Term saturated = absX.gt(FloatBits.selectByType(x, FLOAT_SATURATION, DOUBLE_SATURATION))
                .select(x.constant(1), tailValue);
        return FloatBits.flipSign(absX.lt(1).select(nearZeroValue, saturated), FloatBits.toBits(x));
    }
}

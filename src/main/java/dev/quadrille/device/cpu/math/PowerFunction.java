package dev.quadrille.device.cpu.math;

import static dev.quadrille.device.cpu.math.FloatBits.toBits;
import static dev.quadrille.device.cpu.math.Horner.multiplyAdd;

import dev.quadrille.graph.Term;

/**
 * {@code pow(x, y) = exp(y log(x))}. The exponential multiplies the logarithm's relative error by up to 745, so the
 * logarithm is computed as a {@link DoubleWord}.
 */
final class PowerFunction {
    private PowerFunction() {}

    static Approximation pow(Term x, Term y) {
        Term absX = x.abs();
        DoubleWord log = log(LogRangeReduction.of(absX));
        // The subtraction gives log(0) = -infinity and log(NaN) = NaN.
        DoubleWord exponent =
                DoubleWord.ofProduct(y, absX.gt(0).select(log.high(), absX.sub(Double.POSITIVE_INFINITY)));
        Term magnitude = Exponentials.exp(exponent.high(), y.fma(log.low(), exponent.low()));

        double shift = FloatBits.getRoundingShift(y);
        Term shifted = y.add(shift);
        Term signIfOdd = toBits(shifted).shiftLeft(FloatBits.getBitWidth(y) - 1).and(toBits(x));
        Term integerExponentValue = toBits(magnitude).xor(signIfOdd).reinterpret(x.type());
        Term fractionalExponentValue = x.lt(0).select(x.constant(Double.NaN), magnitude);
        Term value = shifted.sub(shift).eq(y).select(integerExponentValue, fractionalExponentValue);
        return new Approximation(
                y.eq(0).or(x.eq(1)).select(x.constant(1), value),
                absX.eq(Double.POSITIVE_INFINITY).or(y.abs().ge(shift / 3)));
    }

    private static DoubleWord log(LogRangeReduction reduced) {
        DoubleWord fraction = computeSignificandLog(reduced.significand());
        DoubleWord exponentTerm = DoubleWord.ofProduct(
                reduced.exponent(), fraction.high().constant(ExtendedConstant.LN_2.getHigh(fraction.high())));
        DoubleWord sum = DoubleWord.ofSum(exponentTerm.high(), fraction.high());
        Term low = multiplyAdd(reduced.exponent(), ExtendedConstant.LN_2.getLow(sum.high()), exponentTerm.low());
        return new DoubleWord(sum.high(), sum.low().add(low).add(fraction.low()));
    }

    /** {@code log(m) = s + s^3 (1/12 + s^2 P(s^2))}, where {@code s = 2 (m - 1) / (m + 1)}. */
    private static DoubleWord computeSignificandLog(Term significand) {
        Term significandMinusOne = significand.sub(1);
        Term inverse = significandMinusOne.constant(2).div(significand.add(1));
        Term ratio = significandMinusOne.mul(inverse);
        Term ratioError = ratio.fma(significandMinusOne.mul(-0.5), significandMinusOne.sub(ratio))
                .mul(inverse);

        DoubleWord square = DoubleWord.ofProduct(ratio, ratio);
        DoubleWord cube = DoubleWord.ofProduct(ratio, square.high());
        Term polynomial = Horner.evaluate(MinimaxPolynomial.PRECISE_LOG, square.high());
        DoubleWord factor = DoubleWord.ofMultiplyAdd(
                square.high(), polynomial, ratio.constant(ExtendedConstant.TWELFTH.getHigh(ratio)));
        DoubleWord sum = DoubleWord.ofMultiplyAdd(cube.high(), factor.high(), ratio);

        // The derivative of the series is 1 / (1 - s^2 / 4).
        Term derivative = multiplyAdd(multiplyAdd(square.high(), ratio.constant(1.0 / 16), 0.25), square.high(), 1);
        Term low = ratioError.fma(derivative, sum.low());
        low = ratio.fma(square.low(), cube.low()).fma(factor.high(), low);
        return new DoubleWord(
                sum.high(), cube.high().fma(factor.low().add(ExtendedConstant.TWELFTH.getLow(ratio)), low));
    }
}

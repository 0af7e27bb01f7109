package dev.quadrille.device.cpu.math;

import dev.quadrille.graph.Primitive;
import dev.quadrille.graph.Term;

/**
 * Powers with a small integer or half-integer exponent, as multiplications of a value and its rounding error. The
 * result is within 0.6 ulp, and has the special cases of C's {@code pow}.
 */
public final class ConstantPower {
    private ConstantPower() {}

    /** Returns {@code x^exponent}, for an {@code exponent} that satisfies {@link Op#isSmallPower}. */
    public static Term pow(Term x, double exponent) {
        boolean isInteger = exponent == Math.rint(exponent);
        DoubleWord base;
        if (isInteger) {
            base = exponent > 0 ? new DoubleWord(x, x.constant(0)) : computeReciprocal(x);
        } else {
            // C's pow treats -0.0 and -infinity as positive here.
            Term radicand = x.eq(Double.NEGATIVE_INFINITY).select(x.constant(Double.POSITIVE_INFINITY), x.add(0));
            base = exponent > 0 ? computeSqrt(radicand) : computeReciprocalSqrt(radicand);
        }
        int factorCount = (int) Math.abs(isInteger ? exponent : 2 * exponent);
        DoubleWord power = base;
        for (int bit = Integer.highestOneBit(factorCount) >> 1; bit > 0; bit >>= 1) {
            power = multiply(power, power);
            power = (factorCount & bit) == 0 ? power : multiply(power, base);
        }
        // The low part of a zero, an infinity or a NaN is invalid, so it is not added.
        return power.low().abs().lt(power.high().abs()).select(power.high().add(power.low()), power.high());
    }

    private static DoubleWord multiply(DoubleWord first, DoubleWord second) {
        DoubleWord product = DoubleWord.ofProduct(first.high(), second.high());
        Term low = product.low();
        // The low part of an exact operand is the literal 0.
        low = first.low() instanceof Term.Literal ? low : first.low().fma(second.high(), low);
        low = second.low() instanceof Term.Literal ? low : second.low().fma(first.high(), low);
        return new DoubleWord(product.high(), low);
    }

    private static DoubleWord computeReciprocal(Term x) {
        Term high = x.constant(1).div(x);
        return new DoubleWord(high, Horner.multiplyAdd(x.neg(), high, 1).mul(high));
    }

    private static DoubleWord computeSqrt(Term x) {
        Term high = x.apply(Primitive.SQRT);
        return new DoubleWord(high, high.neg().fma(high, x).div(high.add(high)));
    }

    /** The low part is one Newton step, {@code high (1 - x high^2) / 2}. */
    private static DoubleWord computeReciprocalSqrt(Term x) {
        Term high = x.constant(1).div(x.apply(Primitive.SQRT));
        DoubleWord root = DoubleWord.ofProduct(x, high);
        Term residual =
                root.low().neg().fma(high, Horner.multiplyAdd(root.high().neg(), high, 1));
        return new DoubleWord(high, residual.mul(high.mul(0.5)));
    }
}

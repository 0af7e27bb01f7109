package dev.quadrille.graph;

import static dev.quadrille.graph.FloatFormat.getExponentBias;
import static dev.quadrille.graph.FloatFormat.getFractionBits;

/**
 * Lowers the element-wise operations from which means, variances and norms are composed, for {@code F32} and
 * {@code F64}. Every scale is a power of two, so scaling is exact unless the unscaled result overflows or underflows.
 */
final class MomentLowering {
    private static final int MAX_SCALED_SUM_ULPS = 2048;

    private MomentLowering() {}

    /**
     * An integer with the same order as {@code abs(value)}, with NaN last. An integer maximum is cheaper than a
     * floating one.
     */
    static Term toMagnitudeBits(Term value) {
        return value.abs().reinterpret(getBitsType(value.type()));
    }

    /** Scales {@code value} down so that a sum of such values cannot overflow. */
    static Term scaleSummand(Term value) {
        return value.mul(getSummandScale(value.type()));
    }

    /**
     * {@code sum / count}, or the same from {@code scaledSum} if {@code sum} overflowed. Rounding the sum and then the
     * quotient can change the mean of equal values, so {@code magnitude} is returned if {@code magnitude * count}
     * equals the sum.
     */
    static Term computeMean(Term sum, Term scaledSum, Term magnitude, Term count) {
        DType type = sum.type();
        double scale = getSummandScale(type);
        Term inRange = sum.isFinite();
        Term total = inRange.select(sum, scaledSum);
        Term expected = inRange.select(magnitude, magnitude.mul(scale)).mul(count);
        // A count above 2^precision has itself been rounded.
        Term countUlps = count.gt(Math.scalb(2.0, getFractionBits(type))).select(sum.constant(2), sum.constant(0));
        // In F64, scaledSum is uncompensated.
        Term ulps = type == DType.F64
                ? inRange.select(countUlps, count.mul(0.5).min(sum.constant(MAX_SCALED_SUM_ULPS)))
                : countUlps;
        Term tolerance = total.abs().mul(ulps.mul(Math.scalb(1.0, -getFractionBits(type))));
        Term matches =
                total.abs().eq(expected).or(total.abs().sub(expected).abs().lt(tolerance));
        Term quotient = total.div(count);
        return matches.and(total.ne(0))
                .select(
                        total.lt(0).select(magnitude.neg(), magnitude),
                        inRange.select(quotient, quotient.mul(1 / scale)));
    }

    /** The normal power of two that brings a magnitude nearest to [1, 2), from its {@link #toMagnitudeBits}. */
    static Term computeScale(Term magnitudeBits) {
        DType type = magnitudeBits.type() == DType.I32 ? DType.F32 : DType.F64;
        Term exponent = magnitudeBits
                .shiftRight(getFractionBits(type))
                .max(magnitudeBits.constant(1))
                .min(magnitudeBits.constant(2L * getExponentBias(type) - 1));
        return invertScale(exponent.shiftLeft(getFractionBits(type)).reinterpret(type));
    }

    /** {@code ((value - mean) * scale)^2}. The difference is taken after scaling, because it too can overflow. */
    static Term squareScaledDeviation(Term value, Term mean, Term scale) {
        return square(value.mul(scale).sub(mean.mul(scale)));
    }

    /** {@code sqrt(scaledVariance) / scale}. */
    static Term unscaleRoot(Term scaledVariance, Term scale) {
        return scaledVariance.apply(Primitive.SQRT).mul(invertScale(scale));
    }

    /** {@code value / (firstScale * secondScale)}, in an order in which no intermediate result leaves the range. */
    static Term unscaleProduct(Term value, Term firstScale, Term secondScale) {
        Term ordered = firstScale.le(secondScale);
        Term larger = invertScale(ordered.select(firstScale, secondScale));
        Term smaller = invertScale(ordered.select(secondScale, firstScale));
        return smaller.lt(1)
                .and(larger.gt(1))
                .select(value.mul(larger.mul(smaller)), value.mul(larger).mul(smaller));
    }

    /** The square of {@code value} scaled up, so that even the smallest subnormal number has a normal square. */
    static Term squareSmall(Term value) {
        return square(value.mul(getSmallScale(value.type())));
    }

    /**
     * The square of {@code value} scaled down, so that it cannot overflow. Values that are negligible in a sum that
     * overflows give 0, because subnormal products are slow.
     */
    static Term squareLarge(Term value) {
        Term negligible = square(value).lt(Math.scalb(1.0, getExponentBias(value.type()) / 2));
        return square(negligible.select(value.constant(0), value).mul(getLargeScale(value.type())));
    }

    /** The square root of whichever of the three sums of squares is in range, as in Blue's algorithm. */
    static Term computeNorm(Term sum, Term smallSum, Term largeSum) {
        DType type = sum.type();
        Term isSmall = sum.lt(Math.scalb(1.0, -getExponentBias(type) / 2));
        Term isLarge = sum.eq(Double.POSITIVE_INFINITY);
        Term factor = isSmall.select(
                sum.constant(1 / getSmallScale(type)),
                isLarge.select(sum.constant(1 / getLargeScale(type)), sum.constant(1)));
        return isSmall.select(smallSum, isLarge.select(largeSum, sum))
                .apply(Primitive.SQRT)
                .mul(factor);
    }

    /** The reciprocal of a power of two, by negating its exponent. */
    private static Term invertScale(Term scale) {
        DType type = scale.type();
        Term bits = scale.reinterpret(getBitsType(type));
        return bits.constant((2L * getExponentBias(type)) << getFractionBits(type))
                .sub(bits)
                .reinterpret(type);
    }

    private static Term square(Term value) {
        return value.mul(value);
    }

    /** Its reciprocal exceeds the number of elements in any group that fits in memory. */
    private static double getSummandScale(DType type) {
        return type == DType.F32 ? 0x1p-40 : 0x1p-64;
    }

    private static double getSmallScale(DType type) {
        return Math.scalb(1.0, getExponentBias(type) / 2 + getFractionBits(type));
    }

    private static double getLargeScale(DType type) {
        return Math.scalb(1.0, -getExponentBias(type) / 2 - 2);
    }

    private static DType getBitsType(DType type) {
        return DType.signed(type.bytes());
    }
}

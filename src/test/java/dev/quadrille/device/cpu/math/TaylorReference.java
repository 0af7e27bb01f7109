package dev.quadrille.device.cpu.math;

import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.TWO;

import dev.quadrille.graph.Primitive;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.function.IntToLongFunction;

/** The math functions from their Taylor series, to at least 28 digits. */
final class TaylorReference {
    private static final MathContext PRECISION = new MathContext(60);
    private static final int SERIES_DIGITS = 28;
    private static final BigDecimal PI =
            new BigDecimal("3.14159265358979323846264338327950288419716939937510582097494");
    private static final BigDecimal HALF_PI = PI.divide(TWO);
    private static final BigDecimal SQRT_PI = PI.sqrt(PRECISION);
    private static final BigDecimal LN_2 = log(TWO);
    private static final BigDecimal LN_10 = log(BigDecimal.TEN);

    private TaylorReference() {}

    /** The result for {@code a} and {@code b} must be finite and nonzero. */
    static BigDecimal evaluate(Primitive function, double a, double b) {
        BigDecimal x = new BigDecimal(a).round(PRECISION);
        return switch (function) {
            case EXP -> exp(x);
            case EXPM1 -> expm1(x);
            case LOG -> log(x);
            case LOG1P -> Math.abs(a) < 1e-25 ? x : log(x.add(ONE));
            case LOG2 -> log(x).divide(LN_2, PRECISION);
            case LOG10 -> log(x).divide(LN_10, PRECISION);
            case SIN -> sin(x);
            case COS -> sin(x.add(HALF_PI));
            case TAN -> sin(x).divide(sin(x.add(HALF_PI)), PRECISION);
            case ASIN -> atan2(x, ONE.subtract(x.pow(2)).sqrt(PRECISION));
            case ACOS -> atan2(ONE.subtract(x.pow(2)).sqrt(PRECISION), x);
            case ATAN -> atan2(x, ONE);
            case SINH -> expm1(x).subtract(expm1(x.negate())).divide(TWO);
            case COSH -> exp(x).add(exp(x.negate())).divide(TWO);
            case TANH -> expm1(x.add(x)).divide(exp(x.add(x)).add(ONE), PRECISION);
            case ERF -> erf(x);
            case POW ->
                exp(log(x.abs()).multiply(new BigDecimal(b)))
                        .multiply(BigDecimal.valueOf(a < 0 && b % 2 != 0 ? -1 : 1));
            case ATAN2 -> atan2(x, new BigDecimal(b));
            default -> throw new IllegalArgumentException(function.name());
        };
    }

    private static BigDecimal exp(BigDecimal x) {
        int squaringCount = Math.max(0, Math.getExponent(x.doubleValue()) + 3);
        BigDecimal value = sumSeries(ONE, x.divide(TWO.pow(squaringCount), PRECISION), n -> 1, n -> n);
        return value.pow(1 << squaringCount, PRECISION);
    }

    private static BigDecimal expm1(BigDecimal x) {
        return x.abs().compareTo(ONE) < 0 ? sumSeries(x, x, n -> 1, n -> n + 1) : exp(x).subtract(ONE, PRECISION);
    }

    /** One step of Halley's method triples the correct digits of the estimate. */
    private static BigDecimal log(BigDecimal x) {
        boolean nearOne = Math.abs(x.doubleValue() - 1) < 0.5;
        BigDecimal estimate = new BigDecimal(
                nearOne ? Math.log1p(x.subtract(ONE).doubleValue()) : Math.log(x.doubleValue()), PRECISION);
        BigDecimal expOfEstimate = nearOne ? expm1(estimate).add(ONE) : exp(estimate);
        return estimate.add(x.subtract(expOfEstimate).multiply(TWO).divide(x.add(expOfEstimate), PRECISION), PRECISION);
    }

    private static BigDecimal sin(BigDecimal x) {
        long piMultiple = Math.round(x.doubleValue() / Math.PI);
        BigDecimal remainder = x.subtract(PI.multiply(BigDecimal.valueOf(piMultiple)), PRECISION);
        BigDecimal firstTerm = piMultiple % 2 == 0 ? remainder : remainder.negate();
        return sumSeries(firstTerm, remainder.pow(2, PRECISION), n -> -1, n -> 2L * n * (2 * n + 1));
    }

    /** Rotates the point by minus the estimated angle. The residual angle is so small that it equals its tangent. */
    private static BigDecimal atan2(BigDecimal y, BigDecimal x) {
        BigDecimal estimate = new BigDecimal(Math.atan2(y.doubleValue(), x.doubleValue()), PRECISION);
        BigDecimal sine = sin(estimate);
        BigDecimal cosine = sin(estimate.add(HALF_PI, PRECISION));
        BigDecimal rotatedY = y.multiply(cosine).subtract(x.multiply(sine));
        return estimate.add(rotatedY.divide(x.multiply(cosine).add(y.multiply(sine)), PRECISION));
    }

    private static BigDecimal erf(BigDecimal x) {
        BigDecimal sum = sumSeries(x, x.pow(2, PRECISION), n -> 1 - 2L * n, n -> n * (2L * n + 1));
        return sum.multiply(TWO).divide(SQRT_PI, PRECISION);
    }

    /** Term n is term n - 1 times {@code x * numerator(n) / denominator(n)}. */
    private static BigDecimal sumSeries(
            BigDecimal firstTerm, BigDecimal x, IntToLongFunction numerator, IntToLongFunction denominator) {
        BigDecimal tolerance = firstTerm.abs().scaleByPowerOfTen(-SERIES_DIGITS);
        BigDecimal sum = firstTerm;
        BigDecimal term = firstTerm;
        for (int n = 1; term.abs().compareTo(tolerance) > 0; n++) {
            term = term.multiply(x)
                    .multiply(BigDecimal.valueOf(numerator.applyAsLong(n)))
                    .divide(BigDecimal.valueOf(denominator.applyAsLong(n)), PRECISION);
            sum = sum.add(term, PRECISION);
        }
        return sum;
    }
}

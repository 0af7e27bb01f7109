package dev.quadrille.toolbox.stats;

import org.hipparchus.special.Gamma;

/**
 * The regularized incomplete gamma and beta functions, as the log-odds of the lower tail against the upper one, which
 * holds both to their relative accuracy and never underflows. The leading factor is Loader's saddle-point form, which does
 * not cancel for large parameters.
 */
final class IncompleteIntegrals {
    /** The fractions take up to the square root of a parameter in terms, so parameters are limited to this. */
    static final double MAX_PARAMETER = 1e12;

    /** From this argument on, {@link #STIRLING_SERIES} is accurate to the last digit. */
    static final double MIN_STIRLING_ARGUMENT = 15;

    /** The remainder of Stirling's formula times x, by descending power of 1 / x^2. */
    static final double[] STIRLING_SERIES = {-691.0 / 360360, 1.0 / 1188, -1.0 / 1680, 1.0 / 1260, -1.0 / 360, 1.0 / 12
    };

    /** With a smaller shape, the tail below the mode of the factor can be near 1, so its logarithm has its own series. */
    private static final double SMALL_SHAPE = 0.25;

    private static final double LARGE_SHAPE = 1e100;
    private static final double TOLERANCE = 2 * Math.ulp(1.0);
    private static final int MAX_TERMS = 100_000_000;

    private IncompleteIntegrals() {}

    /** The incomplete gamma function of one {@code shape}; {@code logPeak} is log(a^a e^-a / gamma(a)) for it. */
    record IncompleteGamma(double shape, double logPeak) {
        IncompleteGamma(double shape) {
            this(shape, computeLogPeak(shape));
        }

        /** log(P(a, x) / Q(a, x)), where {@code logRatio} is log(x / a). */
        double computeLogOdds(double logRatio) {
            double x = shape * Math.exp(logRatio);
            if (x == Double.POSITIVE_INFINITY) {
                return x;
            }
            double logFactor = logPeak - computeDeviance(shape, logRatio);
            double excess = shape * Math.expm1(logRatio);
            if (excess > 1) {
                return -toLogOdds(logFactor - Math.log(evaluateFraction(excess)));
            }
            if (shape < SMALL_SHAPE) {
                return toLogOdds(shape * (logRatio + Math.log(shape))
                        - Gamma.logGamma1p(shape)
                        + sumSmallShapeSeries(shape, -x, 0));
            }
            // The gamma distribution is the limit of the beta distribution for a large second parameter.
            return toLogOdds(logFactor
                    - Math.log(IncompleteBeta.evaluateFraction(shape, LARGE_SHAPE, x / LARGE_SHAPE, 1, -excess)));
        }

        /** Legendre's continued fraction at x = a + {@code excess}, by Lentz's method. */
        private double evaluateFraction(double excess) {
            double value = excess + 1;
            double c = value;
            double d = 0;
            for (int n = 1; n < MAX_TERMS; n++) {
                double numerator = n * (shape - n);
                double denominator = excess + 2.0 * n + 1;
                d = 1 / (denominator + numerator * d);
                c = denominator + numerator / c;
                value *= c * d;
                if (!(Math.abs(c * d - 1) > TOLERANCE)) {
                    break;
                }
            }
            return value;
        }
    }

    /** The incomplete beta function of {@code a} and {@code b}; {@code logPeak} is its log factor at a / (a + b). */
    record IncompleteBeta(double a, double b, double logPeak) {
        IncompleteBeta(double a, double b) {
            this(a, b, computeLogPeak(a) + computeLogPeak(b) - computeLogPeak(a + b));
        }

        /** The log-odds of I(x; a, b), where {@code logRatio} is the log-odds of x minus log(a / b). */
        double computeLogOdds(double logRatio) {
            if (Double.isInfinite(logRatio)) {
                return logRatio;
            }
            double odds = Math.exp(logRatio) * (a / b);
            return odds * (b + 1) > a + 1
                    ? -computeLowerLogOdds(b, a, -logRatio, 1 / odds)
                    : computeLowerLogOdds(a, b, logRatio, odds);
        }

        /** As {@link #computeLogOdds} for the parameters {@code p} and {@code q}, where the fraction converges fast. */
        private double computeLowerLogOdds(double p, double q, double logRatio, double odds) {
            double y = 1 / (1 + odds);
            double x = odds * y;
            double mean = p / (p + q);
            double complement = q / (p + q);
            double logX = -computeLogMixture(mean, complement, -logRatio);
            if (p < SMALL_SHAPE) {
                return toLogOdds(p * (logX + Math.log(mean))
                        - Gamma.logGamma1p(p)
                        + computeLogGammaRatio(q, p)
                        + sumSmallShapeSeries(p, -q * x, x));
            }
            double logY = -computeLogMixture(complement, mean, logRatio);
            double logFactor = logPeak - computeDeviance(p, logX) - computeDeviance(q, logY);
            return toLogOdds(logFactor - Math.log(evaluateFraction(p, q, x, y, -p * y * Math.expm1(logRatio))));
        }

        /** The continued fraction of DiDonato and Morris, by Lentz's method; {@code deficit} is p y - q x. */
        private static double evaluateFraction(double p, double q, double x, double y, double deficit) {
            double offset = deficit + 1;
            double value = p * offset / (p + 1);
            double c = value;
            double d = 0;
            for (int n = 1; n < MAX_TERMS; n++) {
                double ratio = x / (p + (2.0 * n - 1));
                double shared = n * (q - n) * ratio;
                double numerator = (p + (n - 1)) * (p + q + (n - 1)) * shared * ratio;
                double denominator = n + shared + (p + n) * (offset + n * (1 + y)) / (p + 2.0 * n + 1);
                d = 1 / (denominator + numerator * d);
                c = denominator + numerator / c;
                value *= c * d;
                if (!(Math.abs(c * d - 1) > TOLERANCE)) {
                    break;
                }
            }
            return value;
        }
    }

    /** The upper or lower tail probability with the given {@code logOdds} of the lower tail. */
    static double toTail(double logOdds, boolean isUpper) {
        double odds = Math.exp(-Math.abs(logOdds));
        return ((logOdds > 0) == isUpper ? odds : 1) / (1 + odds);
    }

    /** log(a^a e^-a / gamma(a)). */
    static double computeLogPeak(double a) {
        if (a < MIN_STIRLING_ARGUMENT) {
            return a * Math.log(a) - a - Gamma.logGamma(a);
        }
        double series = 0;
        for (double coefficient : STIRLING_SERIES) {
            series = series / (a * a) + coefficient;
        }
        return Math.log(a / Math.TAU) / 2 - series / a;
    }

    private static double toLogOdds(double logProbability) {
        return logProbability < -40 ? logProbability : logProbability - Math.log(-Math.expm1(logProbability));
    }

    /** k (r - 1 - log r), where {@code logRatio} is log r. */
    private static double computeDeviance(double k, double logRatio) {
        if (Math.abs(logRatio) > 0.5) {
            return k * (Math.expm1(logRatio) - logRatio);
        }
        double series = 0;
        for (int n = 15; n > 1; n--) {
            series = (series + 1) * (logRatio / n);
        }
        return k * logRatio * series;
    }

    /** log(fixed + scaled e^exponent), where the two weights add up to 1. */
    private static double computeLogMixture(double fixed, double scaled, double exponent) {
        double excess = scaled * Math.expm1(exponent);
        if (excess == Double.POSITIVE_INFINITY) {
            return exponent + Math.log(scaled);
        }
        return excess > -0.5 ? Math.log1p(excess) : Math.log(fixed + scaled * Math.exp(exponent));
    }

    /** log(1 + a S), where term n of S is 1 / (n! (a + n)) times the product of {@code base + j step} for j up to n. */
    private static double sumSmallShapeSeries(double a, double base, double step) {
        double factor = 1;
        double sum = 0;
        for (int n = 1; Math.abs(factor) > TOLERANCE / 16 * Math.abs(sum); n++) {
            factor *= base / n + step;
            sum += factor / (a + n);
        }
        return Math.log1p(a * sum);
    }

    /** log(gamma(x + step) / gamma(x)), with an error in proportion to a small {@code step}. */
    private static double computeLogGammaRatio(double x, double step) {
        double sum = 0;
        double shifted = x;
        for (; shifted < MIN_STIRLING_ARGUMENT; shifted++) {
            sum -= Math.log1p(step / shifted);
        }
        double growth = Math.log1p(step / shifted);
        double series = 0;
        for (int index = 0; index < STIRLING_SERIES.length; index++) {
            int power = 2 * (STIRLING_SERIES.length - index) - 1;
            series = series / (shifted * shifted) + STIRLING_SERIES[index] * Math.expm1(-power * growth);
        }
        return sum + (shifted - 0.5) * growth + step * (Math.log(shifted + step) - 1) + series / shifted;
    }
}

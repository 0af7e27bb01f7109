package dev.quadrille.toolbox.stats;

import static dev.quadrille.toolbox.stats.ContinuousDistribution.requireShape;

import dev.quadrille.toolbox.ArgumentChecks;

/** Creates distributions from validated parameters. */
public final class Distributions {
    private Distributions() {}

    /** The normal distribution with standard deviation {@code sd}. */
    public static Distribution createNormal(double mean, double sd) {
        return new NormalDistribution(mean, sd);
    }

    /** Student's t distribution, which is the standard normal one for infinite {@code df}. */
    public static Distribution createStudentT(double df) {
        return df == Double.POSITIVE_INFINITY ? createNormal(0, 1) : new ContinuousDistribution.StudentDistribution(df);
    }

    /** The chi-squared distribution with {@code df} degrees of freedom. */
    public static Distribution createChiSquared(double df) {
        return new ContinuousDistribution.GammaDistribution(
                "chiSquared(" + df + ")", requireShape("chiSquared", "df", df) / 2, 2);
    }

    /** The F distribution with {@code df1} and {@code df2} degrees of freedom. */
    public static Distribution createFisherF(double df1, double df2) {
        return new ContinuousDistribution.FisherDistribution(df1, df2);
    }

    /** The gamma distribution with mean {@code shape * scale}. */
    public static Distribution createGamma(double shape, double scale) {
        return new ContinuousDistribution.GammaDistribution(
                "gamma(" + shape + ", " + scale + ")",
                requireShape("gamma", "shape", shape),
                ArgumentChecks.requirePositive("gamma", "scale", scale));
    }

    /** The beta distribution with mean {@code a / (a + b)}. */
    public static Distribution createBeta(double a, double b) {
        return new ContinuousDistribution.BetaDistribution(a, b);
    }

    /** The number of successes in {@code n} trials of probability {@code p}. */
    public static Distribution createBinomial(long n, double p) {
        return new DiscreteDistribution.BinomialDistribution(n, p);
    }

    /** The Poisson distribution with mean {@code mu}. */
    public static Distribution createPoisson(double mu) {
        return new DiscreteDistribution.PoissonDistribution(mu);
    }
}

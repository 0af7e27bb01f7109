package dev.quadrille.functions;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.toolbox.stats.Distribution;
import dev.quadrille.toolbox.stats.Distributions;
import dev.quadrille.toolbox.stats.LinearRegression;
import dev.quadrille.toolbox.stats.MeanComparisons;
import dev.quadrille.toolbox.stats.OlsFit;
import dev.quadrille.toolbox.stats.Pca;
import dev.quadrille.toolbox.stats.PrincipalComponents;
import dev.quadrille.toolbox.stats.TTest;

/** The free functions for distributions, regression and hypothesis tests. */
public class StatisticsFunctions extends ArrayFunctions {
    StatisticsFunctions() {}

    /**
     * The normal distribution with the given {@code mean} and standard deviation {@code sd}.
     *
     * {@snippet :
     * normal(0, 1).quantile(0.975)
     * }
     */
    public static Distribution normal(double mean, double sd) {
        return Distributions.createNormal(mean, sd);
    }

    /**
     * Student's t distribution with {@code df} degrees of freedom.
     *
     * {@snippet :
     * studentT(10).sf(2.5)
     * }
     */
    public static Distribution studentT(double df) {
        return Distributions.createStudentT(df);
    }

    /**
     * The chi-squared distribution with {@code df} degrees of freedom.
     *
     * {@snippet :
     * chiSquared(3).sf(7.8)
     * }
     */
    public static Distribution chiSquared(double df) {
        return Distributions.createChiSquared(df);
    }

    /**
     * The F distribution with {@code df1} degrees of freedom in the numerator and {@code df2} in the denominator.
     *
     * {@snippet :
     * fisherF(2, 20).quantile(0.95)
     * }
     */
    public static Distribution fisherF(double df1, double df2) {
        return Distributions.createFisherF(df1, df2);
    }

    /**
     * The gamma distribution with the given {@code shape} and {@code scale}, whose product is the mean.
     *
     * {@snippet :
     * gamma(2, 3).sample(4, 1)
     * }
     */
    public static Distribution gamma(double shape, double scale) {
        return Distributions.createGamma(shape, scale);
    }

    /**
     * The exponential distribution with mean {@code scale}.
     *
     * {@snippet :
     * exponential(2).cdf(1)
     * }
     */
    public static Distribution exponential(double scale) {
        return Distributions.createGamma(1, scale);
    }

    /**
     * The beta distribution with the shape parameters {@code a} and {@code b}.
     *
     * {@snippet :
     * beta(2, 5).pdf(linspace(0, 1, 5))
     * }
     */
    public static Distribution beta(double a, double b) {
        return Distributions.createBeta(a, b);
    }

    /**
     * The distribution of the number of successes in {@code n} trials of probability {@code p}.
     *
     * {@snippet :
     * binomial(10, 0.5).cdf(3)
     * }
     */
    public static Distribution binomial(long n, double p) {
        return Distributions.createBinomial(n, p);
    }

    /**
     * The Poisson distribution with mean {@code mu}.
     *
     * {@snippet :
     * poisson(4).pdf(arange(5))
     * }
     */
    public static Distribution poisson(double mu) {
        return Distributions.createPoisson(mu);
    }

    /**
     * Regresses the vector {@code y} on the columns of {@code x} and an intercept, by ordinary least squares.
     *
     * {@snippet :
     * var x = column(1, 2, 3, 4, 5);
     * var y = column(2.1, 3.9, 6.2, 7.8, 10.1);
     * ols(x, y)
     * }
     */
    public static OlsFit ols(Matrix x, Matrix y) {
        return ols(x, y, true);
    }

    /**
     * Regresses the vector {@code y} on the columns of {@code x}, through the origin unless {@code intercept} is
     * true.
     */
    public static OlsFit ols(Matrix x, Matrix y, boolean intercept) {
        return LinearRegression.fit(x, y, intercept);
    }

    /**
     * All principal components of the columns of {@code x}, which are centered but not scaled.
     *
     * {@snippet :
     * pca(randn(100, 3)).explainedVariance()
     * }
     */
    public static Pca pca(Matrix x) {
        return pca(x, Math.min(x.rows(), x.cols()));
    }

    /** The first {@code k} principal components of the columns of {@code x}, which are centered but not scaled. */
    public static Pca pca(Matrix x, long k) {
        return PrincipalComponents.compute(x, k);
    }

    /**
     * Welch's two-sided test of whether the independent samples {@code a} and {@code b} have the same mean.
     *
     * {@snippet :
     * tTest(column(5.1, 4.9, 5.6, 5.8), column(6.2, 6.0, 7.1)).pValue()
     * }
     */
    public static TTest tTest(Matrix a, Matrix b) {
        return tTest(a, b, false);
    }

    /**
     * The two-sided t test of the independent samples {@code a} and {@code b}: Student's if {@code equalVariance},
     * otherwise Welch's.
     */
    public static TTest tTest(Matrix a, Matrix b, boolean equalVariance) {
        return MeanComparisons.compareIndependent(a, b, equalVariance);
    }

    /** The two-sided test of whether the sample {@code a} has the given {@code mean}. */
    public static TTest tTest(Matrix a, double mean) {
        return MeanComparisons.compareWithValue(a, mean);
    }

    /**
     * The two-sided test of whether the paired elements of {@code a} and {@code b} differ on average.
     *
     * {@snippet :
     * pairedTTest(column(1, 2, 4), column(2, 2.5, 5.5))
     * }
     */
    public static TTest pairedTTest(Matrix a, Matrix b) {
        return MeanComparisons.comparePaired(a, b);
    }
}

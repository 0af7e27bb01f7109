package dev.quadrille.cluster;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.toolbox.stats.OlsFit;

/** The result of {@code ols} for a distributed matrix. It is an {@link OlsFit} but for its residuals, which are distributed. */
public final class DistributedOlsFit {
    private final OlsFit fit;
    private final DistributedMatrix residuals;

    DistributedOlsFit(OlsFit fit, DistributedMatrix residuals) {
        this.fit = fit;
        this.residuals = residuals;
    }

    /** {@code y} minus the fitted values, computed on demand. */
    public DistributedMatrix residuals() {
        return residuals;
    }

    /** The estimates, with the intercept first. */
    public Matrix coefficients() {
        return fit.coefficients();
    }

    /** The standard error of each coefficient. */
    public Matrix standardErrors() {
        return fit.standardErrors();
    }

    /** The covariance matrix of the coefficients. */
    public Matrix covariance() {
        return fit.covariance();
    }

    /** Each coefficient divided by its standard error. */
    public Matrix tValues() {
        return fit.tValues();
    }

    /** The two-sided p-value of the hypothesis that each coefficient is 0. */
    public Matrix pValues() {
        return fit.pValues();
    }

    /** The lower and upper confidence limits of each coefficient at {@code level}, such as 0.95. */
    public Matrix confidenceIntervals(double level) {
        return fit.confidenceIntervals(level);
    }

    /** The estimated standard deviation of the errors. */
    public double residualStd() {
        return fit.residualStd();
    }

    /** The explained fraction of the variance; without an intercept, of the sum of squares. */
    public double rSquared() {
        return fit.rSquared();
    }

    /** {@code rSquared()} adjusted for the number of predictors. */
    public double adjustedRSquared() {
        return fit.adjustedRSquared();
    }

    /** The number of observations minus the number of coefficients. */
    public long degreesOfFreedom() {
        return fit.degreesOfFreedom();
    }

    /** The F statistic of the hypothesis that every coefficient but the intercept is 0. */
    public double fStatistic() {
        return fit.fStatistic();
    }

    /** The p-value of {@code fStatistic()}. */
    public double fPValue() {
        return fit.fPValue();
    }

    /** The fitted value for each row of {@code x}, which may be the block of a {@code map}. */
    public Matrix predict(Matrix x) {
        return fit.predict(x);
    }

    /** The confidence limits of the mean response at {@code level}, for each row of {@code x}. */
    public Matrix confidenceBand(Matrix x, double level) {
        return fit.confidenceBand(x, level);
    }

    /** The limits within which a new observation lies with probability {@code level}, for each row of {@code x}. */
    public Matrix predictionIntervals(Matrix x, double level) {
        return fit.predictionIntervals(x, level);
    }

    /** A table of each coefficient with its standard error, t value, p-value and 95% confidence limits. */
    public Matrix summary() {
        return fit.summary();
    }

    @Override
    public String toString() {
        return fit.toString();
    }
}

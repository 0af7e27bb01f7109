package dev.quadrille.toolbox.stats;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.toolbox.HostValues;
import java.util.Arrays;
import java.util.List;

/**
 * The result of {@code ols}. Each column has a named row for each coefficient, with the intercept first.
 *
 * @param coefficients the estimates
 * @param standardErrors their standard errors
 * @param covarianceFactor the matrix F for which F'F is their covariance
 * @param residuals {@code y} minus the fitted values
 * @param residualStd the estimated standard deviation of the errors
 * @param rSquared the explained fraction of the variance; without an intercept, of the sum of squares
 * @param hasIntercept whether the first coefficient is an intercept
 * @param predictorNames the column names of {@code x}, or an empty list
 */
public record OlsFit(
        Matrix coefficients,
        Matrix standardErrors,
        Matrix covarianceFactor,
        Matrix residuals,
        double residualStd,
        double rSquared,
        boolean hasIntercept,
        List<String> predictorNames) {
    /** The number of observations minus the number of coefficients. */
    public long degreesOfFreedom() {
        return residuals.rows() - coefficients.rows();
    }

    /** The covariance matrix of the coefficients. */
    public Matrix covariance() {
        return covarianceFactor
                .t()
                .matmul(covarianceFactor)
                .withRowNames(coefficients.rowNames())
                .withColumnNames(coefficients.rowNames());
    }

    /** Each coefficient divided by its standard error. */
    public Matrix tValues() {
        return coefficients.div(standardErrors);
    }

    /** The two-sided p-value of the hypothesis that each coefficient is 0. */
    public Matrix pValues() {
        Distribution distribution = Distributions.createStudentT((double) degreesOfFreedom());
        Matrix statistics = tValues();
        double[] values = statistics.toVector();
        Arrays.setAll(values, index -> 2 * distribution.sf(Math.abs(values[index])));
        return HostValues.createResult(values, values.length, statistics.dtype(), "ols", List.of(statistics))
                .withRowNames(statistics.rowNames());
    }

    /** The lower and upper confidence limits of each coefficient at {@code level}, such as 0.95. */
    public Matrix confidenceIntervals(double level) {
        return InferenceTables.computeLimits(coefficients, standardErrors, (double) degreesOfFreedom(), level)
                .withRowNames(coefficients.rowNames());
    }

    /** {@code rSquared()} adjusted for the number of predictors. */
    public double adjustedRSquared() {
        return 1 - (1 - rSquared) * (double) (degreesOfFreedom() + getPredictorCount()) / (double) degreesOfFreedom();
    }

    /** The F statistic of the hypothesis that every coefficient but the intercept is 0. */
    public double fStatistic() {
        return rSquared / (1 - rSquared) * (double) degreesOfFreedom() / (double) getPredictorCount();
    }

    /** The p-value of {@code fStatistic()}. */
    public double fPValue() {
        return getPredictorCount() == 0
                ? Double.NaN
                : Distributions.createFisherF((double) getPredictorCount(), (double) degreesOfFreedom())
                        .sf(fStatistic());
    }

    /** The fitted value for each row of {@code x}, whose columns are selected by name if they have the fitted names. */
    public Matrix predict(Matrix x) {
        return createDesign(x).matmul(coefficients.withRowNames());
    }

    /** The confidence limits of the mean response at {@code level}, for each row of {@code x}. */
    public Matrix confidenceBand(Matrix x, double level) {
        return InferenceTables.computeLimits(predict(x), computeMeanErrors(x), (double) degreesOfFreedom(), level);
    }

    /** The limits within which a new observation lies with probability {@code level}, for each row of {@code x}. */
    public Matrix predictionIntervals(Matrix x, double level) {
        return InferenceTables.computeLimits(
                predict(x), computeMeanErrors(x).hypot(residualStd), (double) degreesOfFreedom(), level);
    }

    /** A table of each coefficient with its standard error, t value, p-value and 95% confidence limits. */
    public Matrix summary() {
        return MatrixCombinations.hstack(
                        List.of(coefficients, standardErrors, tValues(), pValues(), confidenceIntervals(0.95)))
                .withColumnNames("coefficient", "std error", "t", "p", "2.5%", "97.5%");
    }

    @Override
    public String toString() {
        return InferenceTables.format(
                summary(),
                "OLS: %d observations, R-squared %.4f (adjusted %.4f), residual std %.6g, F %.6g (p %.3g)",
                residuals.rows(),
                rSquared,
                adjustedRSquared(),
                residualStd,
                fStatistic(),
                fPValue());
    }

    private long getPredictorCount() {
        return coefficients.rows() - (hasIntercept ? 1 : 0);
    }

    private Matrix computeMeanErrors(Matrix x) {
        return createDesign(x).matmul(covarianceFactor.t()).norm(1);
    }

    private Matrix createDesign(Matrix x) {
        Matrix rows =
                getPredictorCount() == 1 && x.rows() == 1 && x.columnNames().isEmpty() ? x.t() : x;
        Matrix aligned = InferenceTables.alignColumns("predict", rows, predictorNames, getPredictorCount())
                .withColumnNames();
        return hasIntercept ? aligned.pad(0, 0, 1, 0, 1.0) : aligned;
    }
}

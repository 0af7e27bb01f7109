package dev.quadrille.toolbox.stats;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixFactory;
import java.util.Locale;

/**
 * The result of a two-sided t test.
 *
 * @param difference the difference between the means, or between the mean and its hypothesized value
 * @param standardError the standard error of {@code difference}
 * @param degreesOfFreedom the degrees of freedom of the statistic
 */
public record TTest(double difference, double standardError, double degreesOfFreedom) {
    /** The t statistic. */
    public double statistic() {
        return difference / standardError;
    }

    /** The two-sided p-value. */
    public double pValue() {
        return 2 * Distributions.createStudentT(degreesOfFreedom).sf(Math.abs(statistic()));
    }

    /** The row of the lower and upper confidence limits of the difference at {@code level}, such as 0.95. */
    public Matrix confidenceInterval(double level) {
        return InferenceTables.computeLimits(
                MatrixFactory.column(difference), MatrixFactory.column(standardError), degreesOfFreedom, level);
    }

    @Override
    public String toString() {
        double[] limits = confidenceInterval(0.95).toVector();
        return String.format(
                Locale.ROOT,
                "t test: statistic() %.6g, degreesOfFreedom() %.6g, pValue() %.4g, difference() %.6g (95%%: %.6g to %.6g)",
                statistic(),
                degreesOfFreedom,
                pValue(),
                difference,
                limits[0],
                limits[1]);
    }
}

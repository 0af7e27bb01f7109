package dev.quadrille.toolbox.optimize;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.toolbox.ArrayFunction;
import dev.quadrille.toolbox.BoxBounds;
import dev.quadrille.toolbox.HostValues;
import dev.quadrille.toolbox.Linearization;
import dev.quadrille.toolbox.stats.InferenceTables;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.LongStream;

/**
 * The result of {@code curveFit}.
 *
 * @param model the fitted function of {@code x} and the parameters
 * @param parameters the estimates, in the shape of {@code p0}
 * @param covariance their covariance matrix, in row-major order of the parameters
 * @param residuals {@code y} minus the model, without weights
 * @param sumOfSquares the sum of the squared weighted residuals
 * @param degreesOfFreedom the number of observations minus the number of estimated parameters
 * @param isAbsoluteSigma whether the observations' standard deviations were given as known
 * @param iterations the number of accepted steps
 */
public record CurveFit(
        BinaryOperator<Matrix> model,
        Matrix parameters,
        Matrix covariance,
        Matrix residuals,
        double sumOfSquares,
        long degreesOfFreedom,
        boolean isAbsoluteSigma,
        int iterations) {
    /** The standard error of each parameter, in the shape of the parameters. */
    public Matrix standardErrors() {
        return covariance
                .diag()
                .sqrt()
                .reshape(parameters.rows(), parameters.cols())
                .withColumnNames(parameters.columnNames())
                .withRowNames(parameters.rowNames());
    }

    /** The lower and upper confidence limits at {@code level}, such as 0.95, with a row for each parameter. */
    public Matrix confidenceIntervals(double level) {
        return computeLimits(parameters, covariance.diag().sqrt(), level).withRowNames(getParameterNames());
    }

    /** The fitted model at {@code x}. */
    public Matrix predict(Matrix x) {
        return model.apply(x.copy(), parameters.copy());
    }

    /** The lower and upper confidence limits of the fitted curve at {@code level}, with a row for each value at {@code x}. */
    public Matrix confidenceBand(Matrix x, double level) {
        double[] point = parameters.toVector();
        Linearization curve = new ArrayFunction(
                        "confidenceBand",
                        p -> model.apply(x.copy(), p),
                        parameters,
                        point,
                        BoxBounds.createUnbounded(point.length))
                .linearize(point);
        Matrix columns = HostValues.createMatrix(curve.elements(), point.length + 1L, curve.outputSize(), parameters);
        Matrix gradients = columns.head(point.length);
        return computeLimits(
                columns.tail(1),
                covariance.matmul(gradients).mul(gradients).sum(0).relu().sqrt(),
                level);
    }

    @Override
    public String toString() {
        Matrix table = MatrixCombinations.hstack(List.of(
                        InferenceTables.toColumn(parameters), covariance.diag().sqrt(), confidenceIntervals(0.95)))
                .withColumnNames("estimate", "std error", "2.5%", "97.5%")
                .withRowNames(getParameterNames());
        return InferenceTables.format(
                table,
                "Curve fit: sum of squares %.6g on %d degrees of freedom, %d iterations",
                sumOfSquares,
                degreesOfFreedom,
                iterations);
    }

    private Matrix computeLimits(Matrix estimates, Matrix errors, double level) {
        return InferenceTables.computeLimits(
                estimates, errors, isAbsoluteSigma ? Double.POSITIVE_INFINITY : degreesOfFreedom, level);
    }

    private List<String> getParameterNames() {
        List<String> names = parameters.cols() == 1 ? parameters.rowNames() : parameters.columnNames();
        return names.size() == parameters.size()
                ? names
                : LongStream.range(0, parameters.size())
                        .mapToObj(index -> "p" + index)
                        .toList();
    }
}

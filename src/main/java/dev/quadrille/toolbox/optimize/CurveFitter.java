package dev.quadrille.toolbox.optimize;

import static dev.quadrille.matrix.MatrixInternals.formatShape;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.linalg.ArrayFactorizations;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.toolbox.ArgumentChecks;
import dev.quadrille.toolbox.ArrayFunction;
import dev.quadrille.toolbox.BoxBounds;
import dev.quadrille.toolbox.HostValues;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Nonlinear least squares, with the covariance of the parameters. */
public final class CurveFitter {
    private static final String OPERATION = "curveFit";

    /** The parameters count as dependent if the scaled Jacobian is within this many times its error of singular. */
    private static final double DEPENDENCE_MARGIN = 50;

    private CurveFitter() {}

    /** Fits {@code model(x, p)} to {@code y}, starting from {@code p0}. */
    public static CurveFit fit(BinaryOperator<Matrix> model, Matrix x, Matrix y, Matrix p0, FitOptions options) {
        double[] given = ArgumentChecks.readFinite(OPERATION, "p0", p0);
        ArgumentChecks.readFinite(OPERATION, "y", y);
        Matrix inputs = x.copy().eval();
        Matrix scales = options.getResidualScales() == null
                ? null
                : matchShape("sigma or weights", options.getResidualScales(), y);
        long observationCount = scales == null ? y.size() : scales.ne(0).sum().getLong(0) * (y.size() / scales.size());
        BoxBounds bounds = options.getLimits().createBounds(OPERATION, given.length);
        int[] estimated = IntStream.range(0, given.length)
                .filter(index -> bounds.lower()[index] < bounds.upper()[index])
                .toArray();
        if (observationCount < estimated.length) {
            throw ArgumentChecks.createError(
                    OPERATION,
                    "cannot fit " + estimated.length + " parameters to " + observationCount + " observations");
        }
        UnaryOperator<Matrix> residuals = p -> matchShape("the model's result", model.apply(inputs.copy(), p), y)
                .sub(y);
        UnaryOperator<Matrix> weighted =
                scales == null ? residuals : p -> residuals.apply(p).mul(scales);
        double[] start = bounds.project(given);
        ArrayFunction function = new ArrayFunction(OPERATION, weighted, p0, start, bounds);
        LevenbergMarquardt solver = new LevenbergMarquardt(OPERATION, function, bounds, start, "p0");
        LevenbergMarquardt.Outcome outcome = solver.run(options.getLimits().getMaxIterations());
        if (outcome == LevenbergMarquardt.Outcome.CONVERGED) {
            solver.restoreSigns();
        }
        // The last step still matters to the residuals of data that fit to many digits.
        LevenbergMarquardt.Solution solution = solver.extrapolateSolution();
        double[] point = solution.point();
        if (outcome == LevenbergMarquardt.Outcome.ITERATION_LIMIT) {
            throw function.createConvergenceError(
                    "did not converge in " + solver.getIterations() + " iterations; choose a p0 nearer the solution,"
                            + " or raise fitOptions().maxIterations",
                    point);
        }
        LinearModel linearModel = solver.getCurrent().model();
        double[] covariance = invertGramMatrix(linearModel.select(estimated), estimated, function, point);
        if (outcome == LevenbergMarquardt.Outcome.STALLED) {
            throw function.createConvergenceError(
                    "no step reduces the residuals, although this is not a minimum; choose a p0 nearer the solution,"
                            + " or set bounds where the model is finite and smooth",
                    point);
        }
        double sumOfSquares = Math.pow(solution.residualNorm(), 2);
        long degreesOfFreedom = observationCount - estimated.length;
        double variance =
                options.isAbsoluteSigma() ? 1 : degreesOfFreedom > 0 ? sumOfSquares / degreesOfFreedom : Double.NaN;
        Arrays.setAll(covariance, index -> covariance[index] * variance);
        Matrix parameters = function.recordOrigin(HostValues.createLike(point, p0));
        return new CurveFit(
                model,
                parameters,
                function.recordOrigin(HostValues.createMatrix(covariance, point.length, point.length, p0)),
                residuals.apply(parameters.copy()).neg(),
                sumOfSquares,
                degreesOfFreedom,
                options.isAbsoluteSigma(),
                solver.getIterations());
    }

    /** inv(J'J) in the variables {@code estimated}, with zeros for the fixed ones. */
    private static double[] invertGramMatrix(
            LinearModel model, int[] estimated, ArrayFunction function, double[] point) {
        int size = estimated.length;
        double[] inverse = new double[point.length * point.length];
        if (size == 0) {
            return inverse;
        }
        double[] norms = model.getColumnNorms().clone();
        Arrays.setAll(norms, index -> norms[index] > 0 ? norms[index] : 1);
        ArrayFactorizations.ArraySvd svd = model.decompose(norms);
        double[] vt = svd.vt();
        if (!(svd.s()[size - 1] > DEPENDENCE_MARGIN * function.getJacobianError() * svd.s()[0])) {
            List<Integer> dependent = IntStream.range(0, size)
                    .filter(col -> Math.abs(vt[col * size + size - 1]) > 1e-3)
                    .mapToObj(col -> estimated[col])
                    .toList();
            throw function.createConvergenceError(
                    "the data do not determine the parameters at indices " + dependent + ", because the Jacobian is"
                            + " singular; remove a redundant parameter, or choose another p0",
                    point);
        }
        for (int row = 0; row < size; row++) {
            for (int col = 0; col < size; col++) {
                double sum = 0;
                for (int k = 0; k < size; k++) {
                    sum += vt[row * size + k] * vt[col * size + k] / (svd.s()[k] * svd.s()[k]);
                }
                inverse[estimated[row] * point.length + estimated[col]] = sum / norms[row] / norms[col];
            }
        }
        return inverse;
    }

    /** Transposes a vector to the orientation of {@code y}, which broadcasting would turn into a square. */
    private static Matrix matchShape(String name, Matrix values, Matrix y) {
        if ((values.rows() == y.rows() || values.rows() == 1) && (values.cols() == y.cols() || values.cols() == 1)) {
            return values;
        }
        if (values.size() == y.size() && Math.min(y.rows(), y.cols()) == 1 && values.rows() == y.cols()) {
            return values.t();
        }
        throw new QuadrilleException(
                ErrorCode.SHAPE_MISMATCH,
                OPERATION,
                name + " is " + formatShape(values) + " but y is " + formatShape(y));
    }
}

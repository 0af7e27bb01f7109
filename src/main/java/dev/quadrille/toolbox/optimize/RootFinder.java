package dev.quadrille.toolbox.optimize;

import static dev.quadrille.matrix.MatrixInternals.formatShape;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixFactory;
import dev.quadrille.toolbox.ArgumentChecks;
import dev.quadrille.toolbox.ArrayFunction;
import dev.quadrille.toolbox.BoxBounds;
import dev.quadrille.toolbox.ConvergenceException;
import dev.quadrille.toolbox.HostValues;
import dev.quadrille.toolbox.Linearization;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.hipparchus.analysis.solvers.BrentSolver;

/** Roots of systems of equations, and of one equation in an interval. */
public final class RootFinder {
    private static final String OPERATION = "findRoot";
    private static final int MAX_ITERATIONS = 500;

    /** Enough for bisection to reach adjacent doubles from any interval. */
    private static final int MAX_BRACKET_EVALUATIONS = 10_000;

    private RootFinder() {}

    /** A root of {@code function} near {@code x0}, by Newton's method in a trust region. */
    public static Matrix findNear(UnaryOperator<Matrix> function, Matrix x0) {
        double[] start = ArgumentChecks.readFinite(OPERATION, "x0", x0);
        BoxBounds bounds = BoxBounds.createUnbounded(start.length);
        ArrayFunction residuals = new ArrayFunction(OPERATION, function, x0, start, bounds);
        LevenbergMarquardt solver = new LevenbergMarquardt(OPERATION, residuals, bounds, start, "x0");
        solver.startWithNewtonStep();
        LevenbergMarquardt.Outcome outcome = solver.run(MAX_ITERATIONS);
        double[] point = solver.getCurrent().point().clone();
        LinearModel model = solver.getCurrent().model();
        boolean isNewtonConverged = solver.isNewtonStepBelow(10 * Math.sqrt(residuals.getEpsilon()))
                && model.getReducibleNorm() >= 0.5 * model.getResidualNorm();
        if (isNewtonConverged) {
            VectorArithmetic.addScaled(point, 1, model.computeNewtonStep());
        } else if (!isAtRoundingLevel(residuals.linearize(point), point, residuals.getEpsilon())) {
            String reason = outcome == LevenbergMarquardt.Outcome.ITERATION_LIMIT
                    ? "did not converge in " + MAX_ITERATIONS + " iterations"
                    : "reached a local minimum of the residual that is not a root";
            throw residuals.createConvergenceError(
                    String.format(
                            Locale.ROOT,
                            "%s (the residual norm is %.3g); choose another x0",
                            reason,
                            model.getResidualNorm()),
                    point);
        }
        return residuals.recordOrigin(HostValues.createLike(point, x0));
    }

    /** A root of the scalar {@code function} between {@code a} and {@code b}, by Brent's method. */
    public static Matrix findBetween(UnaryOperator<Matrix> function, double a, double b) {
        ArgumentChecks.requireFinite(OPERATION, "a", a);
        ArgumentChecks.requireFinite(OPERATION, "b", b);
        double atA = evaluate(function, a);
        double atB = evaluate(function, b);
        if (atA == 0 || atB == 0) {
            return createRoot(function, atA == 0 ? a : b);
        }
        if ((atA < 0) == (atB < 0)) {
            throw ArgumentChecks.createError(
                    OPERATION,
                    "the function must change sign, but is " + atA + " at a=" + a + " and " + atB + " at b=" + b);
        }
        // The library multiplies values to compare their signs, which could underflow.
        double scale = Math.min(Math.min(Math.abs(atA), Math.abs(atB)), 1);
        double root = new BrentSolver(Math.ulp(1.0), Double.MIN_NORMAL, 0)
                .solve(MAX_BRACKET_EVALUATIONS, x -> evaluate(function, x) / scale, Math.min(a, b), Math.max(a, b));
        double residual = Math.abs(evaluate(function, root));
        double offset = 1e-6 * Math.abs(b - a);
        double nearby = Math.max(
                Math.abs(evaluate(function, Math.max(root - offset, Math.min(a, b)))),
                Math.abs(evaluate(function, Math.min(root + offset, Math.max(a, b)))));
        if (residual > 0.5 * nearby && residual > 1e-8 * Math.min(Math.abs(atA), Math.abs(atB))) {
            throw new ConvergenceException(
                    OPERATION, "the function changes sign at a pole or a jump, not at a root", new double[] {root}, 1);
        }
        return createRoot(function, root);
    }

    private static Matrix createRoot(UnaryOperator<Matrix> function, double root) {
        return HostValues.recordOrigin(
                MatrixFactory.column(root), OPERATION, List.of(function.apply(MatrixFactory.column(root))));
    }

    private static double evaluate(UnaryOperator<Matrix> function, double x) {
        Interrupts.throwIfInterrupted(OPERATION);
        Matrix result = function.apply(MatrixFactory.column(x));
        if (result.size() != 1) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    OPERATION,
                    "with an interval the function must return 1 x 1, got " + formatShape(result));
        }
        double value = result.item();
        if (Double.isNaN(value)) {
            throw ArgumentChecks.createError(OPERATION, "the function is NaN at " + x);
        }
        return value;
    }

    /** Whether each residual is within the effect of a small relative perturbation of the variables. */
    private static boolean isAtRoundingLevel(Linearization linearization, double[] point, double epsilon) {
        for (int output = 0; output < linearization.outputSize(); output++) {
            double sensitivity = 0;
            for (int input = 0; input < linearization.inputSize(); input++) {
                sensitivity += Math.abs(linearization.getDerivative(output, input) * point[input]);
            }
            if (Math.abs(linearization.getValue(output)) > Math.pow(epsilon, 0.6) * sensitivity) {
                return false;
            }
        }
        return true;
    }
}

package dev.quadrille.toolbox.optimize;

import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.toolbox.optimize.VectorArithmetic.addScaled;
import static dev.quadrille.toolbox.optimize.VectorArithmetic.dot;
import static dev.quadrille.toolbox.optimize.VectorArithmetic.findMaxAbs;
import static dev.quadrille.toolbox.optimize.VectorArithmetic.multiply;
import static dev.quadrille.toolbox.optimize.VectorArithmetic.subtract;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Progress;
import dev.quadrille.toolbox.ArgumentChecks;
import dev.quadrille.toolbox.ArrayFunction;
import dev.quadrille.toolbox.BoxBounds;
import dev.quadrille.toolbox.HostValues;
import dev.quadrille.toolbox.optimize.WolfeLineSearch.LossPoint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;

/**
 * Limited-memory BFGS with box bounds, by an active set and a projected line search.
 *
 * <p>Slow progress can also mean that the variables have very different units. So convergence is confirmed by a restart
 * in which each variable is scaled by its own magnitude.
 */
public final class LbfgsMinimizer {
    private static final String OPERATION = "minimize";
    private static final int MEMORY_SIZE = 10;

    /** A step is negligible if it changes no variable by more than this fraction. */
    private static final double STEP_TOLERANCE = 1e-11;

    /** A variable's magnitude counts as at least this fraction of its starting value, or of 1 if that is 0. */
    private static final double MIN_MAGNITUDE = 1e-3;

    private static final int MAX_NEGLIGIBLE_STEPS = 2;
    private static final int PROBE_COUNT = 8;

    /** The changes of the point and of the gradient in one step. */
    @SuppressWarnings("ArrayRecordComponent")
    private record CurvaturePair(double[] step, double[] gradientChange, double curvature) {}

    private final ArrayFunction function;
    private final BoxBounds bounds;
    private final MinimizeOptions options;
    private final WolfeLineSearch lineSearch;
    private final double[] start;
    private final double[] preconditioner;
    private final List<CurvaturePair> memory = new ArrayList<>();
    private LossPoint current;
    private double minGradientNorm = Double.POSITIVE_INFINITY;

    private LbfgsMinimizer(ArrayFunction function, BoxBounds bounds, MinimizeOptions options, double[] start) {
        this.function = function;
        this.bounds = bounds;
        this.options = options;
        this.start = start;
        lineSearch = new WolfeLineSearch(function, bounds);
        preconditioner = new double[start.length];
        Arrays.fill(preconditioner, 1);
        current = LossPoint.create(start, function.linearizeAtStart(start, "x0"));
    }

    /** A local minimum of the scalar {@code loss}, starting from {@code x0}. */
    public static Minimum minimize(UnaryOperator<Matrix> loss, Matrix x0, MinimizeOptions options) {
        double[] given = ArgumentChecks.readFinite(OPERATION, "x0", x0);
        BoxBounds bounds = options.createBounds(OPERATION, given.length);
        double[] start = bounds.project(given);
        ArrayFunction function = new ArrayFunction(OPERATION, x -> requireScalar(loss.apply(x)), x0, start, bounds);
        LbfgsMinimizer minimizer = new LbfgsMinimizer(function, bounds, options, start);
        if (findMaxAbs(minimizer.current.gradient()) == 0) {
            minimizer.leaveStationaryStart();
        }
        int iterations = minimizer.run();
        return new Minimum(
                function.recordOrigin(HostValues.createLike(minimizer.current.x(), x0)),
                minimizer.current.value(),
                iterations);
    }

    private static Matrix requireScalar(Matrix loss) {
        if (loss.size() != 1) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    OPERATION,
                    "the loss must be 1 x 1, got " + formatShape(loss) + "; reduce it with sum() or mean()");
        }
        return loss;
    }

    /** A zero gradient at the start may be a maximum, a saddle point or a plateau, so this probes around it. */
    private void leaveStationaryStart() {
        SplittableRandom random = new SplittableRandom(1);
        boolean isConstant = true;
        for (int probe = 0; probe < PROBE_COUNT; probe++) {
            double[] x = new double[start.length];
            Arrays.setAll(x, index -> start[index] + 1e-3 * getTypicalMagnitude(index) * random.nextGaussian());
            LossPoint point = lineSearch.evaluate(bounds.project(x));
            if (point != null && findMaxAbs(point.gradient()) > 0) {
                isConstant = false;
                current = point.value() < current.value() ? point : current;
            }
        }
        if (isConstant) {
            throw function.createConvergenceError(
                    "the gradient is zero at and around x0; rounding, comparisons and detach() have no gradient",
                    start);
        }
    }

    private int run() {
        int negligibleSteps = 0;
        boolean isConfirming = false;
        try (Progress progress = Progress.start(OPERATION, options.getMaxIterations())) {
            for (int iteration = 0; iteration < options.getMaxIterations(); iteration++) {
                double[] gradient = projectGradient(current);
                if (findMaxAbs(gradient) == 0) {
                    return iteration;
                }
                if (takeStep(gradient)) {
                    negligibleSteps = 0;
                    isConfirming = false;
                } else if (isConfirming) {
                    if (lineSearch.hasEndedAtDomainEdge()) {
                        throw function.createConvergenceError(
                                "the loss decreases up to a point where it is not finite; set bounds", current.x());
                    }
                    return iteration + 1;
                } else if (++negligibleSteps >= MAX_NEGLIGIBLE_STEPS) {
                    restartWithScaling();
                    isConfirming = true;
                }
                progress.advance();
            }
        }
        throw function.createConvergenceError(
                "did not converge in " + options.getMaxIterations() + " iterations (the loss is " + current.value()
                        + "); rescale the variables, or raise minimizeOptions().maxIterations or tolerance",
                current.x());
    }

    /** Returns whether the step made significant progress. */
    private boolean takeStep(double[] gradient) {
        double[] direction = computeDirection(gradient);
        if (!(dot(direction, gradient) < 0)) {
            memory.clear();
            direction = computeDirection(gradient);
        }
        LossPoint previous = current;
        double negligibleStep = Double.POSITIVE_INFINITY;
        for (int index = 0; index < direction.length; index++) {
            negligibleStep =
                    Math.min(negligibleStep, STEP_TOLERANCE * getMagnitude(index) / Math.abs(direction[index]));
        }
        double initialStep = memory.isEmpty() ? chooseInitialStep(direction) : 1;
        current = lineSearch.search(previous, direction, initialStep, negligibleStep);
        double[] step = subtract(current.x(), previous.x());
        double[] gradientChange = subtract(current.gradient(), previous.gradient());
        boolean isLargeStep = false;
        for (int index = 0; index < step.length; index++) {
            // The gradients of variables that are held by a bound say nothing about the curvature in the others.
            gradientChange[index] = step[index] == 0 ? 0 : gradientChange[index];
            isLargeStep |= Math.abs(step[index]) > STEP_TOLERANCE * getMagnitude(index);
        }
        double curvature = dot(step, gradientChange);
        if (curvature > 0) {
            if (memory.size() == MEMORY_SIZE) {
                memory.removeFirst();
            }
            memory.add(new CurvaturePair(step, gradientChange, curvature));
        }
        double gradientNorm = findMaxAbs(gradient);
        boolean isGradientShrinking = gradientNorm < 0.25 * minGradientNorm;
        minGradientNorm = Math.min(minGradientNorm, gradientNorm);
        double tolerance = Math.max(options.getTolerance(), 4 * function.getEpsilon());
        return isLargeStep
                && (previous.value() - current.value() > tolerance * Math.abs(previous.value()) || isGradientShrinking);
    }

    private void restartWithScaling() {
        memory.clear();
        double largest = Math.max(findMaxAbs(current.x()), Double.MIN_NORMAL);
        Arrays.setAll(preconditioner, index -> Math.pow(Math.min(getMagnitude(index) / largest, 1), 2));
    }

    /** The two-loop recursion, restricted to the variables that can move. */
    private double[] computeDirection(double[] gradient) {
        double[] direction = new double[gradient.length];
        addScaled(direction, -1, gradient);
        double[] weights = new double[memory.size()];
        for (int k = memory.size() - 1; k >= 0; k--) {
            CurvaturePair pair = memory.get(k);
            weights[k] = dot(pair.step, direction) / pair.curvature;
            addScaled(direction, -weights[k], pair.gradientChange);
        }
        double scale = 1 / findMaxAbs(gradient);
        if (!memory.isEmpty()) {
            double[] change = memory.getLast().gradientChange;
            scale = memory.getLast().curvature / dot(multiply(change, preconditioner), change);
        }
        for (int index = 0; index < direction.length; index++) {
            direction[index] *= scale * preconditioner[index];
        }
        for (int k = 0; k < memory.size(); k++) {
            CurvaturePair pair = memory.get(k);
            addScaled(direction, weights[k] - dot(pair.gradientChange, direction) / pair.curvature, pair.step);
        }
        double[] x = current.x();
        for (int index = 0; index < direction.length; index++) {
            if (bounds.isBlocked(index, x[index], direction[index])
                    || bounds.isBlocked(index, x[index], -gradient[index])) {
                direction[index] = 0;
            }
        }
        return direction;
    }

    /** Without curvature information, the first trial moves the point by a tenth of its size. */
    private double chooseInitialStep(double[] direction) {
        double size = findMaxAbs(current.x());
        return 0.1 * (size > 0 ? size : 1) / findMaxAbs(direction);
    }

    private double[] projectGradient(LossPoint point) {
        double[] gradient = point.gradient().clone();
        for (int index = 0; index < gradient.length; index++) {
            if (bounds.isBlocked(index, point.x()[index], -gradient[index])) {
                gradient[index] = 0;
            }
        }
        return gradient;
    }

    private double getMagnitude(int index) {
        return Math.max(Math.abs(current.x()[index]), MIN_MAGNITUDE * getTypicalMagnitude(index));
    }

    private double getTypicalMagnitude(int index) {
        return start[index] == 0 ? 1 : Math.abs(start[index]);
    }
}

package dev.quadrille.toolbox.optimize;

import static dev.quadrille.toolbox.optimize.VectorArithmetic.computeNorm;
import static dev.quadrille.toolbox.optimize.VectorArithmetic.multiply;

import dev.quadrille.session.Progress;
import dev.quadrille.toolbox.ArrayFunction;
import dev.quadrille.toolbox.BoxBounds;
import dev.quadrille.toolbox.Linearization;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Minimizes a sum of squares inside box bounds, by Moré's trust-region form of the Levenberg-Marquardt method with an
 * active set. Variables are scaled by the norms of their Jacobian columns, so their units do not matter.
 */
final class LevenbergMarquardt {
    /** Converged if the Gauss-Newton step changes no variable by more than this fraction. */
    private static final double STEP_TOLERANCE = 1e-10;

    /** Converged if at most this fraction of the residual is in the column space of the Jacobian. */
    private static final double OFFSET_TOLERANCE = 1e-9;

    /** The same, if rounding errors prevent further progress. The error is then far below a standard error. */
    private static final double STALLED_OFFSET_TOLERANCE = 1e-4;

    /** A variable that is this much smaller than at the start counts as 0, which no relative tolerance can reach. */
    private static final double ZERO_THRESHOLD = 1e-30;

    private static final double MIN_ACCEPTED_RATIO = 1e-4;
    private static final double MAX_INITIAL_GROWTH = 1e6;
    private static final double POOR_RATIO = 0.25;
    private static final double MIN_EXPANSION_RATIO = 0.75;

    /** The largest correction of a step, relative to that step. */
    private static final double CORRECTION_FRACTION = 0.25;

    /** A step that meets a bound first covers this fraction of the distance, since models are often singular there. */
    private static final double BOUND_APPROACH = 0.9;

    /** Each variable whose sign has changed may cost an evaluation, so a symmetry is sought only among this many. */
    private static final int MAX_SIGN_TRIALS = 16;

    /** A point, with its linear model, and the model in the variables that are not held by a bound. */
    @SuppressWarnings("ArrayRecordComponent")
    record Iterate(double[] point, LinearModel model, int[] free, LinearModel freeModel) {}

    /** A point, and the norm of its residuals. */
    @SuppressWarnings("ArrayRecordComponent")
    record Solution(double[] point, double residualNorm) {}

    /** Why the iteration ended. */
    enum Outcome {
        CONVERGED,
        STALLED,
        ITERATION_LIMIT
    }

    private final String operation;
    private final ArrayFunction function;
    private final BoxBounds bounds;
    private final double[] start;
    private final double[] scales;
    private final boolean[] hasApproachedBound;

    /** Each evaluation overwrites it, since an iterate keeps only the reduced model. */
    private final Linearization workspace;

    private Iterate current;
    private double radius;
    private int iterations;

    LevenbergMarquardt(String operation, ArrayFunction function, BoxBounds bounds, double[] start, String startName) {
        this.operation = operation;
        this.function = function;
        this.bounds = bounds;
        this.start = start;
        hasApproachedBound = new boolean[start.length];
        workspace = function.linearizeAtStart(start, startName);
        current = createIterate(operation, bounds, start, workspace);
        scales = current.model.getColumnNorms().clone();
        double norm = computeNorm(multiply(scales, start));
        radius = Math.max(norm, 0.1 * current.model.getResidualNorm());
        Arrays.setAll(
                scales,
                index -> scales[index] > 0 ? scales[index] : radius / (start[index] == 0 ? 1 : Math.abs(start[index])));
    }

    /** Makes the first trial the full Gauss-Newton step, if there is one. */
    void startWithNewtonStep() {
        double norm = computeNorm(multiply(current.model.computeNewtonStep(), scales));
        radius = Double.isFinite(norm) ? Math.clamp(norm, radius, MAX_INITIAL_GROWTH * radius) : radius;
    }

    Iterate getCurrent() {
        return current;
    }

    int getIterations() {
        return iterations;
    }

    Outcome run(int maxIterations) {
        try (Progress progress = Progress.start(operation, maxIterations)) {
            while (getOffset(current) > OFFSET_TOLERANCE && !isNewtonStepBelow(STEP_TOLERANCE)) {
                if (iterations == maxIterations) {
                    return Outcome.ITERATION_LIMIT;
                }
                if (!takeStep()) {
                    return isNearSolution() ? Outcome.CONVERGED : Outcome.STALLED;
                }
                iterations++;
                progress.advance();
            }
            return Outcome.CONVERGED;
        }
    }

    /**
     * Moves to an equally good solution whose signs are those of the start, if the model has that symmetry. The width of
     * a peak, for example, often converges to its negative.
     */
    void restoreSigns() {
        int[] flipped = filterIndices(current.free, index -> current.point[index] * start[index] < 0);
        if (flipped.length == 0 || flipped.length > MAX_SIGN_TRIALS || tryNegate(flipped) || flipped.length == 1) {
            return;
        }
        for (int index : flipped) {
            tryNegate(index);
        }
    }

    private boolean tryNegate(int... indices) {
        double[] point = current.point.clone();
        for (int index : indices) {
            point[index] = -point[index];
        }
        Iterate mirrored = Arrays.equals(point, bounds.project(point)) ? evaluate(point) : null;
        double norm = current.model.getResidualNorm();
        if (mirrored == null || !(Math.abs(mirrored.model.getResidualNorm() - norm) <= 4 * Math.ulp(norm))) {
            return false;
        }
        current = mirrored;
        return true;
    }

    /** The minimum of the current linear model if the step to it is negligible, and otherwise the current point. */
    Solution extrapolateSolution() {
        if (!isNewtonStepBelow(STEP_TOLERANCE)) {
            return new Solution(current.point, current.model.getResidualNorm());
        }
        double[] point = expand(current.freeModel.computeNewtonStep(), current.free);
        VectorArithmetic.addScaled(point, 1, current.point);
        return new Solution(bounds.project(point), current.freeModel.getIrreducibleNorm());
    }

    /** Whether the Gauss-Newton step is at most {@code tolerance} relative to the current point. */
    boolean isNewtonStepBelow(double tolerance) {
        double[] step = expand(current.freeModel.computeNewtonStep(), current.free);
        boolean isEachBelow = true;
        for (int index = 0; index < step.length; index++) {
            double limit =
                    Math.max(tolerance * Math.abs(current.point[index]), ZERO_THRESHOLD * Math.abs(start[index]));
            isEachBelow &= Math.abs(step[index]) <= limit;
        }
        double[] norms = current.model.getColumnNorms();
        return isEachBelow
                || computeNorm(multiply(step, norms)) <= 1e-3 * tolerance * computeNorm(multiply(current.point, norms));
    }

    private boolean isNearSolution() {
        double rootEpsilon = Math.sqrt(function.getEpsilon());
        return getOffset(current) <= Math.max(STALLED_OFFSET_TOLERANCE, 10 * rootEpsilon)
                || isNewtonStepBelow(10 * rootEpsilon);
    }

    /** Shrinks the radius until a step is accepted. Returns false if no representable step is. */
    private boolean takeStep() {
        while (true) {
            double[] step = computeStep(current, radius);
            double stepNorm = computeNorm(multiply(step, scales));
            double[] point = applyStep(current, step);
            double predicted = current.model.predictReduction(VectorArithmetic.subtract(point, current.point));
            if (!(predicted > 0) || !Double.isFinite(stepNorm)) {
                return false;
            }
            Iterate trial = evaluate(point);
            double ratio = trial == null ? Double.NEGATIVE_INFINITY : computeGainRatio(trial, predicted);
            if (trial != null
                    && ratio < MIN_EXPANSION_RATIO
                    && !isBelowRounding(predicted)
                    && (ratio < POOR_RATIO || stepNorm > radius / 2)) {
                // A second-order correction for the curvature of the residuals, which allows much longer steps.
                Iterate corrected = evaluate(applyStep(trial, computeStep(trial, CORRECTION_FRACTION * stepNorm)));
                if (corrected != null && computeGainRatio(corrected, predicted) > ratio) {
                    trial = corrected;
                    ratio = computeGainRatio(corrected, predicted);
                }
            }
            if (ratio > MIN_EXPANSION_RATIO) {
                radius = Math.max(radius, 2 * stepNorm);
            } else if (!(ratio > POOR_RATIO)) {
                radius = (ratio > 0 ? 0.5 : 0.25) * Math.min(radius, stepNorm);
            }
            if (trial != null && ratio > MIN_ACCEPTED_RATIO) {
                accept(trial);
                return true;
            }
            if (predicted < function.getEpsilon() || isNewtonStepBelow(Math.sqrt(function.getEpsilon()))) {
                return false;
            }
        }
    }

    /** The iterate at {@code point}, or null if the function or its Jacobian is not finite there. */
    private @Nullable Iterate evaluate(double[] point) {
        Linearization linearization = function.tryLinearize(point, workspace);
        Iterate iterate = linearization == null ? null : createIterate(operation, bounds, point, linearization);
        return iterate != null && iterate.model.isFinite() ? iterate : null;
    }

    /** The actual reduction of the sum of squares at {@code trial}, relative to the {@code predicted} one. */
    private double computeGainRatio(Iterate trial, double predicted) {
        double remaining = trial.model.getResidualNorm() / current.model.getResidualNorm();
        // Near the solution the sum of squares is constant to within rounding, but its gradient is not.
        if (isBelowRounding(predicted) && remaining < 1 + Math.sqrt(function.getEpsilon())) {
            return getOffset(trial) < 0.99 * getOffset(current) || trial.free.length < current.free.length ? 1 : 0;
        }
        return (1 - remaining) * (1 + remaining) / predicted;
    }

    private boolean isBelowRounding(double reduction) {
        return reduction < 1e4 * function.getEpsilon();
    }

    private void accept(Iterate trial) {
        current = trial;
        double[] norms = trial.model.getColumnNorms();
        Arrays.setAll(scales, index -> Math.max(scales[index], norms[index]));
    }

    /** The trust-region step, with the variables fixed that it would push through their bound. */
    private double[] computeStep(Iterate origin, double maxNorm) {
        int[] free = origin.free;
        LinearModel model = origin.freeModel;
        while (true) {
            double[] freeScales = new double[free.length];
            for (int k = 0; k < free.length; k++) {
                freeScales[k] = scales[free[k]];
            }
            double[] step = expand(model.computeBoundedStep(freeScales, maxNorm), free);
            int[] movable = filterIndices(free, index -> !bounds.isBlocked(index, origin.point[index], step[index]));
            if (movable.length == free.length) {
                return step;
            }
            free = movable;
            model = origin.model.select(free);
        }
    }

    /** Follows {@code step} up to the first bound. */
    private double[] applyStep(Iterate origin, double[] step) {
        double[] point = origin.point.clone();
        double fraction = 1;
        int blocking = -1;
        for (int index = 0; index < step.length; index++) {
            double limit = step[index] > 0 ? bounds.upper()[index] : bounds.lower()[index];
            if (step[index] != 0 && (limit - point[index]) / step[index] < fraction) {
                fraction = (limit - point[index]) / step[index];
                blocking = index;
            }
        }
        boolean reachesBound = blocking >= 0 && hasApproachedBound[blocking];
        VectorArithmetic.addScaled(point, blocking < 0 || reachesBound ? fraction : BOUND_APPROACH * fraction, step);
        if (reachesBound) {
            point[blocking] = step[blocking] > 0 ? bounds.upper()[blocking] : bounds.lower()[blocking];
        } else if (blocking >= 0) {
            hasApproachedBound[blocking] = true;
        }
        return bounds.project(point);
    }

    private double[] expand(double[] values, int[] indices) {
        double[] expanded = new double[start.length];
        for (int k = 0; k < indices.length; k++) {
            expanded[indices[k]] = values[k];
        }
        return expanded;
    }

    private static int[] filterIndices(int[] indices, IntPredicate isKept) {
        int[] kept = new int[indices.length];
        int count = 0;
        for (int index : indices) {
            if (isKept.test(index)) {
                kept[count++] = index;
            }
        }
        return Arrays.copyOf(kept, count);
    }

    /** Bates and Watts' relative offset: the cosine between the residual and the column space of the Jacobian. */
    private static double getOffset(Iterate iterate) {
        double norm = iterate.model.getResidualNorm();
        return norm == 0 ? 0 : iterate.freeModel.getReducibleNorm() / norm;
    }

    private static Iterate createIterate(
            String operation, BoxBounds bounds, double[] point, Linearization linearization) {
        LinearModel model =
                new LinearModel(operation, linearization.elements(), linearization.outputSize(), point.length);
        int[] all = new int[point.length];
        Arrays.setAll(all, index -> index);
        int[] free = filterIndices(all, index -> !bounds.isBlocked(index, point[index], -model.computeGradient(index)));
        return new Iterate(point, model, free, model.select(free));
    }
}

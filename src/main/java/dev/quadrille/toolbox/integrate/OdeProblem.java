package dev.quadrille.toolbox.integrate;

import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.matrix.MatrixInternals.getDevice;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Progress;
import dev.quadrille.toolbox.ArgumentChecks;
import dev.quadrille.toolbox.ArrayFunction;
import dev.quadrille.toolbox.BoxBounds;
import dev.quadrille.toolbox.ConvergenceException;
import dev.quadrille.toolbox.HostValues;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleFunction;

/**
 * An initial value problem on Java arrays, with the trajectory so far. Its time runs from 0 to {@link #duration},
 * whatever the origin and direction of the user's times.
 */
final class OdeProblem implements AutoCloseable {
    static final String OPERATION = "solveOde";

    /** The default absolute tolerance of a component, as a multiple of {@code rtol} and its initial magnitude. */
    private static final double ABSOLUTE_TOLERANCE_FACTOR = 1e-4;

    /** By default, a step covers at most this fraction of the interval. */
    private static final double MAX_STEP_FRACTION = 0.1;

    /** A stop time that is within this fraction of the interval counts as reached. */
    private static final double STOP_TOLERANCE = 1e-9;

    private static final int PROGRESS_STEPS = 1000;

    final int size;
    final double duration;
    final double relativeTolerance;
    final double[] absoluteTolerances;

    private final double maxStep;

    /** The ascending times at which a step must end, so that it cannot pass over a pulse. */
    private final double[] stopTimes;

    private final OdeFunction function;
    private final Matrix initialState;
    private final double[] times;
    private final double direction;
    private final long maxStepCount;
    private final double[] trajectory;
    private final Progress progress = Progress.start(OPERATION, PROGRESS_STEPS);
    private Matrix lastSlope;
    private double time;
    private double[] state;
    private int outputCount;
    private long stepCount;
    private int progressCount;

    OdeProblem(OdeFunction function, double[] times, Matrix initialState, OdeOptions options) {
        this.function = function;
        this.times = times;
        this.initialState = initialState;
        this.lastSlope = initialState;
        state = ArgumentChecks.readFinite(OPERATION, "y0", initialState);
        size = state.length;
        direction = times[times.length - 1] < times[0] ? -1 : 1;
        duration = getOutputTime(times.length - 1);
        maxStep = Double.isNaN(options.maxStepSize) ? MAX_STEP_FRACTION * duration : options.maxStepSize;
        maxStepCount = options.maxStepCount;
        boolean hasDoubles = getDevice(initialState).supportsF64();
        relativeTolerance = Math.max(options.relativeTolerance, hasDoubles ? 0 : 100 * Math.ulp(1f));
        trajectory = HostValues.allocate(OPERATION, (long) times.length * size);
        while (outputCount < times.length && getOutputTime(outputCount) == 0) {
            System.arraycopy(state, 0, trajectory, size * outputCount++, size);
        }
        double[] slope = computeDerivative(0, state);
        for (int index = 0; index < size; index++) {
            if (!Double.isFinite(slope[index])) {
                throw ArgumentChecks.createError(
                        OPERATION,
                        "element " + index + " of the derivative is " + slope[index] + " at the first time, "
                                + times[0]);
            }
        }
        absoluteTolerances = chooseAbsoluteTolerances(options.absoluteTolerances, slope);
        stopTimes = Double.isNaN(options.maxStepSize) ? PulseDetector.findPulses(this, slope) : new double[0];
    }

    /** The longest step that may start now. */
    double getMaxStep() {
        int found = Arrays.binarySearch(stopTimes, time + STOP_TOLERANCE * duration);
        int next = found < 0 ? -found - 1 : found;
        return next < stopTimes.length ? Math.min(maxStep, stopTimes[next] - time) : maxStep;
    }

    int getOutputTimeCount() {
        return times.length;
    }

    double getTime() {
        return time;
    }

    double[] getState() {
        return state.clone();
    }

    long getStepCount() {
        return stepCount;
    }

    boolean isComplete() {
        return outputCount == times.length;
    }

    double[] computeDerivative(double elapsed, double[] y) {
        Interrupts.throwIfInterrupted(OPERATION);
        double[] slope =
                callFunction(elapsed, HostValues.createLike(y, initialState)).toVector();
        for (int index = 0; direction < 0 && index < size; index++) {
            slope[index] = -slope[index];
        }
        return slope;
    }

    /** The column-major Jacobian of {@link #computeDerivative}, with 0 for an element that is not finite. */
    double[] computeJacobian(double elapsed, double[] y) {
        double[] typical = new double[size];
        Arrays.setAll(
                typical, index -> Math.max(Math.abs(y[index]), 100 * absoluteTolerances[index] / relativeTolerance));
        double[] elements = new ArrayFunction(
                        OPERATION,
                        variable -> callFunction(elapsed, variable),
                        initialState,
                        typical,
                        BoxBounds.createUnbounded(size))
                .linearize(y)
                .elements();
        Arrays.setAll(elements, index -> Double.isFinite(elements[index]) ? direction * elements[index] : 0);
        return elements;
    }

    /** The error that component {@code index} may have at the given {@code magnitude}. */
    double getTolerance(int index, double magnitude) {
        return absoluteTolerances[index] + relativeTolerance * Math.abs(magnitude);
    }

    /** The root mean square of {@code vector}, relative to the tolerances for a step from {@code start} to {@code end}. */
    double computeErrorNorm(double[] vector, double[] start, double[] end) {
        double sum = 0;
        for (int index = 0; index < size; index++) {
            double ratio = vector[index] / getTolerance(index, Math.max(Math.abs(start[index]), Math.abs(end[index])));
            sum += ratio * ratio;
        }
        return Math.sqrt(sum / size);
    }

    /** Records an accepted step, and the outputs inside it from the method's {@code interpolant}. */
    void recordStep(double endTime, double[] endState, DoubleFunction<double[]> interpolant) {
        time = endTime;
        state = endState;
        while (outputCount < times.length && getOutputTime(outputCount) <= endTime) {
            double outputTime = getOutputTime(outputCount);
            double[] output = outputTime == endTime ? endState : interpolant.apply(outputTime);
            if (!Arrays.stream(output).allMatch(Double::isFinite)) {
                throw createConvergenceError(
                        "the derivative is not finite in the step that ends", "lower odeOptions().maxStep");
            }
            System.arraycopy(output, 0, trajectory, size * outputCount++, size);
        }
        for (; progressCount < PROGRESS_STEPS * (endTime / duration) - 1; progressCount++) {
            progress.advance();
        }
        if (++stepCount >= maxStepCount && !isComplete()) {
            throw createConvergenceError(
                    "reached the limit of " + maxStepCount + " steps", "raise odeOptions().maxSteps or rtol");
        }
    }

    ConvergenceException createConvergenceError(String reason, String hint) {
        return new ConvergenceException(
                OPERATION, reason + " at t=" + (times[0] + direction * time) + "; " + hint, state, initialState.cols());
    }

    /** The trajectory, with a row for each time. */
    Matrix createResult(Matrix outputTimes) {
        List<String> names = initialState.cols() == 1 ? initialState.rowNames() : initialState.columnNames();
        Matrix result = HostValues.createMatrix(trajectory, times.length, size, initialState);
        return HostValues.recordOrigin(result, OPERATION, List.of(initialState, outputTimes, lastSlope))
                .withColumnNames(names.size() == size ? names : List.of());
    }

    @Override
    public void close() {
        progress.close();
    }

    double getOutputTime(int index) {
        return direction * (times[index] - times[0]);
    }

    private Matrix callFunction(double elapsed, Matrix y) {
        Matrix slope = function.computeDerivative(times[0] + direction * elapsed, y);
        boolean isVector = Math.min(slope.rows(), slope.cols()) == 1;
        if (slope.size() != size || (!isVector && slope.rows() != initialState.rows())) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    OPERATION,
                    "the derivative is " + formatShape(slope) + " but y0 is " + formatShape(initialState));
        }
        lastSlope = slope;
        return slope.dtype().isFloating() ? slope : slope.to(y.dtype());
    }

    /** A component that starts at 0 gets the scale of the smallest other one, or else that of its initial motion. */
    private double[] chooseAbsoluteTolerances(double[] given, double[] slope) {
        if (given.length > 1 && given.length != size) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    OPERATION,
                    "atol must have 1 or " + size + " elements, got " + given.length);
        }
        double largest = 0;
        for (double value : state) {
            largest = Math.max(largest, Math.abs(value));
        }
        // A smaller component is rounding noise, as in sin(pi), or the tail of a profile.
        double negligible = largest * 1e-12;
        double smallest = 1;
        for (int index = 0; index < size; index++) {
            double magnitude = largest > 0 ? Math.abs(state[index]) : Math.abs(slope[index]) * duration;
            smallest = magnitude > negligible ? Math.min(smallest, magnitude) : smallest;
        }
        double[] tolerances = new double[size];
        for (int index = 0; index < size; index++) {
            double magnitude = Math.abs(state[index]) > negligible ? Math.abs(state[index]) : smallest;
            tolerances[index] = given.length > 0
                    ? given[index % given.length]
                    : Math.max(ABSOLUTE_TOLERANCE_FACTOR * relativeTolerance * magnitude, Double.MIN_NORMAL);
        }
        return tolerances;
    }
}

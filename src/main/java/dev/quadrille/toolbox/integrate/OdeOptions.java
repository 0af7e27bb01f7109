package dev.quadrille.toolbox.integrate;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.toolbox.ArgumentChecks;

/** The immutable options of {@code solveOde}. Each method returns a modified copy. */
public final class OdeOptions {
    /** A relative tolerance of 1e-8, an absolute one derived from {@code y0}, and at most a million steps. */
    public static final OdeOptions DEFAULT = new OdeOptions(1e-8, new double[0], false, Double.NaN, 1_000_000);

    private static final String OPERATION = "odeOptions";
    private static final double MIN_RTOL = 1e-14;

    final double relativeTolerance;

    /** Empty for the default; otherwise one element for all components, or one for each. */
    final double[] absoluteTolerances;

    final boolean isStiff;

    /** NaN for the default. */
    final double maxStepSize;

    final long maxStepCount;

    private OdeOptions(
            double relativeTolerance,
            double[] absoluteTolerances,
            boolean isStiff,
            double maxStepSize,
            long maxStepCount) {
        this.relativeTolerance = relativeTolerance;
        this.absoluteTolerances = absoluteTolerances;
        this.isStiff = isStiff;
        this.maxStepSize = maxStepSize;
        this.maxStepCount = maxStepCount;
    }

    /** Keeps the error of each step below {@code atol + rtol * |y|}; {@code rtol} is from 1e-14 to 0.1. */
    public OdeOptions rtol(double rtol) {
        if (!(rtol >= MIN_RTOL && rtol <= 0.1)) {
            throw ArgumentChecks.createError(OPERATION, "rtol must be from " + MIN_RTOL + " to 0.1, got " + rtol);
        }
        return new OdeOptions(rtol, absoluteTolerances, isStiff, maxStepSize, maxStepCount);
    }

    /** Sets the positive absolute tolerance {@code atol} of every component. */
    public OdeOptions atol(double atol) {
        return withAbsoluteTolerances(new double[] {atol});
    }

    /** Sets the positive absolute tolerance of each component to its element of {@code atol}. */
    public OdeOptions atol(Matrix atol) {
        return withAbsoluteTolerances(ArgumentChecks.readFinite(OPERATION, "atol", atol));
    }

    /** Uses the implicit method from the start, instead of switching to it when stiffness is detected. */
    public OdeOptions stiff() {
        return new OdeOptions(relativeTolerance, absoluteTolerances, true, maxStepSize, maxStepCount);
    }

    /** Takes no step longer than {@code size}, so that a short pulse in the input is not skipped. */
    public OdeOptions maxStep(double size) {
        ArgumentChecks.requirePositive(OPERATION, "maxStep", size);
        return new OdeOptions(relativeTolerance, absoluteTolerances, isStiff, size, maxStepCount);
    }

    /** Fails after {@code count} steps. */
    public OdeOptions maxSteps(long count) {
        ArgumentChecks.requireInRange(OPERATION, "maxSteps", count, 1, Long.MAX_VALUE);
        return new OdeOptions(relativeTolerance, absoluteTolerances, isStiff, maxStepSize, count);
    }

    private OdeOptions withAbsoluteTolerances(double[] tolerances) {
        for (double tolerance : tolerances) {
            ArgumentChecks.requirePositive(OPERATION, "atol", tolerance);
        }
        return new OdeOptions(relativeTolerance, tolerances, isStiff, maxStepSize, maxStepCount);
    }

    @Override
    public String toString() {
        return "OdeOptions[rtol=" + relativeTolerance + ", stiff=" + isStiff + ", maxSteps=" + maxStepCount + "]";
    }
}

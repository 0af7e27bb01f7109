package dev.quadrille.toolbox.optimize;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.toolbox.ArgumentChecks;
import dev.quadrille.toolbox.BoxBounds;

/** The immutable options of {@code minimize}. Each method returns a modified copy. */
public final class MinimizeOptions {
    /** No bounds, a tolerance of 1e-14, and at most 20,000 iterations. */
    public static final MinimizeOptions DEFAULT = new MinimizeOptions(
            new double[] {Double.NEGATIVE_INFINITY}, new double[] {Double.POSITIVE_INFINITY}, 1e-14, 20_000);

    private final double[] lower;
    private final double[] upper;
    private final double tolerance;
    private final int maxIterations;

    private MinimizeOptions(double[] lower, double[] upper, double tolerance, int maxIterations) {
        this.lower = lower;
        this.upper = upper;
        this.tolerance = tolerance;
        this.maxIterations = maxIterations;
    }

    /** Keeps each element between its elements of {@code lower} and {@code upper}, which may be infinite. */
    public MinimizeOptions bounds(Matrix lower, Matrix upper) {
        return new MinimizeOptions(lower.toVector(), upper.toVector(), tolerance, maxIterations);
    }

    /** Keeps every element between {@code lower} and {@code upper}, which may be infinite. */
    public MinimizeOptions bounds(double lower, double upper) {
        return new MinimizeOptions(new double[] {lower}, new double[] {upper}, tolerance, maxIterations);
    }

    /** Stops once iterations reduce the loss by less than the fraction {@code tolerance} of its magnitude. */
    public MinimizeOptions tolerance(double tolerance) {
        return new MinimizeOptions(
                lower, upper, ArgumentChecks.requirePositive("minimizeOptions", "tolerance", tolerance), maxIterations);
    }

    /** Fails after {@code count} iterations without convergence. */
    public MinimizeOptions maxIterations(int count) {
        ArgumentChecks.requireInRange("maxIterations", "count", count, 1, Integer.MAX_VALUE);
        return new MinimizeOptions(lower, upper, tolerance, count);
    }

    BoxBounds createBounds(String operation, int size) {
        return BoxBounds.create(operation, lower, upper, size);
    }

    double getTolerance() {
        return tolerance;
    }

    int getMaxIterations() {
        return maxIterations;
    }

    @Override
    public String toString() {
        return "MinimizeOptions[tolerance=" + tolerance + ", maxIterations=" + maxIterations + "]";
    }
}

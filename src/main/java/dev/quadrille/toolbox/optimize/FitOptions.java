package dev.quadrille.toolbox.optimize;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.toolbox.ArgumentChecks;
import org.jspecify.annotations.Nullable;

/** The immutable options of {@code curveFit}. Each method returns a modified copy. */
public final class FitOptions {
    /** No weights, no bounds, and at most 1,000 iterations. */
    public static final FitOptions DEFAULT = new FitOptions(null, false, MinimizeOptions.DEFAULT.maxIterations(1000));

    private final @Nullable Matrix residualScales;
    private final boolean isAbsoluteSigma;
    private final MinimizeOptions limits;

    private FitOptions(@Nullable Matrix residualScales, boolean isAbsoluteSigma, MinimizeOptions limits) {
        this.residualScales = residualScales;
        this.isAbsoluteSigma = isAbsoluteSigma;
        this.limits = limits;
    }

    /** Divides each residual by {@code sigma}, the positive standard deviation of its observation. */
    public FitOptions sigma(Matrix sigma) {
        for (double value : ArgumentChecks.readFinite("fitOptions", "sigma", sigma)) {
            ArgumentChecks.requirePositive("fitOptions", "sigma", value);
        }
        return new FitOptions(sigma.rdiv(1.0), isAbsoluteSigma, limits);
    }

    /** Multiplies each squared residual by its element of {@code weights}. A weight of 0 excludes the observation. */
    public FitOptions weights(Matrix weights) {
        for (double value : ArgumentChecks.readFinite("fitOptions", "weights", weights)) {
            if (value < 0) {
                throw ArgumentChecks.createError("fitOptions", "weights must not be negative, got " + value);
            }
        }
        return new FitOptions(weights.pow(0.5), isAbsoluteSigma, limits);
    }

    /** Treats sigma as known exactly, so that the covariance is not rescaled by the variance of the residuals. */
    public FitOptions absoluteSigma() {
        return new FitOptions(residualScales, true, limits);
    }

    /** Keeps each parameter between its elements of {@code lower} and {@code upper}, which may be infinite. */
    public FitOptions bounds(Matrix lower, Matrix upper) {
        return new FitOptions(residualScales, isAbsoluteSigma, limits.bounds(lower, upper));
    }

    /** Keeps every parameter between {@code lower} and {@code upper}, which may be infinite. */
    public FitOptions bounds(double lower, double upper) {
        return new FitOptions(residualScales, isAbsoluteSigma, limits.bounds(lower, upper));
    }

    /** Fails after {@code count} iterations without convergence. */
    public FitOptions maxIterations(int count) {
        return new FitOptions(residualScales, isAbsoluteSigma, limits.maxIterations(count));
    }

    @Nullable
    Matrix getResidualScales() {
        return residualScales;
    }

    boolean isAbsoluteSigma() {
        return isAbsoluteSigma;
    }

    MinimizeOptions getLimits() {
        return limits;
    }

    @Override
    public String toString() {
        return "FitOptions[weighted=" + (residualScales != null) + ", absoluteSigma=" + isAbsoluteSigma
                + ", maxIterations=" + limits.getMaxIterations() + "]";
    }
}

package dev.quadrille.matrix;

import static dev.quadrille.matrix.MatrixInternals.formatShape;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.ops.WindowStatistics;
import java.util.function.Function;

/**
 * Moving statistics over windows of consecutive rows, or of elements of a row vector. A result has the shape of the
 * data, and is NaN where the window is incomplete or contains NaN. The cost does not depend on the window's length,
 * except by its logarithm for quantiles.
 */
public final class Rolling {
    private final Matrix data;
    private final long window;
    private final long lead;

    Rolling(Matrix data, long window, long lead) {
        if (window < 1) {
            throw new QuadrilleException(ErrorCode.BAD_ARGUMENT, "rolling", "window must be at least 1, got " + window);
        }
        this.data = MatrixInternals.requirePlain(data);
        this.window = window;
        this.lead = lead;
    }

    /** The same windows, each centered on its result instead of ending there. */
    public Rolling centered() {
        return new Rolling(data, window, (window - 1) / 2);
    }

    /** The sum of each window. */
    public Matrix sum() {
        return apply(WindowStatistics::computeSum);
    }

    /** The mean of each window. */
    public Matrix mean() {
        return apply(WindowStatistics::computeMean);
    }

    /** The variance of each window, dividing by n - 1. */
    public Matrix variance() {
        return apply(windows -> windows.computeVariance(1));
    }

    /** The standard deviation of each window, dividing by n - 1 as pandas does. */
    public Matrix std() {
        return apply(windows -> windows.computeVariance(1).sqrt());
    }

    /** The standard deviation of each window, dividing by {@code n - ddof}. */
    public Matrix std(int ddof) {
        return apply(windows -> windows.computeVariance(ddof).sqrt());
    }

    /** The minimum of each window. */
    public Matrix min() {
        return apply(WindowStatistics::computeMinimum);
    }

    /** The maximum of each window. */
    public Matrix max() {
        return apply(WindowStatistics::computeMaximum);
    }

    /** The median of each window. */
    public Matrix median() {
        return apply(windows -> windows.computeQuantile(0.5));
    }

    /** The quantile {@code q}, from 0 to 1, of each window, interpolated linearly. */
    public Matrix quantile(double q) {
        return apply(windows -> windows.computeQuantile(q));
    }

    @Override
    public String toString() {
        return "Rolling windows of " + window + " over " + formatShape(data)
                + "; call mean(), sum(), std(), min(), max() or median()";
    }

    private Matrix apply(Function<WindowStatistics, Matrix> statistic) {
        return WindowStatistics.apply(data, window, lead, statistic);
    }
}

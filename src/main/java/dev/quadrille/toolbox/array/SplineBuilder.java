package dev.quadrille.toolbox.array;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.toolbox.ArgumentChecks;
import dev.quadrille.toolbox.HostValues;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;

/** Builds cubic Hermite splines, whose slopes at the knots are computed on the host. */
public final class SplineBuilder {
    private static final int ORDER = 4;

    private SplineBuilder() {}

    /** The twice differentiable spline whose first two and last two pieces are each one cubic. */
    public static Spline buildNotAKnot(Matrix xp, Matrix fp) {
        return build("spline", xp, fp, SplineBuilder::solveNotAKnotSlopes);
    }

    /** Fritsch and Butland's shape-preserving interpolant. */
    public static Spline buildMonotonic(Matrix xp, Matrix fp) {
        return build("pchip", xp, fp, SplineBuilder::computeMonotonicSlopes);
    }

    /** {@code slopeRule} maps the widths and secant slopes of at least two intervals to the slopes at the knots. */
    private static Spline build(String operation, Matrix xp, Matrix fp, BinaryOperator<double[]> slopeRule) {
        Matrix knots = HostValues.toFloating(ArgumentChecks.requireVector(operation, "xp", xp))
                .withColumnNames()
                .withRowNames();
        Matrix values = HostValues.toFloating(ArgumentChecks.requireRows(operation, "fp", fp, knots.rows(), "xp"));
        double[] widths = readWidths(operation, knots);
        double[] y = ArgumentChecks.readFinite(operation, "fp", values);
        int count = widths.length;
        int cols = (int) values.cols();
        double[][] table = new double[ORDER][count * cols];
        double[] secants = new double[count];
        for (int col = 0; col < cols; col++) {
            for (int k = 0; k < count; k++) {
                secants[k] = (y[(k + 1) * cols + col] - y[k * cols + col]) / widths[k];
            }
            double[] slopes = count == 1 ? new double[] {secants[0], secants[0]} : slopeRule.apply(widths, secants);
            for (int k = 0; k < count; k++) {
                double bend = (slopes[k] + slopes[k + 1] - 2 * secants[k]) / widths[k];
                table[0][k * cols + col] = bend / widths[k];
                table[1][k * cols + col] = (secants[k] - slopes[k]) / widths[k] - bend;
                table[2][k * cols + col] = slopes[k];
                table[3][k * cols + col] = y[k * cols + col];
            }
        }
        List<Matrix> coefficients = new ArrayList<>();
        for (double[] powers : table) {
            Matrix typed = HostValues.createMatrix(powers, count, cols, knots)
                    .to(knots.dtype().promote(values.dtype()).arithmetic());
            coefficients.add(
                    HostValues.recordOrigin(typed, "the knots and values of " + operation, List.of(knots, values))
                            .withColumnNames(values.columnNames()));
        }
        return new Spline(knots, List.copyOf(coefficients));
    }

    private static double[] readWidths(String operation, Matrix knots) {
        double[] x = ArgumentChecks.readFinite(operation, "xp", knots);
        if (x.length < 2) {
            throw ArgumentChecks.createError(operation, "needs at least 2 points, got " + x.length);
        }
        double[] widths = new double[x.length - 1];
        for (int k = 0; k < widths.length; k++) {
            widths[k] = x[k + 1] - x[k];
            if (widths[k] <= 0) {
                throw ArgumentChecks.createError(
                        operation,
                        "xp must be strictly increasing, but element " + (k + 1) + " is " + x[k + 1] + " after "
                                + x[k]);
            }
        }
        return widths;
    }

    private static double[] solveNotAKnotSlopes(double[] h, double[] secants) {
        int last = h.length;
        if (last == 2) {
            double middle = (h[1] * secants[0] + h[0] * secants[1]) / (h[0] + h[1]);
            return new double[] {2 * secants[0] - middle, middle, 2 * secants[1] - middle};
        }
        // The tridiagonal system is eliminated forward: slopes[k] + upper[k] slopes[k + 1] is then known.
        double[] upper = new double[last];
        double[] slopes = new double[last + 1];
        upper[0] = (h[0] + h[1]) / h[1];
        slopes[0] = computeEndCondition(h[0], h[1], secants[0], secants[1]) / h[1];
        for (int k = 1; k < last; k++) {
            double pivot = 2 * (h[k - 1] + h[k]) - h[k] * upper[k - 1];
            upper[k] = h[k - 1] / pivot;
            slopes[k] = (3 * (h[k] * secants[k - 1] + h[k - 1] * secants[k]) - h[k] * slopes[k - 1]) / pivot;
        }
        double span = h[last - 1] + h[last - 2];
        double end = computeEndCondition(h[last - 1], h[last - 2], secants[last - 1], secants[last - 2]);
        slopes[last] = (end - span * slopes[last - 1]) / (h[last - 2] - span * upper[last - 1]);
        for (int k = last - 1; k >= 0; k--) {
            slopes[k] -= upper[k] * slopes[k + 1];
        }
        return slopes;
    }

    /** The value of {@code inner * endSlope + (outer + inner) * nextSlope} for a continuous third derivative. */
    private static double computeEndCondition(double outer, double inner, double outerSecant, double innerSecant) {
        return ((3 * outer + 2 * inner) * inner * outerSecant + outer * outer * innerSecant) / (outer + inner);
    }

    private static double[] computeMonotonicSlopes(double[] h, double[] secants) {
        int last = h.length;
        double[] slopes = new double[last + 1];
        for (int k = 1; k < last; k++) {
            if (Math.signum(secants[k - 1]) * Math.signum(secants[k]) > 0) {
                slopes[k] = 3
                        * (h[k - 1] + h[k])
                        / ((2 * h[k] + h[k - 1]) / secants[k - 1] + (h[k] + 2 * h[k - 1]) / secants[k]);
            }
        }
        slopes[0] = computeMonotonicEndSlope(h[0], h[1], secants[0], secants[1]);
        slopes[last] = computeMonotonicEndSlope(h[last - 1], h[last - 2], secants[last - 1], secants[last - 2]);
        return slopes;
    }

    private static double computeMonotonicEndSlope(double outer, double inner, double outerSecant, double innerSecant) {
        double slope = ((2 * outer + inner) * outerSecant - outer * innerSecant) / (outer + inner);
        return Math.clamp(slope, Math.min(0, 3 * outerSecant), Math.max(0, 3 * outerSecant));
    }
}

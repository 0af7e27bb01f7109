package dev.quadrille.functions;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Rolling;
import dev.quadrille.matrix.ops.MissingStatistics;
import dev.quadrille.toolbox.array.SampledCalculus;
import dev.quadrille.toolbox.array.SortedSearch;
import dev.quadrille.toolbox.array.Spline;
import dev.quadrille.toolbox.array.SplineBuilder;

/** The free functions for ordered data, interpolation and missing values. */
public class SeriesFunctions extends SpecialFunctions {
    SeriesFunctions() {}

    /**
     * The cumulative maximum of a vector; NaN propagates.
     *
     * {@snippet :
     * cummax(column(1, 3, 2, 5))
     * }
     */
    public static Matrix cummax(Matrix x) {
        return x.cummax();
    }

    /** The cumulative maximum of each column ({@code axis} 0) or row ({@code axis} 1). */
    public static Matrix cummax(Matrix x, int axis) {
        return x.cummax(axis);
    }

    /**
     * The cumulative minimum of a vector; NaN propagates.
     *
     * {@snippet :
     * cummin(column(1, 3, 2, 5))
     * }
     */
    public static Matrix cummin(Matrix x) {
        return x.cummin();
    }

    /** The cumulative minimum of each column ({@code axis} 0) or row ({@code axis} 1). */
    public static Matrix cummin(Matrix x, int axis) {
        return x.cummin(axis);
    }

    /**
     * The windows of {@code window} consecutive rows, or of elements of a row vector, for moving statistics.
     *
     * {@snippet :
     * rolling(column(1, 2, 4, 8), 2).mean()
     * }
     */
    public static Rolling rolling(Matrix x, long window) {
        return x.rolling(window);
    }

    /**
     * Fills each run of NaN in a column, or in a row vector, linearly between its neighbors. NaN before the first
     * value or after the last stays.
     *
     * {@snippet :
     * interpolateNaN(column(1, Double.NaN, Double.NaN, 4))
     * }
     */
    public static Matrix interpolateNaN(Matrix x) {
        return x.interpolateNaN();
    }

    /** Fills each run of NaN linearly in {@code times}, an increasing vector with the time of each row. */
    public static Matrix interpolateNaN(Matrix x, Matrix times) {
        return x.interpolateNaN(times);
    }

    /**
     * Replaces each NaN with the last value above it in its column, or before it in a row vector.
     *
     * {@snippet :
     * fillForward(column(1, Double.NaN, 3))
     * }
     */
    public static Matrix fillForward(Matrix x) {
        return x.fillForward();
    }

    /**
     * Replaces each NaN with the next value below it in its column, or after it in a row vector.
     *
     * {@snippet :
     * fillBackward(column(1, Double.NaN, 3))
     * }
     */
    public static Matrix fillBackward(Matrix x) {
        return x.fillBackward();
    }

    /**
     * Repeats each element of a vector {@code repeats} times.
     *
     * {@snippet :
     * repeat(row(1, 2), 3)
     * }
     */
    public static Matrix repeat(Matrix x, long repeats) {
        return x.repeat(repeats);
    }

    /** Repeats each row ({@code axis} 0) or column ({@code axis} 1) {@code repeats} times. */
    public static Matrix repeat(Matrix x, long repeats, int axis) {
        return x.repeat(repeats, axis);
    }

    /**
     * The median of all elements, skipping NaN.
     *
     * {@snippet :
     * nanMedian(column(1, Double.NaN, 3, 10))
     * }
     */
    public static Matrix nanMedian(Matrix x) {
        return x.nanMedian();
    }

    /** The median of each column ({@code axis} 0) or row ({@code axis} 1), skipping NaN. */
    public static Matrix nanMedian(Matrix x, int axis) {
        return x.nanMedian(axis);
    }

    /**
     * The quantile {@code q}, from 0 to 1, of all elements, skipping NaN.
     *
     * {@snippet :
     * nanQuantile(column(1, Double.NaN, 3, 10), 0.25)
     * }
     */
    public static Matrix nanQuantile(Matrix x, double q) {
        return x.nanQuantile(q);
    }

    /** The quantile {@code q}, from 0 to 1, of each column ({@code axis} 0) or row ({@code axis} 1), skipping NaN. */
    public static Matrix nanQuantile(Matrix x, double q, int axis) {
        return x.nanQuantile(q, axis);
    }

    /**
     * Pearson's correlation between each pair of columns of {@code x}, over the rows in which both are present.
     *
     * {@snippet :
     * var m = matrix("1 2; 2 nan; 3 7; 4 8");
     * nanCorr(m)
     * }
     */
    public static Matrix nanCorr(Matrix x) {
        return MissingStatistics.computePairwise(x, true);
    }

    /**
     * The covariance, dividing by n - 1, between each pair of columns of {@code x}, over the rows in which both are
     * present.
     *
     * {@snippet :
     * var m = matrix("1 2; 2 nan; 3 7; 4 8");
     * nanCov(m)
     * }
     */
    public static Matrix nanCov(Matrix x) {
        return MissingStatistics.computePairwise(x, false);
    }

    /**
     * Linear interpolation at {@code x} between the points with increasing coordinates {@code xp} and values
     * {@code fp}. Outside {@code xp} the end values are repeated. If {@code fp} has several columns, the result has
     * a row for each element of {@code x}.
     *
     * {@snippet :
     * interp(column(0.5, 1.5), column(0, 1, 2), column(0, 10, 0))
     * }
     */
    public static Matrix interp(Matrix x, Matrix xp, Matrix fp) {
        return SortedSearch.interpolate(x, xp, fp);
    }

    /** Linear interpolation at the number {@code x} between the points {@code xp} and values {@code fp}. */
    public static double interp(double x, Matrix xp, Matrix fp) {
        return SortedSearch.interpolate(x, xp, fp);
    }

    /**
     * The cubic spline, with not-a-knot ends, through the points with strictly increasing coordinates {@code xp} and
     * values {@code fp}.
     *
     * {@snippet :
     * var curve = spline(column(0, 1, 2, 3), column(0, 1, 8, 27));
     * curve.apply(column(0.5, 2.5))
     * }
     */
    public static Spline spline(Matrix xp, Matrix fp) {
        return SplineBuilder.buildNotAKnot(xp, fp);
    }

    /**
     * The piecewise cubic through the points {@code xp} and values {@code fp} that is monotonic wherever they are,
     * and so never overshoots.
     *
     * {@snippet :
     * pchip(column(0, 1, 2, 3), column(0, 0, 1, 1)).apply(1.5)
     * }
     */
    public static Spline pchip(Matrix xp, Matrix fp) {
        return SplineBuilder.buildMonotonic(xp, fp);
    }

    /**
     * The derivative of the samples in the vector {@code f}, at unit spacing: central differences inside, one-sided
     * at the ends.
     *
     * {@snippet :
     * gradient(column(1, 4, 9, 16))
     * }
     */
    public static Matrix gradient(Matrix f) {
        return gradient(f, 1.0);
    }

    /** The derivative of the samples in the vector {@code f}, which are {@code dx} apart. */
    public static Matrix gradient(Matrix f, double dx) {
        return gradient(f, dx, SampledCalculus.getVectorAxis("gradient", f));
    }

    /**
     * The derivative of the samples {@code f} down each column ({@code axis} 0) or along each row ({@code axis} 1),
     * which are {@code dx} apart.
     */
    public static Matrix gradient(Matrix f, double dx, int axis) {
        return SampledCalculus.create("gradient", f, dx, axis).differentiate();
    }

    /** The derivative of the samples in the vector {@code f}, at the coordinates {@code x}. */
    public static Matrix gradient(Matrix f, Matrix x) {
        return gradient(f, x, SampledCalculus.getVectorAxis("gradient", f));
    }

    /**
     * The derivative of the samples {@code f} down each column ({@code axis} 0) or along each row ({@code axis} 1),
     * at the coordinates {@code x}.
     */
    public static Matrix gradient(Matrix f, Matrix x, int axis) {
        return SampledCalculus.create("gradient", f, x, axis).differentiate();
    }

    /**
     * The integral of the samples in the vector {@code y} by the trapezoidal rule, at unit spacing.
     *
     * {@snippet :
     * trapezoid(column(0, 1, 4))
     * }
     */
    public static Matrix trapezoid(Matrix y) {
        return trapezoid(y, 1.0);
    }

    /** The trapezoidal integral of the samples in the vector {@code y}, which are {@code dx} apart. */
    public static Matrix trapezoid(Matrix y, double dx) {
        return trapezoid(y, dx, SampledCalculus.getVectorAxis("trapezoid", y));
    }

    /**
     * The trapezoidal integral of each column ({@code axis} 0) or row ({@code axis} 1) of the samples {@code y},
     * which are {@code dx} apart.
     */
    public static Matrix trapezoid(Matrix y, double dx, int axis) {
        return SampledCalculus.create("trapezoid", y, dx, axis).integrate();
    }

    /** The trapezoidal integral of the samples in the vector {@code y}, at the coordinates {@code x}. */
    public static Matrix trapezoid(Matrix y, Matrix x) {
        return trapezoid(y, x, SampledCalculus.getVectorAxis("trapezoid", y));
    }

    /**
     * The trapezoidal integral of each column ({@code axis} 0) or row ({@code axis} 1) of the samples {@code y}, at
     * the coordinates {@code x}.
     */
    public static Matrix trapezoid(Matrix y, Matrix x, int axis) {
        return SampledCalculus.create("trapezoid", y, x, axis).integrate();
    }

    /**
     * The cumulative (from 0) integral of the samples in the vector {@code y} by the trapezoidal rule, at unit
     * spacing.
     *
     * {@snippet :
     * cumulativeTrapezoid(column(0, 1, 4))
     * }
     */
    public static Matrix cumulativeTrapezoid(Matrix y) {
        return cumulativeTrapezoid(y, 1.0);
    }

    /**
     * The cumulative (from 0) trapezoidal integral of the samples in the vector {@code y}, which are {@code dx}
     * apart.
     */
    public static Matrix cumulativeTrapezoid(Matrix y, double dx) {
        return cumulativeTrapezoid(y, dx, SampledCalculus.getVectorAxis("cumulativeTrapezoid", y));
    }

    /**
     * The cumulative (from 0) trapezoidal integral of each column ({@code axis} 0) or row ({@code axis} 1) of the
     * samples {@code y}, which are {@code dx} apart.
     */
    public static Matrix cumulativeTrapezoid(Matrix y, double dx, int axis) {
        return SampledCalculus.create("cumulativeTrapezoid", y, dx, axis).integrateCumulatively();
    }

    /**
     * The cumulative (from 0) trapezoidal integral of the samples in the vector {@code y}, at the coordinates
     * {@code x}.
     */
    public static Matrix cumulativeTrapezoid(Matrix y, Matrix x) {
        return cumulativeTrapezoid(y, x, SampledCalculus.getVectorAxis("cumulativeTrapezoid", y));
    }

    /**
     * The cumulative (from 0) trapezoidal integral of each column ({@code axis} 0) or row ({@code axis} 1) of the
     * samples {@code y}, at the coordinates {@code x}.
     */
    public static Matrix cumulativeTrapezoid(Matrix y, Matrix x, int axis) {
        return SampledCalculus.create("cumulativeTrapezoid", y, x, axis).integrateCumulatively();
    }

    /**
     * Adds multiples of 2 pi to the angles in the vector {@code p}, so that no neighbors differ by more than pi.
     *
     * {@snippet :
     * unwrap(column(2, 3, -2.3, -1.3))
     * }
     */
    public static Matrix unwrap(Matrix p) {
        return unwrap(p, SampledCalculus.getVectorAxis("unwrap", p));
    }

    /** Unwraps the angles {@code p} down each column ({@code axis} 0) or along each row ({@code axis} 1). */
    public static Matrix unwrap(Matrix p, int axis) {
        return SampledCalculus.create("unwrap", p, 1.0, axis).unwrapPhase();
    }
}

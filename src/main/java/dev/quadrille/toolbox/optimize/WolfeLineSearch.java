package dev.quadrille.toolbox.optimize;

import dev.quadrille.toolbox.ArrayFunction;
import dev.quadrille.toolbox.BoxBounds;
import dev.quadrille.toolbox.Linearization;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds a step that satisfies the weak Wolfe conditions, along a ray projected onto box bounds. */
final class WolfeLineSearch {
    private static final double SUFFICIENT_DECREASE = 1e-4;
    private static final double CURVATURE = 0.9;
    private static final double EXPANSION = 8;
    private static final int MAX_TRIALS = 60;

    /** A point with the finite loss and gradient there. */
    @SuppressWarnings("ArrayRecordComponent")
    record LossPoint(double[] x, double value, double[] gradient) {
        static LossPoint create(double[] x, Linearization linearization) {
            return new LossPoint(x, linearization.getValue(0), Arrays.copyOf(linearization.elements(), x.length));
        }
    }

    private record LineSample(double step, double value, double slope) {}

    private final ArrayFunction function;
    private final BoxBounds bounds;
    private boolean endedAtDomainEdge;

    WolfeLineSearch(ArrayFunction function, BoxBounds bounds) {
        this.function = function;
        this.bounds = bounds;
    }

    /** Whether the last search was still descending where the loss stops being finite. */
    boolean hasEndedAtDomainEdge() {
        return endedAtDomainEdge;
    }

    /** The loss at {@code x}, or null if it or its gradient is not finite. */
    @Nullable
    LossPoint evaluate(double[] x) {
        Linearization linearization = function.tryLinearize(x, null);
        return linearization == null || linearization.findNonFinite() >= 0 ? null : LossPoint.create(x, linearization);
    }

    /**
     * Returns the accepted point, or {@code origin} if no step along {@code direction} reduces the loss.
     *
     * @param resolution the search ends once it has bracketed the step to within this
     */
    LossPoint search(LossPoint origin, double[] direction, double initialStep, double resolution) {
        double initialSlope = VectorArithmetic.dot(origin.gradient, direction);
        double noise = 4 * function.getEpsilon() * Math.abs(origin.value);
        LineSample low = new LineSample(0, origin.value, initialSlope);
        LineSample high = null;
        LossPoint best = origin;
        double step = initialStep;
        endedAtDomainEdge = false;
        for (int trial = 0; trial < MAX_TRIALS; trial++) {
            double[] x = new double[direction.length];
            double linearChange = 0;
            for (int index = 0; index < x.length; index++) {
                x[index] = bounds.clamp(index, origin.x[index] + step * direction[index]);
                linearChange += origin.gradient[index] * (x[index] - origin.x[index]);
            }
            if (high != null
                    && (Arrays.equals(x, best.x) || high.step - low.step < Math.max(resolution, 1e-6 * low.step))) {
                break;
            }
            LossPoint point = evaluate(x);
            double slope = point == null ? Double.NaN : computeSlope(point, direction);
            // Within the rounding error of the loss, the slope decides (Hager and Zhang's approximate conditions).
            boolean isLower = point != null
                    && point.value <= low.value + noise
                    && (point.value < origin.value + SUFFICIENT_DECREASE * linearChange - noise
                            || slope <= -0.8 * initialSlope);
            if (point == null || !isLower) {
                high = new LineSample(step, point == null ? Double.NaN : point.value, slope);
            } else if (slope >= CURVATURE * initialSlope) {
                return point;
            } else {
                low = new LineSample(step, point.value, slope);
                best = point;
            }
            if (high != null && findParabolaMinimum(low, high, noise) < resolution) {
                break;
            }
            step = high == null ? EXPANSION * step : interpolate(low, high);
        }
        if (high == null) {
            throw function.createConvergenceError(
                    "the loss has no lower bound; it has decreased to " + best.value, best.x);
        }
        endedAtDomainEdge = Double.isNaN(high.value);
        return best;
    }

    private double computeSlope(LossPoint point, double[] direction) {
        double slope = 0;
        for (int index = 0; index < direction.length; index++) {
            if (!bounds.isBlocked(index, point.x[index], direction[index])) {
                slope += point.gradient[index] * direction[index];
            }
        }
        return slope;
    }

    /** The distance from {@code low} to the minimum, if the samples fit a convex parabola; otherwise NaN. */
    private static double findParabolaMinimum(LineSample low, LineSample high, double noise) {
        double width = high.step - low.step;
        double rise = high.value - low.value;
        boolean isParabola = Math.abs(rise - width * (low.slope + high.slope) / 2) <= 0.1 * Math.abs(rise) + noise;
        return isParabola && high.slope > 0 ? width * low.slope / (low.slope - high.slope) : Double.NaN;
    }

    /** The minimizer of the cubic through both samples, kept away from the ends of the interval. */
    private static double interpolate(LineSample low, LineSample high) {
        double width = high.step - low.step;
        double mixed = low.slope + high.slope - 3 * (high.value - low.value) / width;
        double root = Math.sqrt(mixed * mixed - low.slope * high.slope);
        double fraction = 1 - (high.slope + root - mixed) / (high.slope - low.slope + 2 * root);
        boolean isFirst = low.step == 0;
        double fallback = isFirst ? 0.1 : 0.5;
        return low.step + width * (Double.isNaN(fraction) ? fallback : Math.clamp(fraction, isFirst ? 1e-3 : 0.1, 0.7));
    }
}

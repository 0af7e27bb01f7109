package dev.quadrille.toolbox.integrate;

import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.toolbox.integrate.LegendreRule.ORDER;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Progress;
import dev.quadrille.session.Session;
import dev.quadrille.toolbox.ArgumentChecks;
import dev.quadrille.toolbox.ConvergenceException;
import dev.quadrille.toolbox.HostValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/**
 * Globally adaptive Gauss-Legendre quadrature. Each round bisects every panel with a large error, and evaluates the
 * integrand at all new nodes in one call.
 */
public final class AdaptiveQuadrature {
    /** The default relative tolerance. */
    public static final double DEFAULT_TOLERANCE = 1e-10;

    private static final String OPERATION = "integrate";
    private static final int INITIAL_PANEL_COUNT = 8;
    private static final int MAX_PANEL_COUNT = 200_000;
    private static final int MAX_ROUNDS = 1000;

    /** A round splits only the panels with at least this fraction of the largest error. */
    private static final double MIN_SPLIT_FRACTION = 1e-2;

    /** An integrand that is 0 at every node may have a narrow peak, so it is sampled on at least this many panels. */
    private static final int MIN_PANELS_FOR_ZERO = 8192;

    /** The error estimate is the size of this many of the highest Legendre coefficients. */
    private static final int TAIL_LENGTH = 3;

    /** A tail ends where it has fallen to this fraction of its peak. */
    private static final double NEGLIGIBLE_FRACTION = 1e-30;

    /** An interval of one part's variable, with what the rule found in it. */
    private static final class QuadraturePanel {
        final int part;
        final double low;
        final double high;
        double integral;
        double magnitude;
        double tailError;
        double lowValue;
        double highValue;
        double error;

        QuadraturePanel(int part, double low, double high) {
            this.part = part;
            this.low = low;
            this.high = high;
        }

        double getNode(int index) {
            return low + (high - low) * (1 + LegendreRule.NODES[index]) / 2;
        }
    }

    /** The largest finite magnitude on an infinite part, and the finite sample that is nearest to its infinite end. */
    private record TailRecord(double peak, double farthestNode, double farthestMagnitude) {
        TailRecord addSample(double node, double magnitude) {
            boolean isFarthest = node < farthestNode;
            return new TailRecord(
                    Math.max(peak, magnitude),
                    isFarthest ? node : farthestNode,
                    isFarthest ? magnitude : farthestMagnitude);
        }

        boolean hasVanishedBefore(double node) {
            return node < farthestNode && farthestMagnitude < NEGLIGIBLE_FRACTION * peak;
        }
    }

    private final TailRecord[] tails;
    private final UnaryOperator<Matrix> function;
    private final List<IntervalMap> parts;
    private List<QuadraturePanel> panels = new ArrayList<>();
    private boolean isVectorized = true;
    private double epsilon = Math.ulp(1.0);
    private double integral;

    private AdaptiveQuadrature(UnaryOperator<Matrix> function, double a, double b) {
        this.function = function;
        parts = IntervalMap.split(a, b);
        tails = new TailRecord[parts.size()];
        Arrays.fill(tails, new TailRecord(0, 1, 0));
    }

    /** The integral of the element-wise {@code function} from {@code a} to {@code b}, which may be infinite. */
    public static double integrate(UnaryOperator<Matrix> function, double a, double b, double tolerance) {
        if (Double.isNaN(a) || Double.isNaN(b)) {
            throw ArgumentChecks.createError(OPERATION, "the limits must not be NaN, got a=" + a + ", b=" + b);
        }
        ArgumentChecks.requirePositive(OPERATION, "tolerance", tolerance);
        return a == b
                ? 0
                : (a < b ? 1 : -1) * new AdaptiveQuadrature(function, Math.min(a, b), Math.max(a, b)).run(tolerance);
    }

    private double run(double tolerance) {
        for (int index = 0; index < parts.size() * INITIAL_PANEL_COUNT; index++) {
            double low = (double) (index % INITIAL_PANEL_COUNT) / INITIAL_PANEL_COUNT;
            panels.add(new QuadraturePanel(index / INITIAL_PANEL_COUNT, low, low + 1.0 / INITIAL_PANEL_COUNT));
        }
        evaluatePanels(panels);
        double previousError = Double.POSITIVE_INFINITY;
        try (Progress progress = Progress.start(OPERATION, MAX_ROUNDS)) {
            for (int round = 0; ; round++) {
                estimateErrors();
                double magnitude = 0;
                double error = 0;
                double maxError = 0;
                integral = 0;
                for (QuadraturePanel panel : panels) {
                    integral += panel.integral;
                    magnitude += panel.magnitude;
                    error += panel.error;
                    maxError = Math.max(maxError, panel.error);
                }
                // An integral that cancels to nearly 0 has only an absolute accuracy.
                double allowed =
                        Math.max(tolerance * Math.abs(integral), Math.max(1e-3 * tolerance, 500 * epsilon) * magnitude);
                // Rounding errors in the integrand do not shrink with the panels.
                boolean isNoise = error <= tolerance * magnitude && error > 0.9 * previousError;
                previousError = error;
                if ((error <= allowed || isNoise) && (magnitude > 0 || panels.size() >= MIN_PANELS_FOR_ZERO)) {
                    return integral;
                }
                if (round == MAX_ROUNDS
                        || panels.size() > MAX_PANEL_COUNT
                        || !bisectPanels(Math.max(allowed / panels.size(), MIN_SPLIT_FRACTION * maxError))) {
                    throw createConvergenceError(error);
                }
                progress.advance();
            }
        }
    }

    /** Returns false if no panel with at least {@code threshold} as its error can be split. */
    private boolean bisectPanels(double threshold) {
        List<QuadraturePanel> refined = new ArrayList<>();
        List<QuadraturePanel> added = new ArrayList<>();
        for (QuadraturePanel panel : panels) {
            IntervalMap map = parts.get(panel.part);
            QuadraturePanel lower = new QuadraturePanel(panel.part, panel.low, (panel.low + panel.high) / 2);
            double first = map.mapPoint(lower.getNode(0));
            if (panel.error >= threshold && Double.isFinite(first) && first != map.mapPoint(panel.low)) {
                List<QuadraturePanel> halves = List.of(lower, new QuadraturePanel(panel.part, lower.high, panel.high));
                added.addAll(halves);
                refined.addAll(halves);
            } else {
                refined.add(panel);
            }
        }
        panels = refined;
        evaluatePanels(added);
        return !added.isEmpty();
    }

    /** A jump between a panel's last node and its end shows only as a mismatch with the adjacent panel. */
    private void estimateErrors() {
        double gap = (1 + LegendreRule.NODES[0]) / 2;
        panels.forEach(panel -> panel.error = panel.tailError);
        QuadraturePanel partEnd = panels.getFirst();
        for (int index = 0; index < panels.size(); index++) {
            QuadraturePanel panel = panels.get(index);
            boolean isPartEnd = panel.high == 1;
            if (isPartEnd && panel.part % 2 == 0) {
                partEnd = panel;
                continue;
            }
            QuadraturePanel adjacent = isPartEnd ? partEnd : panels.get(index + 1);
            double mismatch = Math.abs(panel.highValue - (isPartEnd ? adjacent.highValue : adjacent.lowValue));
            panel.error += mismatch * gap * (panel.high - panel.low);
            adjacent.error += mismatch * gap * (adjacent.high - adjacent.low);
        }
    }

    private void evaluatePanels(List<QuadraturePanel> batch) {
        double[] points = new double[batch.size() * ORDER];
        for (int index = 0; index < batch.size(); index++) {
            QuadraturePanel panel = batch.get(index);
            IntervalMap map = parts.get(panel.part);
            for (int node = 0; node < ORDER; node++) {
                points[index * ORDER + node] = map.mapPoint(panel.getNode(node));
            }
        }
        double[] values = evaluateFunction(points);
        zeroOverflowedTails(batch, points, values);
        for (int index = 0; index < batch.size(); index++) {
            QuadraturePanel panel = batch.get(index);
            IntervalMap map = parts.get(panel.part);
            double[] samples = new double[ORDER];
            for (int node = 0; node < ORDER; node++) {
                double x = points[index * ORDER + node];
                samples[node] = map.transformValue(panel.getNode(node), x, values[index * ORDER + node]);
                if (!Double.isFinite(samples[node])) {
                    throw new ConvergenceException(
                            OPERATION,
                            "the integrand is " + values[index * ORDER + node] + " at x=" + x
                                    + "; the integral diverges, or the interval must be narrowed or split there",
                            new double[] {integral},
                            1);
                }
            }
            applyRule(panel, samples);
        }
    }

    /**
     * Far out on an infinite part, a product such as x^50 e^-x is infinity times 0. A NaN there counts as 0 if the farthest
     * finite value before it is already negligible.
     */
    private void zeroOverflowedTails(List<QuadraturePanel> batch, double[] points, double[] values) {
        // The nodes of an infinite part are listed from the farthest one.
        for (int index = points.length - 1; index >= 0 && parts.getLast().isInfinite(); index--) {
            QuadraturePanel panel = batch.get(index / ORDER);
            IntervalMap map = parts.get(panel.part);
            if (!map.isInfinite()) {
                continue;
            }
            TailRecord tail = tails[panel.part];
            double u = panel.getNode(index % ORDER);
            double magnitude = Math.abs(map.transformValue(u, points[index], values[index]));
            if (Double.isFinite(magnitude)) {
                tails[panel.part] = tail.addSample(u, magnitude);
            } else if (Double.isNaN(magnitude) && tail.hasVanishedBefore(u)) {
                values[index] = 0;
            }
        }
    }

    private static void applyRule(QuadraturePanel panel, double[] samples) {
        double halfWidth = (panel.high - panel.low) / 2;
        double integral = 0;
        double magnitude = 0;
        double lowValue = 0;
        double highValue = 0;
        for (int node = 0; node < ORDER; node++) {
            integral += LegendreRule.WEIGHTS[node] * samples[node];
            magnitude += LegendreRule.WEIGHTS[node] * Math.abs(samples[node]);
            // The nodes are symmetric about the center.
            lowValue += LegendreRule.END_WEIGHTS[ORDER - 1 - node] * samples[node];
            highValue += LegendreRule.END_WEIGHTS[node] * samples[node];
        }
        panel.integral = halfWidth * integral;
        panel.magnitude = halfWidth * magnitude;
        panel.lowValue = lowValue;
        panel.highValue = highValue;
        for (int degree = ORDER - TAIL_LENGTH; degree < ORDER; degree++) {
            double coefficient = 0;
            for (int node = 0; node < ORDER; node++) {
                coefficient += LegendreRule.PROJECTIONS[degree][node] * samples[node];
            }
            panel.tailError += halfWidth * Math.abs(coefficient);
        }
    }

    /** Calls the function on a column of all points, or on each point if it only works for one. */
    private double[] evaluateFunction(double[] points) {
        if (isVectorized && points.length > 0) {
            try {
                Matrix values = callFunction(points);
                if (values.rows() == points.length && values.cols() == 1) {
                    return values.toVector();
                }
            } catch (QuadrilleException error) {
                if (error.code() != ErrorCode.SHAPE_MISMATCH && error.code() != ErrorCode.INNER_SIZE_MISMATCH) {
                    throw error;
                }
            }
            isVectorized = false;
        }
        double[] values = new double[points.length];
        for (int index = 0; index < points.length; index++) {
            Matrix value = callFunction(points[index]);
            if (value.size() != 1) {
                throw new QuadrilleException(
                        ErrorCode.SHAPE_MISMATCH,
                        OPERATION,
                        "the function must return one value for each element of x, got " + formatShape(value)
                                + " for 1 x 1");
            }
            values[index] = value.item();
        }
        return values;
    }

    private Matrix callFunction(double... points) {
        Interrupts.throwIfInterrupted(OPERATION);
        Matrix values = function.apply(Matrix.of(HostValues.createNode(
                points, points.length, 1, Session.current().device())));
        epsilon = values.dtype() == DType.F32 || values.dtype() == DType.F16 ? Math.ulp(1f) / 10 : Math.ulp(1.0);
        return values;
    }

    private ConvergenceException createConvergenceError(double error) {
        QuadraturePanel worst = Collections.max(panels, Comparator.comparingDouble(panel -> panel.error));
        return new ConvergenceException(
                OPERATION,
                String.format(
                        Locale.ROOT,
                        "the error estimate stays at %.2g, mostly near x=%.8g; the integral may diverge there,"
                                + " or else move that point to a limit at 0, or raise the tolerance",
                        error,
                        parts.get(worst.part).mapPoint(worst.getNode(ORDER / 2))),
                new double[] {integral},
                1);
    }
}

package dev.quadrille.toolbox.integrate;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Finds abrupt changes in how a derivative depends on time, such as a dose or a stimulus. A step that starts and ends
 * outside a short pulse may sample it nowhere, and its error estimate then cannot reveal it.
 */
final class PulseDetector {
    /** With more output times than this, evenly many are skipped. */
    private static final int MAX_SAMPLES = 512;

    /** A sample is abrupt if it deviates this many times more than the median one. */
    private static final double MIN_DEVIATION_RATIO = 10;

    private PulseDetector() {}

    /** The ascending output times at which the derivative at the initial state is far from the line through its neighbours. */
    static double[] findPulses(OdeProblem problem, double[] initialSlope) {
        int count = Math.min(problem.getOutputTimeCount(), MAX_SAMPLES);
        if (count < 3) {
            return new double[0];
        }
        double[] times = new double[count];
        Arrays.setAll(
                times,
                index -> problem.getOutputTime((int) (index * (problem.getOutputTimeCount() - 1L) / (count - 1))));
        double[] state = problem.getState();
        double[] deviations = new double[count];
        double[] residual = new double[state.length];
        double[] previous = initialSlope;
        double[] current = problem.computeDerivative(times[1], state);
        for (int sample = 1; sample + 1 < count; sample++) {
            double[] next = problem.computeDerivative(times[sample + 1], state);
            double span = times[sample + 1] - times[sample - 1];
            if (span > 0 && !(Arrays.equals(previous, current) && Arrays.equals(current, next))) {
                double weight = (times[sample] - times[sample - 1]) / span;
                for (int index = 0; index < state.length; index++) {
                    residual[index] = current[index] - previous[index] - weight * (next[index] - previous[index]);
                }
                deviations[sample] = span * problem.computeErrorNorm(residual, state, state);
            }
            previous = current;
            current = next;
        }
        double[] sorted = deviations.clone();
        Arrays.sort(sorted);
        double threshold = Math.max(1, MIN_DEVIATION_RATIO * sorted[(count - 1) / 2]);
        return IntStream.range(0, count)
                .filter(sample -> deviations[sample] > threshold)
                .mapToDouble(sample -> times[sample])
                .toArray();
    }
}

package dev.quadrille.toolbox.stats;

import java.util.random.RandomGenerator;

/** Exact samplers, whose cost grows at most with the logarithm of their parameters. */
final class RandomVariates {
    /** Counts up to this are simulated one event at a time. */
    private static final int MAX_DIRECT_COUNT = 16;

    private RandomVariates() {}

    /** A gamma variate with unit scale, by Marsaglia and Tsang's method. */
    static double drawGamma(RandomGenerator random, double shape) {
        if (shape < 1) {
            return Math.exp(drawLogGamma(random, shape));
        }
        double d = shape - 1.0 / 3;
        double c = 1 / Math.sqrt(9 * d);
        while (true) {
            double z = random.nextGaussian();
            double root = 1 + c * z;
            double v = root * root * root;
            double u = random.nextDouble();
            if (v > 0 && (u < 1 - 0.0331 * z * z * z * z || Math.log(u) < z * z / 2 + d * (1 - v + Math.log(v)))) {
                return d * v;
            }
        }
    }

    static double drawBeta(RandomGenerator random, double a, double b) {
        if (Math.min(a, b) < 1) {
            return 1 / (1 + Math.exp(drawLogGamma(random, b) - drawLogGamma(random, a)));
        }
        double first = drawGamma(random, a);
        return first / (first + drawGamma(random, b));
    }

    /** Halves the trials at their median uniform variate, which has a beta distribution. */
    static double drawBinomial(RandomGenerator random, double n, double p) {
        if (n > MAX_DIRECT_COUNT) {
            double rank = Math.floor((n + 1) / 2);
            double median = drawBeta(random, rank, n + 1 - rank);
            return median < p
                    ? rank + drawBinomial(random, n - rank, (p - median) / (1 - median))
                    : drawBinomial(random, rank - 1, p / median);
        }
        int successes = 0;
        for (int trial = 0; trial < n; trial++) {
            successes += random.nextDouble() < p ? 1 : 0;
        }
        return successes;
    }

    /** Skips most events at once, since the time of the k-th has a gamma distribution. */
    static double drawPoisson(RandomGenerator random, double mean) {
        if (mean > MAX_DIRECT_COUNT) {
            double rank = Math.floor(0.875 * mean);
            double time = drawGamma(random, rank);
            return time < mean ? rank + drawPoisson(random, mean - time) : drawBinomial(random, rank - 1, mean / time);
        }
        int count = 0;
        for (double time = random.nextExponential(); time < mean; time += random.nextExponential()) {
            count++;
        }
        return count;
    }

    private static double drawLogGamma(RandomGenerator random, double shape) {
        return Math.log(drawGamma(random, shape + 1)) - random.nextExponential() / shape;
    }
}

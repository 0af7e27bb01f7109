package dev.quadrille.formula;

/** Samplers that consume a generator's stream as NumPy's do, and so give the same numbers. */
final class NumPyDistributions {
    /** NumPy samples a binomial distribution by inversion up to this mean. */
    private static final double MAX_INVERSION_MEAN = 30;

    private static final double MIN_POISSON_REJECTION_MEAN = 10;
    private static final int MIN_STIRLING_ARGUMENT = 16;

    private NumPyDistributions() {}

    /** Uses Marsaglia and Tsang's method for a {@code shape} above 1, and Ahrens and Dieter's for one below. */
    static double sampleGamma(NumPyGenerator random, double shape) {
        if (shape <= 1) {
            return shape == 1 ? random.nextExponential() : shape == 0 ? 0 : sampleSmallShapeGamma(random, shape);
        }
        double scale = shape - 1.0 / 3;
        while (true) {
            double normal = random.nextNormal();
            double root = 1 + normal / Math.sqrt(9 * scale);
            double cube = root * root * root;
            if (root > 0
                    && Math.log(random.nextUniform()) < 0.5 * normal * normal + scale * (1 - cube + Math.log(cube))) {
                return scale * cube;
            }
        }
    }

    /** Uses Jöhnk's method if neither parameter exceeds 1, and otherwise two gamma samples. */
    static double sampleBeta(NumPyGenerator random, double a, double b) {
        if (a > 1 || b > 1) {
            double first = sampleGamma(random, a);
            return first / (first + sampleGamma(random, b));
        }
        while (true) {
            double firstLog = Math.log(random.nextUniform()) / a;
            double secondLog = Math.log(random.nextUniform()) / b;
            if (Math.exp(firstLog) + Math.exp(secondLog) <= 1) {
                return 1 / (1 + Math.exp(secondLog - firstLog));
            }
        }
    }

    static double sampleStudentT(NumPyGenerator random, double degreesOfFreedom) {
        double normal = random.nextNormal();
        return normal * Math.sqrt(degreesOfFreedom / 2 / sampleGamma(random, degreesOfFreedom / 2));
    }

    static double sampleCauchy(NumPyGenerator random) {
        double numerator = random.nextNormal();
        return numerator / random.nextNormal();
    }

    static double sampleLaplace(NumPyGenerator random) {
        double uniform = random.nextUniform();
        return uniform >= 0.5 ? -Math.log(2 - 2 * uniform) : Math.log(2 * uniform);
    }

    private static double sampleSmallShapeGamma(NumPyGenerator random, double shape) {
        while (true) {
            double uniform = random.nextUniform();
            double exponential = random.nextExponential();
            double excess = uniform <= 1 - shape ? 0 : -Math.log((1 - uniform) / shape);
            double value = Math.pow(uniform <= 1 - shape ? uniform : 1 - shape + shape * excess, 1 / shape);
            if (value <= exponential + excess) {
                return value;
            }
        }
    }

    /** Multiplies uniform numbers for a small {@code mean}, and otherwise uses Hörmann's transformed rejection. */
    static double samplePoisson(NumPyGenerator random, double mean) {
        if (mean < MIN_POISSON_REJECTION_MEAN) {
            int count = 0;
            double threshold = Math.exp(-mean);
            for (double product = mean == 0 ? 0 : random.nextUniform(); product > threshold; count++) {
                product *= random.nextUniform();
            }
            return count;
        }
        double b = 0.931 + 2.53 * Math.sqrt(mean);
        double a = -0.059 + 0.02483 * b;
        while (true) {
            double centered = random.nextUniform() - 0.5;
            double uniform = random.nextUniform();
            double margin = 0.5 - Math.abs(centered);
            double count = Math.floor((2 * a / margin + b) * centered + mean + 0.43);
            double height = uniform * (1.1239 + 1.1328 / (b - 3.4)) / (a / (margin * margin) + b);
            boolean isInSqueeze = margin >= 0.07 && uniform <= 0.9277 - 3.6224 / (b - 2);
            if (isInSqueeze
                    || (count >= 0 && Math.log(height) <= count * Math.log(mean) - mean - computeLogFactorial(count))) {
                return count;
            }
        }
    }

    private static double computeLogFactorial(double count) {
        if (count < MIN_STIRLING_ARGUMENT) {
            return count < 2 ? 0 : Math.log(count) + computeLogFactorial(count - 1);
        }
        double series = (1 - (1 - 2 / (7 * count * count)) / (30 * count * count)) / (12 * count);
        return count * Math.log(count) - count + 0.5 * Math.log(Math.TAU * count) + series;
    }

    /** Kachitvichyanukul and Schmeiser's BTPE, whose envelope is a triangle, two parallelograms and two tails. */
    private static double sampleBinomialByRejection(NumPyGenerator random, double n, double p) {
        double q = 1 - p;
        double peak = n * p + p;
        double mode = Math.floor(peak);
        double halfWidth = Math.floor(2.195 * Math.sqrt(n * p * q) - 4.6 * q) + 0.5;
        double center = mode + 0.5;
        double left = center - halfWidth;
        double right = center + halfWidth;
        double height = 0.134 + 20.5 / (15.3 + mode);
        double leftSlope = (peak - left) / (peak - left * p);
        double rightSlope = (right - peak) / (right * q);
        double leftRate = leftSlope * (1 + leftSlope / 2);
        double rightRate = rightSlope * (1 + rightSlope / 2);
        double bodyArea = halfWidth * (1 + 2 * height);
        double areaBeforeRightTail = bodyArea + height / leftRate;
        while (true) {
            double u = random.nextUniform() * (areaBeforeRightTail + height / rightRate);
            double v = random.nextUniform();
            double count;
            if (u <= halfWidth) {
                return Math.floor(center - halfWidth * v + u);
            } else if (u <= bodyArea) {
                double position = left + (u - halfWidth) / height;
                count = Math.floor(position);
                v = v * height + 1 - Math.abs(center - position) / halfWidth;
            } else if (u <= areaBeforeRightTail) {
                count = Math.floor(left + Math.log(v) / leftRate);
                v *= (u - bodyArea) * leftRate;
            } else {
                count = Math.floor(right - Math.log(v) / rightRate);
                v *= (u - areaBeforeRightTail) * rightRate;
            }
            if (count >= 0
                    && count <= n
                    && Math.log(v)
                            <= computeLogFactorial(mode)
                                    + computeLogFactorial(n - mode)
                                    - computeLogFactorial(count)
                                    - computeLogFactorial(n - count)
                                    + (count - mode) * Math.log(p / q)) {
                return count;
            }
        }
    }

    /** The last category takes the probability that the others leave. */
    static double[] sampleMultinomial(NumPyGenerator random, long trialCount, double[] probabilities) {
        double[] counts = new double[probabilities.length];
        double remainingTrials = trialCount;
        double remainingProbability = 1;
        for (int i = 0; i < counts.length - 1 && remainingTrials > 0; i++) {
            counts[i] = sampleBinomial(random, remainingTrials, Math.min(probabilities[i] / remainingProbability, 1));
            remainingTrials -= counts[i];
            remainingProbability -= probabilities[i];
        }
        counts[counts.length - 1] = remainingTrials;
        return counts;
    }

    static double sampleGeometric(NumPyGenerator random, double probability) {
        double exponential = probability < 1.0 / 3 ? random.nextExponential() : -Math.log1p(-random.nextUniform());
        return Math.max(Math.ceil(-exponential / Math.log1p(-probability)), 1);
    }

    /** Inverts the distribution function for a small mean, which takes time in proportion to it. */
    static double sampleBinomial(NumPyGenerator random, double trialCount, double probability) {
        if (random instanceof Pcg64 && (trialCount == 0 || probability == 0)) {
            return 0;
        }
        double rarerProbability = Math.min(probability, 1 - probability);
        if (trialCount * rarerProbability > MAX_INVERSION_MEAN) {
            double count = sampleBinomialByRejection(random, trialCount, rarerProbability);
            return probability <= 0.5 ? count : trialCount - count;
        }
        double mass = Math.pow(1 - rarerProbability, trialCount);
        long count = 0;
        for (double remaining = random.nextUniform(); remaining > mass && count < trialCount && mass > 0; ) {
            remaining -= mass;
            count++;
            mass *= (trialCount - count + 1) * rarerProbability / (count * (1 - rarerProbability));
        }
        return probability <= 0.5 ? count : trialCount - count;
    }
}

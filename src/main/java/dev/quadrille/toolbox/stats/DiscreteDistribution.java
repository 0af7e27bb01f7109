package dev.quadrille.toolbox.stats;

import static dev.quadrille.matrix.ops.ComposedMath.choose;
import static dev.quadrille.matrix.ops.MatrixCombinations.createScalarOperand;
import static dev.quadrille.matrix.ops.MatrixCombinations.where;
import static dev.quadrille.toolbox.stats.IncompleteIntegrals.computeLogPeak;

import dev.quadrille.graph.Interrupts;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.toolbox.ArgumentChecks;
import dev.quadrille.toolbox.HostValues;
import dev.quadrille.toolbox.stats.IncompleteIntegrals.IncompleteBeta;
import dev.quadrille.toolbox.stats.IncompleteIntegrals.IncompleteGamma;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.random.RandomGenerator;

/** The distributions of counts. Their tails and quantiles are step functions, whose gradients are zero. */
abstract sealed class DiscreteDistribution extends Distribution {
    /** Counts beyond 40 standard deviations and this margin have tails that underflow. */
    private static final double COUNT_MARGIN = 200;

    /** With more likely counts than this, computing each element on the host is faster than a {@link CountTable}. */
    private static final double MAX_TABLE_SIZE = 1 << 20;

    /** A probability that is within this fraction of a step belongs to that step, whatever its rounding errors. */
    private static final double STEP_TOLERANCE = 1e-12;

    DiscreteDistribution(String description) {
        super(description);
    }

    /** The largest count that has a positive probability. */
    abstract double getMaxCount();

    /** The log probability of each element of {@code count} that is a whole number from 0 to {@link #getMaxCount}. */
    abstract Matrix computeLogMass(Matrix count);

    /** log(cdf / sf) at a whole number {@code count} from 0 to below {@link #getMaxCount}. */
    abstract double computeLogOdds(double count);

    final double getFirstLikelyCount() {
        return Math.max(0, Math.floor(mean() - 40 * std() - COUNT_MARGIN));
    }

    final double getLastLikelyCount() {
        return Math.min(getMaxCount(), Math.ceil(mean() + 40 * std() + COUNT_MARGIN));
    }

    @Override
    public Matrix logPdf(Matrix x) {
        return mapInDoublePrecision(x, count -> {
            Matrix isOutside = count.clip(0.0, Math.min(getMaxCount(), Double.MAX_VALUE))
                    .floor()
                    .sub(count)
                    .abs()
                    .gt(0);
            return choose(isOutside, Double.NEGATIVE_INFINITY, keepNaN(count, computeLogMass(count)));
        });
    }

    @Override
    double computeTail(double x, boolean isUpper) {
        if (x < 0 || x >= getMaxCount()) {
            return (x < 0) == isUpper ? 1 : 0;
        }
        return IncompleteIntegrals.toTail(computeLogOdds(Math.floor(x)), isUpper);
    }

    @Override
    Matrix mapTail(Matrix x, boolean isUpper) {
        if (isTooWideForTable()) {
            return mapOnHost(x, value -> computeTail(value, isUpper));
        }
        Matrix tail = new CountTable(this, isUpper, x).lookUp(x);
        return keepNaN(x, choose(x.lt(0), isUpper ? 1 : 0, tail));
    }

    @Override
    double invertTail(double probability, boolean isUpper) {
        if (probability == (isUpper ? 0 : 1)) {
            return getMaxCount();
        }
        double slack = STEP_TOLERANCE * Math.min(probability, 1 - probability);
        double below = -1;
        double above = getLastLikelyCount();
        while (above - below > 1) {
            double middle = Math.floor((below + above) / 2);
            double tail = computeTail(middle, isUpper);
            if (isUpper ? tail <= probability + slack : tail >= probability - slack) {
                above = middle;
            } else {
                below = middle;
            }
        }
        return above;
    }

    @Override
    Matrix mapInverse(Matrix probability, boolean isUpper) {
        if (isTooWideForTable()) {
            return mapOnHost(probability, value -> invertTail(value, isUpper));
        }
        Matrix slack = probability.minimum(probability.rsub(1.0)).mul(isUpper ? STEP_TOLERANCE : -STEP_TOLERANCE);
        Matrix count = new CountTable(this, isUpper, probability).search(probability.add(slack));
        return keepNaN(
                probability,
                choose(
                        probability.eq(isUpper ? 0 : 1),
                        getMaxCount(),
                        choose(probability.eq(isUpper ? 1 : 0), 0, count)));
    }

    /** log(k^k e^-k / k!) - k log(k / mean) + k - mean: the log probability of a positive Poisson count k, by Loader's form. */
    static Matrix computePoissonLogMass(Matrix count, double mean) {
        Matrix excess = count.sub(mean);
        Matrix ratio = excess.div(count.add(mean));
        Matrix square = ratio.square();
        Matrix series = square.mul(1.0 / 17);
        for (int n = 15; n > 1; n -= 2) {
            series = series.add(1.0 / n).mul(square);
        }
        Matrix deviance = where(
                square.lt(0.01),
                series.mul(count).mul(2).add(excess).mul(ratio),
                count.div(mean).log().mul(count).sub(excess));
        Matrix log = count.log();
        Matrix reciprocal = count.rdiv(1.0);
        Matrix reciprocalSquare = reciprocal.square();
        Matrix remainder = createScalarOperand(count, 0.0);
        for (double coefficient : IncompleteIntegrals.STIRLING_SERIES) {
            remainder = remainder.mul(reciprocalSquare).add(coefficient);
        }
        Matrix logPeak = where(
                count.lt(IncompleteIntegrals.MIN_STIRLING_ARGUMENT),
                log.sub(1).mul(count).sub(count.add(1).gammaln()),
                log.add(Math.log(Math.TAU)).mul(-0.5).sub(remainder.mul(reciprocal)));
        return choose(count.eq(0), -mean, mean == 0 ? count.mul(Double.NEGATIVE_INFINITY) : logPeak.sub(deviance));
    }

    private boolean isTooWideForTable() {
        return getLastLikelyCount() - getFirstLikelyCount() > MAX_TABLE_SIZE;
    }

    private static Matrix keepNaN(Matrix input, Matrix result) {
        return choose(input.isNaN(), Double.NaN, result);
    }

    private static Matrix mapOnHost(Matrix input, DoubleUnaryOperator function) {
        double[] values = input.toVector();
        Thread caller = Thread.currentThread();
        Arrays.parallelSetAll(
                values,
                index -> Double.isNaN(values[index]) || caller.isInterrupted()
                        ? Double.NaN
                        : function.applyAsDouble(values[index]));
        Interrupts.throwIfInterrupted("cdf");
        return HostValues.createLike(values, input);
    }

    /** The number of successes in independent trials. */
    static final class BinomialDistribution extends DiscreteDistribution {
        private final double n;
        private final double p;

        BinomialDistribution(long n, double p) {
            super("binomial(" + n + ", " + p + ")");
            this.n = (double)
                    ArgumentChecks.requireInRange("binomial", "n", n, 0, (long) IncompleteIntegrals.MAX_PARAMETER);
            this.p = p;
            if (!(p >= 0 && p <= 1)) {
                throw ArgumentChecks.createError("binomial", "p must be from 0 to 1, got " + p);
            }
        }

        @Override
        public double mean() {
            return n * p;
        }

        @Override
        public double variance() {
            return n * p * (1 - p);
        }

        @Override
        double getMaxCount() {
            return p == 0 ? 0 : n;
        }

        @Override
        Matrix computeLogMass(Matrix count) {
            // Two independent Poisson counts are binomial, given their sum.
            double logTotalMass = n == 0 ? 0 : computeLogPeak(n) - Math.log(n);
            Matrix interior = computePoissonLogMass(count, n * p)
                    .add(computePoissonLogMass(count.rsub(n), n * (1 - p)))
                    .sub(logTotalMass);
            return n == 0
                    ? interior
                    : choose(count.eq(0), n * Math.log1p(-p), choose(count.eq(n), n * Math.log(p), interior));
        }

        @Override
        double computeLogOdds(double count) {
            return -new IncompleteBeta(count + 1, n - count)
                    .computeLogOdds(Math.log(p * (n - count) / ((1 - p) * (count + 1))));
        }

        @Override
        double draw(RandomGenerator random) {
            return RandomVariates.drawBinomial(random, n, p);
        }
    }

    /** The number of events of a Poisson process. */
    static final class PoissonDistribution extends DiscreteDistribution {
        private final double mu;

        PoissonDistribution(double mu) {
            super("poisson(" + mu + ")");
            this.mu = mu == 0 ? 0 : ContinuousDistribution.requireShape("poisson", "mu", mu);
        }

        @Override
        public double mean() {
            return mu;
        }

        @Override
        public double variance() {
            return mu;
        }

        @Override
        double getMaxCount() {
            return mu == 0 ? 0 : Double.POSITIVE_INFINITY;
        }

        @Override
        Matrix computeLogMass(Matrix count) {
            return computePoissonLogMass(count, mu);
        }

        @Override
        double computeLogOdds(double count) {
            return -new IncompleteGamma(count + 1).computeLogOdds(Math.log(mu / (count + 1)));
        }

        @Override
        double draw(RandomGenerator random) {
            return RandomVariates.drawPoisson(random, mu);
        }
    }
}

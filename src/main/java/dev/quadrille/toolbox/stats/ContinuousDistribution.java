package dev.quadrille.toolbox.stats;

import static dev.quadrille.matrix.ops.MatrixCombinations.where;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.toolbox.ArgumentChecks;
import dev.quadrille.toolbox.HostValues;
import dev.quadrille.toolbox.stats.IncompleteIntegrals.IncompleteBeta;
import dev.quadrille.toolbox.stats.IncompleteIntegrals.IncompleteGamma;
import java.util.random.RandomGenerator;
import org.hipparchus.analysis.solvers.BrentSolver;

/**
 * The distributions whose tails are incomplete gamma or beta functions. Each has a standard variable, an increasing map of
 * its support onto the real line, in which the log-odds of the lower tail is smooth. A number's tail is computed directly,
 * and a matrix's is a lazy expression that reads {@link TailTables}.
 */
abstract sealed class ContinuousDistribution extends Distribution {
    /** Enough for bisection to reach adjacent doubles. */
    private static final int MAX_EVALUATIONS = 10_000;

    ContinuousDistribution(String description) {
        super(description);
    }

    /** log(cdf / sf) at a value of the standard {@code variable}. */
    abstract double computeLogOdds(double variable);

    /** The distance from 0 in the standard variable over which the log-odds is nearly linear. */
    abstract double getVariableScale();

    /** The standard variable at {@code x}, which is infinite outside the support. */
    abstract double toVariable(double x);

    abstract Matrix toVariable(Matrix x);

    abstract double fromVariable(double variable);

    abstract Matrix fromVariable(Matrix variable);

    double getUpperLimit() {
        return Double.POSITIVE_INFINITY;
    }

    @Override
    final double computeTail(double x, boolean isUpper) {
        double variable = toVariable(x);
        return IncompleteIntegrals.toTail(Double.isFinite(variable) ? computeLogOdds(variable) : variable, isUpper);
    }

    @Override
    final Matrix mapTail(Matrix x, boolean isUpper) {
        Matrix logOdds = TailTables.getOrCreate(this).getLogOdds().apply(toVariable(x));
        // The gradient of the smaller tail keeps its relative accuracy where the other rounds to 1.
        Matrix isAboveMedian = logOdds.gt(0);
        Matrix smaller = where(isAboveMedian, logOdds.neg(), logOdds).sigmoid();
        return isUpper
                ? where(isAboveMedian, smaller, smaller.rsub(1.0))
                : where(isAboveMedian, smaller.rsub(1.0), smaller);
    }

    @Override
    final double invertTail(double probability, boolean isUpper) {
        double logOdds = probability > 0.25
                ? Math.log1p((2 * probability - 1) / (1 - probability))
                : Math.log(probability / (1 - probability));
        double target = isUpper ? -logOdds : logOdds;
        return fromVariable(Double.isFinite(target) ? findVariable(target) : target);
    }

    @Override
    final Matrix mapInverse(Matrix probability, boolean isUpper) {
        Matrix complement = probability.rsub(1.0);
        Matrix logOdds = where(
                probability.gt(0.25),
                probability.mul(2).sub(1).div(complement).log1p(),
                probability.div(complement).log());
        return fromVariable(TailTables.getOrCreate(this).getInverse().apply(isUpper ? logOdds.neg() : logOdds));
    }

    /** Brackets the variable that has the given {@code logOdds} by doubling, and refines it by Brent's method. */
    private double findVariable(double logOdds) {
        double inner = 0;
        double outer = Math.copySign(getVariableScale(), logOdds - computeLogOdds(0));
        while ((logOdds - computeLogOdds(outer)) * outer > 0) {
            if (Math.abs(outer) > TailTables.MAX_LOGARITHM) {
                return outer * Double.POSITIVE_INFINITY;
            }
            inner = outer;
            outer *= 2;
        }
        return new BrentSolver(Math.ulp(0.5), 1e-32 * getVariableScale(), 0)
                .solve(
                        MAX_EVALUATIONS,
                        variable -> Math.min(computeLogOdds(variable) - logOdds, 1e100),
                        Math.min(inner, outer),
                        Math.max(inner, outer));
    }

    /** The factor by which the origin of the standard variable exceeds the mean of a gamma variable of {@code shape}. */
    static double getOriginFactor(double shape) {
        return Math.max(1, 1 / shape);
    }

    static double computeBetaLogOdds(IncompleteBeta integral, double variable) {
        return integral.computeLogOdds(
                variable + Math.log(getOriginFactor(integral.a()) / getOriginFactor(integral.b())));
    }

    static double getBetaScale(IncompleteBeta integral) {
        return Math.min(1, Math.sqrt(1 / integral.a() + 1 / integral.b()));
    }

    static double requireShape(String operation, String name, double value) {
        if (!(value > 0 && value <= IncompleteIntegrals.MAX_PARAMETER)) {
            throw ArgumentChecks.createError(operation, name + " must be positive and at most 1e12, got " + value);
        }
        return value;
    }

    /** {@code exponent * log(ratio)}, accurate where {@code ratio} is near 1; {@code excess} is {@code ratio - 1}. */
    static Matrix computeLogPower(double exponent, Matrix ratio, Matrix excess) {
        if (exponent == 0) {
            return where(ratio.isNaN(), ratio, MatrixCombinations.createScalarOperand(ratio, 0.0));
        }
        return where(ratio.lt(0.5), ratio.log(), excess.log1p()).mul(exponent);
    }

    /** {@code logDensity} for {@code x} from 0 up to the upper limit, and minus infinity elsewhere. */
    final Matrix restrictToSupport(Matrix x, Matrix logDensity) {
        Matrix isOutside = x.lt(0).or(x.gt(getUpperLimit())).or(x.eq(Double.POSITIVE_INFINITY));
        return where(
                isOutside, MatrixCombinations.createScalarOperand(logDensity, Double.NEGATIVE_INFINITY), logDensity);
    }

    /** A distribution of positive values, whose standard variable is log(x / origin). */
    abstract static sealed class PositiveDistribution extends ContinuousDistribution {
        private final double origin;

        PositiveDistribution(String description, double origin) {
            super(description);
            this.origin = origin;
        }

        @Override
        double toVariable(double x) {
            return Math.log(Math.max(x, 0) / origin);
        }

        @Override
        Matrix toVariable(Matrix x) {
            return x.maximum(0.0).div(origin).log();
        }

        @Override
        double fromVariable(double variable) {
            return Math.exp(variable) * origin;
        }

        @Override
        Matrix fromVariable(Matrix variable) {
            return variable.exp().mul(origin);
        }
    }

    /** The gamma distribution, which includes the chi-squared and exponential ones. */
    static final class GammaDistribution extends PositiveDistribution {
        private final IncompleteGamma integral;
        private final double scale;

        GammaDistribution(String description, double shape, double scale) {
            super(description, scale * Math.max(shape, 1));
            this.integral = new IncompleteGamma(shape);
            this.scale = scale;
        }

        @Override
        public double mean() {
            return integral.shape() * scale;
        }

        @Override
        public double variance() {
            return mean() * scale;
        }

        @Override
        public Matrix logPdf(Matrix x) {
            Matrix excess = x.sub(mean()).div(mean());
            return restrictToSupport(
                    x,
                    computeLogPower(integral.shape() - 1, x.div(mean()), excess)
                            .sub(excess.mul(integral.shape()))
                            .add(integral.logPeak() - Math.log(mean())));
        }

        @Override
        double computeLogOdds(double variable) {
            return integral.computeLogOdds(variable + Math.log(getOriginFactor(integral.shape())));
        }

        @Override
        double getVariableScale() {
            return 1 / Math.sqrt(Math.max(integral.shape(), 1));
        }

        @Override
        double draw(RandomGenerator random) {
            return scale * RandomVariates.drawGamma(random, integral.shape());
        }
    }

    /** The beta distribution on [0, 1]. */
    static final class BetaDistribution extends ContinuousDistribution {
        private final IncompleteBeta integral;

        /** The standard variable is the log-odds of x, minus the logarithm of this. */
        private final double originOdds;

        BetaDistribution(double a, double b) {
            super("beta(" + a + ", " + b + ")");
            integral = new IncompleteBeta(requireShape("beta", "a", a), requireShape("beta", "b", b));
            originOdds = Math.max(a, 1) / Math.max(b, 1);
        }

        @Override
        public double mean() {
            return integral.a() / (integral.a() + integral.b());
        }

        @Override
        public double variance() {
            double total = integral.a() + integral.b();
            return mean() * (integral.b() / total) / (total + 1);
        }

        @Override
        public Matrix logPdf(Matrix x) {
            double complement = integral.b() / (integral.a() + integral.b());
            Matrix deviation = x.sub(mean());
            return restrictToSupport(
                    x,
                    computeLogPower(integral.a() - 1, x.div(mean()), deviation.div(mean()))
                            .add(computeLogPower(
                                    integral.b() - 1, x.rsub(1.0).div(complement), deviation.div(-complement)))
                            .add(integral.logPeak() - Math.log(mean() * complement)));
        }

        @Override
        double computeLogOdds(double variable) {
            return computeBetaLogOdds(integral, variable);
        }

        @Override
        double getVariableScale() {
            return getBetaScale(integral);
        }

        @Override
        double toVariable(double x) {
            return Math.log(Math.max(x, 0) / Math.max(1 - x, 0) / originOdds);
        }

        @Override
        Matrix toVariable(Matrix x) {
            return x.maximum(0.0).div(x.rsub(1.0).maximum(0.0)).div(originOdds).log();
        }

        @Override
        double fromVariable(double variable) {
            double odds = Math.exp(variable) * originOdds;
            return odds > 1 ? 1 - 1 / (1 + odds) : odds / (1 + odds);
        }

        @Override
        Matrix fromVariable(Matrix variable) {
            Matrix odds = variable.exp().mul(originOdds);
            Matrix total = odds.add(1);
            return where(odds.gt(1), total.rdiv(-1).add(1), odds.div(total));
        }

        @Override
        double getUpperLimit() {
            return 1;
        }

        @Override
        double draw(RandomGenerator random) {
            return RandomVariates.drawBeta(random, integral.a(), integral.b());
        }
    }

    /** The F distribution: r / (1 + r) has a beta distribution for r = x df1 / df2. */
    static final class FisherDistribution extends PositiveDistribution {
        private final IncompleteBeta integral;

        FisherDistribution(double df1, double df2) {
            super("fisherF(" + df1 + ", " + df2 + ")", getOriginFactor(df1 / 2) / getOriginFactor(df2 / 2));
            integral = new IncompleteBeta(
                    requireShape("fisherF", "df1", df1) / 2, requireShape("fisherF", "df2", df2) / 2);
        }

        @Override
        public double mean() {
            return integral.b() > 1 ? integral.b() / (integral.b() - 1) : Double.POSITIVE_INFINITY;
        }

        @Override
        public double variance() {
            double a = integral.a();
            double b = integral.b();
            return b > 2
                    ? mean() * mean() * (a + b - 1) / (a * (b - 2))
                    : b > 1 ? Double.POSITIVE_INFINITY : Double.NaN;
        }

        @Override
        public Matrix logPdf(Matrix x) {
            double a = integral.a();
            double b = integral.b();
            Matrix excess = x.sub(1.0);
            return restrictToSupport(
                    x,
                    computeLogPower(a - 1, HostValues.toFloating(x), excess)
                            .sub(computeLogPower(a + b, x.mul(a).add(b).div(a + b), excess.mul(a / (a + b))))
                            .add(integral.logPeak()));
        }

        @Override
        double computeLogOdds(double variable) {
            return computeBetaLogOdds(integral, variable);
        }

        @Override
        double getVariableScale() {
            return getBetaScale(integral);
        }

        @Override
        double draw(RandomGenerator random) {
            return RandomVariates.drawGamma(random, integral.a())
                    / integral.a()
                    / (RandomVariates.drawGamma(random, integral.b()) / integral.b());
        }
    }

    /** Student's t distribution: df / (df + t^2) has a beta distribution. */
    static final class StudentDistribution extends ContinuousDistribution {
        private final double df;
        private final IncompleteBeta integral;
        private final double logPeakDensity;

        /** The standard variable is asinh(t / unit). */
        private final double unit;

        StudentDistribution(double df) {
            super("studentT(" + df + ")");
            this.df = requireShape("studentT", "df", df);
            integral = new IncompleteBeta(df / 2, 0.5);
            unit = Math.sqrt(Math.min(df, 1));
            logPeakDensity = integral.logPeak() + (df + 1) / 2 * Math.log1p(1 / df);
        }

        @Override
        public double mean() {
            return df > 1 ? 0 : Double.NaN;
        }

        @Override
        public double variance() {
            return df > 2 ? df / (df - 2) : df > 1 ? Double.POSITIVE_INFINITY : Double.NaN;
        }

        @Override
        public Matrix logPdf(Matrix x) {
            return x.div(Math.sqrt(df)).square().log1p().mul(-(df + 1) / 2).add(logPeakDensity);
        }

        @Override
        double computeLogOdds(double variable) {
            double magnitude = Math.abs(variable);
            double logT = magnitude + Math.log(-Math.expm1(-2 * magnitude) / 2 * unit);
            // The odds of the lower tail at t > 0 are 1 plus twice those of the interval from -t to t.
            double inside = Math.log(2) - integral.computeLogOdds(-2 * logT);
            return Math.copySign(Math.max(inside, 0) + Math.log1p(Math.exp(-Math.abs(inside))), variable);
        }

        @Override
        double getVariableScale() {
            return 1;
        }

        @Override
        double toVariable(double x) {
            double ratio = Math.abs(x) / unit;
            double magnitude = ratio > 1e8
                    ? Math.log(ratio) + Math.log(2)
                    : Math.log1p(ratio + ratio * ratio / (1 + Math.sqrt(1 + ratio * ratio)));
            return Math.copySign(magnitude, x);
        }

        @Override
        Matrix toVariable(Matrix x) {
            return x.div(unit).asinh();
        }

        @Override
        double fromVariable(double variable) {
            return Math.sinh(variable) * unit;
        }

        @Override
        Matrix fromVariable(Matrix variable) {
            return variable.sinh().mul(unit);
        }

        @Override
        double draw(RandomGenerator random) {
            return random.nextGaussian() * Math.sqrt(df / 2 / RandomVariates.drawGamma(random, df / 2));
        }
    }
}

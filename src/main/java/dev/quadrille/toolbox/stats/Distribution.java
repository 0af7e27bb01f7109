package dev.quadrille.toolbox.stats;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.getAxisNames;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.Node;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.F64Fallback;
import dev.quadrille.matrix.ops.MatrixFactory;
import dev.quadrille.matrix.tensor.TensorElementwise;
import dev.quadrille.session.Session;
import dev.quadrille.toolbox.ArgumentChecks;
import dev.quadrille.toolbox.HostValues;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.random.RandomGenerator;

/**
 * A probability distribution. Each function takes a number, or a matrix and works on each element. Both tails keep their
 * relative accuracy, so use {@code sf(x)} instead of {@code 1 - cdf(x)}.
 */
public abstract sealed class Distribution permits NormalDistribution, ContinuousDistribution, DiscreteDistribution {
    private final String description;

    Distribution(String description) {
        this.description = description;
    }

    /** The expected value, or NaN if it is undefined. */
    public abstract double mean();

    /** The variance, or NaN if it is undefined. */
    public abstract double variance();

    /** The standard deviation, or NaN if it is undefined. */
    public double std() {
        return Math.sqrt(variance());
    }

    /** The natural logarithm of {@code pdf(x)}, which does not underflow. */
    public abstract Matrix logPdf(Matrix x);

    /** The natural logarithm of {@code pdf(x)}, which does not underflow. */
    public double logPdf(double x) {
        return logPdf(createScalar(x)).item();
    }

    /** The density at {@code x}; for a discrete distribution, the probability of {@code x}. */
    public Matrix pdf(Matrix x) {
        return logPdf(x).exp();
    }

    /** The density at {@code x}; for a discrete distribution, the probability of {@code x}. */
    public double pdf(double x) {
        return Math.exp(logPdf(x));
    }

    /** The probability of a value of at most {@code x}. */
    public Matrix cdf(Matrix x) {
        return mapInDoublePrecision(x, wide -> mapTail(wide, false));
    }

    /** The probability of a value of at most {@code x}. */
    public double cdf(double x) {
        return Double.isNaN(x) ? x : computeTail(x, false);
    }

    /** The survival function: the probability of a value above {@code x}. */
    public Matrix sf(Matrix x) {
        return mapInDoublePrecision(x, wide -> mapTail(wide, true));
    }

    /** The survival function: the probability of a value above {@code x}. */
    public double sf(double x) {
        return Double.isNaN(x) ? x : computeTail(x, true);
    }

    /** The smallest value whose {@code cdf} is at least {@code q}, from 0 to 1. */
    public Matrix quantile(Matrix q) {
        return invertChecked(q, false);
    }

    /** The smallest value whose {@code cdf} is at least {@code q}, from 0 to 1. */
    public double quantile(double q) {
        return invertChecked(q, false);
    }

    /** The inverse survival function: the smallest value whose {@code sf} is at most {@code q}, from 0 to 1. */
    public Matrix isf(Matrix q) {
        return invertChecked(q, true);
    }

    /** The inverse survival function: the smallest value whose {@code sf} is at most {@code q}, from 0 to 1. */
    public double isf(double q) {
        return invertChecked(q, true);
    }

    /** A {@code rows} x {@code cols} matrix of independent draws, which {@code seed} makes reproducible. */
    public Matrix sample(long rows, long cols) {
        SplittableRandom random =
                new SplittableRandom(Session.current().random().nextKey());
        return MatrixFactory.generate(rows, cols, (_, _) -> draw(random));
    }

    @Override
    public String toString() {
        return description;
    }

    /** The upper or lower tail probability at {@code x}, which is not NaN. */
    abstract double computeTail(double x, boolean isUpper);

    /** The value whose upper or lower tail has the given {@code probability}, from 0 to 1. */
    abstract double invertTail(double probability, boolean isUpper);

    abstract double draw(RandomGenerator random);

    /** As {@link #computeTail}, for each element of a floating-point matrix with two dimensions. */
    abstract Matrix mapTail(Matrix x, boolean isUpper);

    /** As {@link #invertTail}, for each element of a floating-point matrix with two dimensions. */
    abstract Matrix mapInverse(Matrix probability, boolean isUpper);

    static Matrix createScalar(double value) {
        return Matrix.of(HostValues.createNode(
                new double[] {value}, 1, 1, Session.current().device("cpu")));
    }

    /** Applies the element-wise {@code function} in {@code F64}. The result has the names and floating type of {@code input}. */
    static Matrix mapInDoublePrecision(Matrix input, UnaryOperator<Matrix> function) {
        if (input.ndim() > 2 && !input.dtype().isComplex()) {
            return TensorElementwise.map(input, plane -> mapInDoublePrecision(plane, function));
        }
        Node source = captureNode(input);
        Node result = captureNode(function.apply(Matrix.of(F64Fallback.widen(source))));
        DType type = source.dtype().isFloating() ? source.dtype() : DType.F64;
        return Matrix.of(Elementwise.transfer(Elementwise.cast(result, type), source.device()), getAxisNames(input));
    }

    private Matrix invertChecked(Matrix q, boolean isUpper) {
        return mapInDoublePrecision(q, wide -> {
            Matrix isInvalid = wide.lt(0).or(wide.gt(1));
            return mapInverse(
                    ArgumentChecks.rejectWhere(wide, isInvalid, isUpper ? "isf" : "quantile", "q must be from 0 to 1"),
                    isUpper);
        });
    }

    private double invertChecked(double q, boolean isUpper) {
        if (q < 0 || q > 1) {
            throw ArgumentChecks.createError(isUpper ? "isf" : "quantile", "q must be from 0 to 1, got " + q);
        }
        return Double.isNaN(q) ? q : invertTail(q, isUpper);
    }
}

package dev.quadrille.signal;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.indexing.IndexChecks;
import dev.quadrille.matrix.ops.MatrixFactory;
import java.util.function.DoubleUnaryOperator;

/** Symmetric windows as {@code F64} columns. Each is a function of x, which runs from -1 to 1. */
public final class SignalWindows {
    /** Beyond this, the Bessel function of a Kaiser window overflows. */
    private static final double MAX_KAISER_BETA = 700;

    private SignalWindows() {}

    /** The sum over k of {@code weights[k] * cos(k pi x)}. */
    public static Matrix createCosineSum(String operation, long length, double... weights) {
        return tabulate(operation, length, x -> {
            double sum = 0;
            for (int k = 0; k < weights.length; k++) {
                sum += weights[k] * Math.cos(k * Math.PI * x);
            }
            return sum;
        });
    }

    /** The triangle {@code 1 - |x|}. */
    public static Matrix createBartlett(long length) {
        return tabulate("bartlett", length, x -> 1 - Math.abs(x));
    }

    /** A rectangle whose two ends, together the fraction {@code alpha} of it, are the halves of a Hann window. */
    public static Matrix createTukey(long length, double alpha) {
        requireWithin("tukey", "alpha", alpha, 1);
        return tabulate("tukey", length, x -> {
            double excess = Math.abs(x) - (1 - alpha);
            return excess <= 0 ? 1 : 0.5 + 0.5 * Math.cos(Math.PI * excess / alpha);
        });
    }

    /** {@code I0(beta sqrt(1 - x^2)) / I0(beta)}. */
    public static Matrix createKaiser(long length, double beta) {
        requireWithin("kaiser", "beta", beta, MAX_KAISER_BETA);
        double peak = computeBesselI0(beta);
        return tabulate("kaiser", length, x -> computeBesselI0(beta * Math.sqrt(1 - x * x)) / peak);
    }

    private static Matrix tabulate(String operation, long length, DoubleUnaryOperator function) {
        IndexChecks.requireCount(operation, "n", length);
        return MatrixFactory.generate(
                length,
                1,
                (index, _) -> length == 1 ? 1 : function.applyAsDouble((2.0 * index - (length - 1)) / (length - 1)));
    }

    /** The power series has only positive terms, so it does not cancel. */
    private static double computeBesselI0(double x) {
        double sum = 1;
        double term = 1;
        for (int k = 1; term > Math.ulp(sum) / 4; k++) {
            term *= x * x / (4.0 * k * k);
            sum += term;
        }
        return sum;
    }

    private static void requireWithin(String operation, String parameterName, double value, double limit) {
        if (!(value >= 0 && value <= limit)) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    operation,
                    parameterName + " is " + value + " but must be from 0 to " + limit);
        }
    }
}

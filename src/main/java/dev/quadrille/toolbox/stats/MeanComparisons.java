package dev.quadrille.toolbox.stats;

import static dev.quadrille.matrix.MatrixInternals.captureNode;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.F64Fallback;
import dev.quadrille.toolbox.ArgumentChecks;
import dev.quadrille.toolbox.HostValues;
import java.util.List;

/** Student's and Welch's t tests on vectors of observations. */
public final class MeanComparisons {
    private static final String OPERATION = "tTest";

    private record SampleMoments(double count, double mean, double std) {
        static SampleMoments compute(String name, Matrix sample) {
            Matrix column = ArgumentChecks.requireVector(OPERATION, name, sample);
            if (column.rows() < 2) {
                throw ArgumentChecks.createError(
                        OPERATION, name + " needs at least 2 observations, got " + column.rows());
            }
            Matrix values = Matrix.of(F64Fallback.widen(captureNode(column)));
            double[] moments =
                    HostValues.readAll(OPERATION, List.of(captureNode(values.mean(0)), captureNode(values.std(0, 1))));
            if (!Double.isFinite(moments[0])) {
                ArgumentChecks.readFinite(OPERATION, name, column);
            }
            return new SampleMoments((double) column.rows(), moments[0], moments[1]);
        }

        double getStandardError() {
            return std / Math.sqrt(count);
        }
    }

    private MeanComparisons() {}

    /** Tests whether the mean of {@code sample} is {@code mean}. */
    public static TTest compareWithValue(Matrix sample, double mean) {
        SampleMoments moments = SampleMoments.compute("a", sample);
        ArgumentChecks.requireFinite(OPERATION, "mean", mean);
        return new TTest(moments.mean - mean, requireSpread(moments.getStandardError()), moments.count - 1);
    }

    /** Tests whether the differences between the paired elements of {@code a} and {@code b} have mean 0. */
    public static TTest comparePaired(Matrix a, Matrix b) {
        Matrix first = ArgumentChecks.requireVector("pairedTTest", "a", a);
        Matrix second = ArgumentChecks.requireRows(
                "pairedTTest", "b", ArgumentChecks.requireVector("pairedTTest", "b", b), first.rows(), "a");
        return compareWithValue(HostValues.toFloating(first).sub(second), 0);
    }

    /** Tests whether independent samples have the same mean, with a pooled variance if {@code equalVariance}. */
    public static TTest compareIndependent(Matrix a, Matrix b, boolean equalVariance) {
        SampleMoments first = SampleMoments.compute("a", a);
        SampleMoments second = SampleMoments.compute("b", b);
        double difference = first.mean - second.mean;
        if (equalVariance) {
            double df = first.count + second.count - 2;
            double pooled = Math.hypot(
                    first.std * Math.sqrt((first.count - 1) / df), second.std * Math.sqrt((second.count - 1) / df));
            return new TTest(difference, requireSpread(pooled * Math.sqrt(1 / first.count + 1 / second.count)), df);
        }
        double error = requireSpread(Math.hypot(first.getStandardError(), second.getStandardError()));
        double inverseDf = Math.pow(first.getStandardError() / error, 4) / (first.count - 1)
                + Math.pow(second.getStandardError() / error, 4) / (second.count - 1);
        return new TTest(difference, error, 1 / inverseDf);
    }

    private static double requireSpread(double standardError) {
        if (standardError == 0) {
            throw ArgumentChecks.createError(
                    OPERATION, "the observations have zero variance, so the statistic is undefined");
        }
        return standardError;
    }
}

package dev.quadrille.cluster.stats;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.matrix.state.MatrixEvaluation;
import dev.quadrille.toolbox.HostValues;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The mean and the population standard deviation of each column, and optionally the correlations between columns.
 *
 * <p>They merge by the formula of Chan, Golub and LeVeque. No square of the data is stored, so nothing overflows.
 *
 * @param correlations row-major, or empty if they are not tracked; NaN for a constant column
 */
@SuppressWarnings("ArrayRecordComponent")
public record ColumnMoments(long count, double[] means, double[] deviations, double[] correlations)
        implements MergeableSummary<ColumnMoments> {
    public static ColumnMoments of(Matrix block, boolean tracksCorrelations) {
        Matrix values = block.to(DType.F64);
        List<Matrix> parts = tracksCorrelations
                ? List.of(values.mean(0), values.std(0), MatrixCombinations.corr(values))
                : List.of(values.mean(0), values.std(0));
        MatrixEvaluation.eval(parts);
        return new ColumnMoments(
                block.rows(),
                readElements(parts.get(0)),
                readElements(parts.get(1)),
                tracksCorrelations ? readElements(parts.get(2)) : new double[0]);
    }

    /** The moments of no rows, which are NaN. */
    public static ColumnMoments createEmpty(int cols, boolean tracksCorrelations) {
        return new ColumnMoments(
                0, createNaNs(cols), createNaNs(cols), createNaNs(tracksCorrelations ? cols * cols : 0));
    }

    @Override
    public ColumnMoments merge(ColumnMoments next) {
        int cols = means.length;
        double weight = (double) count / (double) (count + next.count);
        double nextWeight = (double) next.count / (double) (count + next.count);
        // The three parts of each column's deviation, as fractions of it: within each side, and between the sides.
        double[] own = new double[cols];
        double[] other = new double[cols];
        double[] between = new double[cols];
        for (int col = 0; col < cols; col++) {
            double halfDifference = next.means[col] / 2 - means[col] / 2;
            own[col] = Math.sqrt(weight) * deviations[col];
            other[col] = Math.sqrt(nextWeight) * next.deviations[col];
            between[col] = 2 * Math.sqrt(weight * nextWeight) * halfDifference;
            // hypot of infinity and NaN is infinity.
            deviations[col] = Double.isNaN(own[col] + other[col])
                    ? Double.NaN
                    : Math.hypot(Math.hypot(own[col], other[col]), between[col]);
            means[col] = mergeMeans(means[col], next.means[col], nextWeight);
            own[col] /= deviations[col];
            other[col] /= deviations[col];
            between[col] /= deviations[col];
        }
        for (int index = 0; index < correlations.length; index++) {
            int row = index / cols;
            int col = index % cols;
            correlations[index] = weighCorrelation(own[row] * own[col], correlations[index])
                    + weighCorrelation(other[row] * other[col], next.correlations[index])
                    + between[row] * between[col];
        }
        return new ColumnMoments(count + next.count, means, deviations, correlations);
    }

    /** The moments of all elements, as those of one column. */
    public ColumnMoments poolColumns() {
        return IntStream.range(0, count == 0 ? 0 : means.length)
                .mapToObj(col -> new ColumnMoments(
                        count, new double[] {means[col]}, new double[] {deviations[col]}, new double[0]))
                .reduce(ColumnMoments::merge)
                .orElseGet(() -> createEmpty(1, false));
    }

    /** The standard deviations with the divisor {@code count - ddof}. */
    public double[] computeStd(int ddof) {
        double factor = Math.sqrt((double) count / (double) Math.max(0, count - ddof));
        return Arrays.stream(deviations).map(deviation -> deviation * factor).toArray();
    }

    /** The row-major sample covariances. */
    public double[] computeCovariances() {
        double[] std = computeStd(1);
        double[] bounded = computeCorrelations();
        return IntStream.range(0, bounded.length)
                .mapToDouble(
                        index -> weighCorrelation(std[index / std.length] * std[index % std.length], bounded[index]))
                .toArray();
    }

    /** The correlations within [-1, 1], with exactly 1 on the diagonal. */
    public double[] computeCorrelations() {
        return IntStream.range(0, correlations.length)
                .mapToDouble(index -> index % (means.length + 1) == 0
                        ? Math.rint(correlations[index])
                        : Math.clamp(correlations[index], -1, 1))
                .toArray();
    }

    static double mergeMeans(double mean, double nextMean, double nextWeight) {
        double difference = nextMean - mean;
        return Double.isFinite(difference)
                ? mean + nextWeight * difference
                : mean * (1 - nextWeight) + nextMean * nextWeight;
    }

    static double[] readElements(Matrix matrix) {
        return HostValues.readAll("spark", List.of(MatrixInternals.peekNode(matrix)));
    }

    /** A constant column has the weight 0, and the correlation NaN. */
    private static double weighCorrelation(double weight, double correlation) {
        return weight == 0 ? 0 : weight * correlation;
    }

    private static double[] createNaNs(int count) {
        double[] values = new double[count];
        Arrays.fill(values, Double.NaN);
        return values;
    }
}

package dev.quadrille.cluster.stats;

import dev.quadrille.graph.DType;
import dev.quadrille.linalg.TriangularFactors;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.toolbox.ArgumentChecks;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A node of a tall-skinny QR factorization: the column means, and a matrix F whose F'F is that of the centered rows.
 * Merging stacks two such matrices and factors them by Householder reflections.
 *
 * @param factor column-major; an upper triangle, or fewer rows than columns
 */
@SuppressWarnings("ArrayRecordComponent")
public record CenteredFactor(String operation, long count, double[] means, double[] factor)
        implements MergeableSummary<CenteredFactor> {
    /**
     * A block is factored by Cholesky, which is several times faster, if its correlation matrix has a condition number
     * below this. The smallest singular value then keeps about 12 digits.
     */
    private static final double MAX_CHOLESKY_CONDITION = 1e4;

    /** Sums of squares within this factor of 1 have neither overflowed nor lost digits to underflow. */
    private static final double MAX_SQUARE_SCALE = 1e250;

    public static CenteredFactor of(String operation, Matrix block) {
        Matrix values = block.to(DType.F64);
        Matrix mean = values.mean(0);
        Matrix centered = values.sub(mean).eval();
        double[] means = ColumnMoments.readElements(mean);
        for (int col = 0; col < means.length; col++) {
            if (!Double.isFinite(means[col])) {
                throw ArgumentChecks.createError(
                        operation,
                        "column " + col
                                + " contains NaN or infinity; remove those rows with filterRows(block -> block.isFinite().all(1))");
            }
        }
        int cols = means.length;
        double[] factor = block.rows() > 2L * cols ? tryCholesky(operation, centered) : null;
        if (factor == null) {
            double[] rows = ColumnMoments.readElements(centered.t());
            factor = block.rows() < cols
                    ? rows
                    : TriangularFactors.append(operation, new double[cols * cols], cols, rows);
        }
        return new CenteredFactor(operation, block.rows(), means, factor);
    }

    private static double @Nullable [] tryCholesky(String operation, Matrix centered) {
        int cols = (int) centered.cols();
        double[] products = ColumnMoments.readElements(centered.t().matmul(centered));
        double[] norms = new double[cols];
        for (int col = 0; col < cols; col++) {
            double square = products[col * (cols + 1)];
            if (!(square > 1 / MAX_SQUARE_SCALE && square < MAX_SQUARE_SCALE)) {
                return null;
            }
            norms[col] = Math.sqrt(square);
        }
        Arrays.setAll(products, index -> products[index] / (norms[index / cols] * norms[index % cols]));
        double[] triangle = TriangularFactors.tryCholesky(operation, products, cols, MAX_CHOLESKY_CONDITION);
        if (triangle != null) {
            Arrays.setAll(triangle, index -> triangle[index] * norms[index / cols]);
        }
        return triangle;
    }

    @Override
    public CenteredFactor merge(CenteredFactor next) {
        double nextWeight = (double) next.count / (double) (count + next.count);
        int cols = means.length;
        int nextRows = next.factor.length / cols;
        double[] stacked = new double[(nextRows + 1) * cols];
        for (int col = 0; col < cols; col++) {
            System.arraycopy(next.factor, col * nextRows, stacked, col * (nextRows + 1), nextRows);
            stacked[col * (nextRows + 1) + nextRows] =
                    Math.sqrt((double) count * nextWeight) * (next.means[col] - means[col]);
            means[col] = ColumnMoments.mergeMeans(means[col], next.means[col], nextWeight);
        }
        return new CenteredFactor(
                operation,
                count + next.count,
                means,
                TriangularFactors.append(operation, computeCenteredR(), cols, stacked));
    }

    /** The column-major R of the centered rows. */
    public double[] computeCenteredR() {
        int cols = means.length;
        return factor.length == cols * cols
                ? factor
                : TriangularFactors.append(operation, new double[cols * cols], cols, factor);
    }

    /** The column-major R of the rows themselves. */
    public double[] computeR() {
        return TriangularFactors.append(operation, computeCenteredR(), means.length, computeMeanRow());
    }

    /** The column-major R of the rows after a leading column of ones. */
    public double[] computeRWithIntercept() {
        int size = means.length + 1;
        double[] centered = computeCenteredR();
        double[] meanRow = computeMeanRow();
        double[] triangle = new double[size * size];
        triangle[0] = Math.sqrt((double) count);
        for (int col = 0; col < means.length; col++) {
            triangle[(col + 1) * size] = meanRow[col];
            System.arraycopy(centered, col * means.length, triangle, (col + 1) * size + 1, means.length);
        }
        return triangle;
    }

    private double[] computeMeanRow() {
        return Arrays.stream(means)
                .map(mean -> mean * Math.sqrt((double) count))
                .toArray();
    }
}

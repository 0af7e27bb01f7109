package dev.quadrille.cluster;

import dev.quadrille.cluster.stats.CenteredFactor;
import dev.quadrille.cluster.stats.ColumnMoments;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.linalg.Decompositions;
import dev.quadrille.linalg.LeastSquares;
import dev.quadrille.linalg.Svd;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Range;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.matrix.ops.MatrixFactory;
import dev.quadrille.session.Session;
import dev.quadrille.toolbox.ArgumentChecks;
import dev.quadrille.toolbox.HostValues;
import dev.quadrille.toolbox.stats.InferenceTables;
import dev.quadrille.toolbox.stats.LinearRegression;
import dev.quadrille.toolbox.stats.OlsFit;
import dev.quadrille.toolbox.stats.Pca;
import dev.quadrille.toolbox.stats.PrincipalComponents;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Covariances, least squares and decompositions of distributed matrices. Each takes one pass, and finishes on the driver. */
public final class DistributedStatistics {
    /** A square matrix of this many columns has 2^27 elements, and each executor holds several. */
    private static final long MAX_COLUMNS = 11_585;

    private DistributedStatistics() {}

    public static DistributedMatrix hstack(DistributedMatrix left, DistributedMatrix right) {
        return join("hstack", left, right);
    }

    /** A distributed copy of {@code vector}, as a column, on the cluster of {@code peer}. A matrix keeps its shape. */
    public static DistributedMatrix distributeBeside(DistributedMatrix peer, Matrix vector) {
        return peer.getCluster().distribute(vector.rows() == 1 && peer.rows() != 1 ? vector.t() : vector);
    }

    public static Matrix cov(DistributedMatrix x) {
        return createSquare("cov", x, computeMoments("cov", x, true).computeCovariances());
    }

    public static Matrix corr(DistributedMatrix x) {
        return createSquare("corr", x, computeMoments("corr", x, true).computeCorrelations());
    }

    public static Matrix lstsq(DistributedMatrix a, DistributedMatrix b) {
        DistributedMatrix joined = join("lstsq", a, b);
        CenteredFactor factor = factor("lstsq", joined, 1);
        int size = (int) joined.cols();
        Matrix triangle = createTriangle(dropRoundingNoise(factor.computeR(), size, a, factor.count()), size);
        Matrix solution = LeastSquares.lstsq(
                selectColumns(triangle, 0, a.cols()),
                selectColumns(triangle, a.cols(), size).withColumnNames(b.columnNames()));
        return joined.getPlan().recordOrigin("lstsq", solution.to(getSolverType(joined)));
    }

    /** Regressing within the triangular factor gives the same coefficients, with one degree of freedom. */
    public static DistributedOlsFit ols(DistributedMatrix x, DistributedMatrix y, boolean hasIntercept) {
        if (y.cols() != 1) {
            throw new QuadrilleException(ErrorCode.COLUMN_EXPECTED, "ols", "y must have 1 column, but has " + y.cols());
        }
        DistributedMatrix joined = join("ols", x, y);
        int count = (int) x.cols() + (hasIntercept ? 1 : 0);
        CenteredFactor factor = factor("ols", joined, count + 1L);
        Matrix triangle = createTriangle(
                dropRoundingNoise(
                        hasIntercept ? factor.computeRWithIntercept() : factor.computeR(),
                        count + 1,
                        x,
                        factor.count(),
                        count),
                count + 1);
        List<String> names =
                new ArrayList<>(InferenceTables.getColumnNames(x.getPlan().createEmpty(), "x"));
        if (hasIntercept) {
            names.addFirst("intercept");
        }
        Matrix response = triangle.col(count);
        OlsFit reduced =
                LinearRegression.fit(selectColumns(triangle, 0, count).withColumnNames(names), response, false);
        double scale = 1 / Math.sqrt((double) (factor.count() - count));
        double totalNorm =
                response.tail(hasIntercept ? count : count + 1).norm().item();
        BlockPlan plan = joined.getPlan();
        OlsFit fit = new OlsFit(
                plan.recordOrigin("ols", reduced.coefficients()),
                plan.recordOrigin("ols", reduced.standardErrors().mul(scale)),
                plan.recordOrigin("ols", reduced.covarianceFactor().mul(scale)),
                createShapeOnly(factor.count(), 1),
                reduced.residualStd() * scale,
                1 - Math.pow(reduced.residualStd() / totalNorm, 2),
                hasIntercept,
                x.columnNames());
        long cols = x.cols();
        return new DistributedOlsFit(
                fit,
                joined.map(block -> block.col(cols)
                        .withColumnNames()
                        .sub(fit.predict(selectColumns(block, 0, cols).withColumnNames()))));
    }

    public static DistributedSvd svd(DistributedMatrix x) {
        CenteredFactor factor = factor("svd", x, 1);
        Svd parts = Decompositions.svd(
                createTriangle(factor.computeR(), (int) x.cols()).withColumnNames(x.columnNames()));
        long count = Math.min(factor.count(), x.cols());
        Matrix values = parts.s().head(count);
        Matrix directions = parts.vt().head(count);
        // Dividing by a singular value that is rounding noise would give a column of noise.
        Matrix isSignificant = values.gt(values.max().mul(Math.ulp(1.0) * (double) Math.max(x.cols(), 100)));
        Matrix basis = MatrixCombinations.where(
                        isSignificant, directions.div(values), MatrixCombinations.createScalarOperand(values, 0.0))
                .t();
        DType type = getSolverType(x);
        BlockPlan plan = x.getPlan();
        Matrix projection = plan.recordOrigin("svd", basis.withRowNames());
        return new DistributedSvd(
                x.map(block -> block.matmul(projection).to(type)),
                plan.recordOrigin("svd", values.to(type)),
                plan.recordOrigin("svd", directions.to(type)));
    }

    /** @param componentCount null for all components */
    public static DistributedPca pca(DistributedMatrix x, @Nullable Long componentCount) {
        if (componentCount != null) {
            ArgumentChecks.requireInRange("pca", "k", componentCount, 1, x.cols());
        }
        CenteredFactor factor = factor("pca", x, 2);
        long maxCount = Math.min(factor.count(), x.cols());
        long count = ArgumentChecks.requireInRange(
                "pca", "k", Objects.requireNonNullElse(componentCount, maxCount), 1, maxCount);
        // R above -R has the mean 0 and, with this scale, the covariance of x.
        double scale = Math.sqrt(((double) x.cols() - 0.5) / (double) (factor.count() - 1));
        Matrix triangle = createTriangle(factor.computeCenteredR(), (int) x.cols())
                .mul(scale)
                .withColumnNames(x.columnNames());
        Pca reduced = PrincipalComponents.compute(MatrixCombinations.vstack(List.of(triangle, triangle.neg())), count);
        Matrix mean = x.createStatistic(factor.means()).withColumnNames(x.columnNames());
        UnaryOperator<Matrix> finish = part -> x.getPlan().recordOrigin("pca", part.to(mean.dtype()));
        Pca model = new Pca(
                finish.apply(reduced.components()),
                finish.apply(reduced.explainedVariance()),
                finish.apply(reduced.explainedVarianceRatio()),
                createShapeOnly(factor.count(), count),
                finish.apply(mean));
        return new DistributedPca(model, x.map(model::transform));
    }

    static ColumnMoments computeMoments(String operation, DistributedMatrix x, boolean tracksCorrelations) {
        long summaryBytes = tracksCorrelations ? countSquareBytes(operation, x) : 2 * Double.BYTES * x.cols();
        return x.getPlan()
                .<ColumnMoments>reduce(
                        operation, summaryBytes, results -> ColumnMoments.of(results.getFirst(), tracksCorrelations))
                .orElseGet(() -> ColumnMoments.createEmpty((int) x.cols(), tracksCorrelations));
    }

    private static DistributedMatrix join(String operation, DistributedMatrix left, DistributedMatrix right) {
        return new DistributedMatrix(left.getCluster(), left.getPlan().join(operation, right.getPlan()));
    }

    private static CenteredFactor factor(String operation, DistributedMatrix x, long minRows) {
        if (x.cols() == 0) {
            throw ArgumentChecks.createError(operation, "the matrix has no columns");
        }
        return x.getPlan()
                .<CenteredFactor>reduce(
                        operation,
                        countSquareBytes(operation, x),
                        results -> CenteredFactor.of(operation, results.getFirst()))
                .filter(factor -> factor.count() >= minRows)
                .orElseThrow(() ->
                        ArgumentChecks.createError(operation, "needs at least " + minRows + " rows, got " + x.rows()));
    }

    private static DType getSolverType(DistributedMatrix x) {
        return x.dtype().isFloating() ? x.dtype().arithmetic() : DType.F64;
    }

    private static long countSquareBytes(String operation, DistributedMatrix x) {
        ArgumentChecks.requireInRange(operation, "the number of columns", x.cols(), 0, MAX_COLUMNS);
        return x.cols() * x.cols() * Double.BYTES;
    }

    private static double[] dropRoundingNoise(double[] triangle, int size, DistributedMatrix data, long rowCount) {
        return dropRoundingNoise(triangle, size, data, rowCount, (int) data.cols());
    }

    /**
     * Zeroes the diagonal of the first {@code count} columns where it is within the rounding error of {@code data} or of
     * {@code rowCount} rows. The local solvers see only a few {@code F64} rows, so their own tolerance is too small.
     */
    private static double[] dropRoundingNoise(
            double[] triangle, int size, DistributedMatrix data, long rowCount, int count) {
        double tolerance = Math.max(
                data.dtype() == DType.F32 ? 8 * Math.ulp(1f) : 0,
                Math.ulp(1.0) * (double) Math.min(rowCount, 1_000_000));
        for (int col = 0; col < count; col++) {
            double norm =
                    Arrays.stream(triangle, col * size, col * size + col + 1).reduce(0, Math::hypot);
            if (Math.abs(triangle[col * size + col]) <= tolerance * norm) {
                triangle[col * size + col] = 0;
            }
        }
        return triangle;
    }

    private static Matrix createTriangle(double[] columnMajor, int size) {
        return Matrix.of(HostValues.createNode(
                        columnMajor, size, size, Session.current().device("cpu")))
                .t();
    }

    private static Matrix selectColumns(Matrix matrix, long start, long end) {
        return matrix.slice(Range.ALL, Range.of(start, end, 1));
    }

    /** Takes the position of a distributed part in a local result, which reads only its shape. It is never evaluated. */
    private static Matrix createShapeOnly(long rows, long cols) {
        return MatrixFactory.full(rows, cols, Double.NaN, DType.F32);
    }

    private static Matrix createSquare(String operation, DistributedMatrix x, double[] values) {
        Matrix square = x.createStatistic(values).reshape(x.cols(), x.cols());
        return x.getPlan()
                .recordOrigin(operation, square.withRowNames(x.columnNames()).withColumnNames(x.columnNames()));
    }
}

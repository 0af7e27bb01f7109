package dev.quadrille.linalg;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Lists;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.complex.ComplexParts;
import dev.quadrille.matrix.tensor.TensorAxisOps;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.ToDoubleFunction;

/**
 * Creates factorizations whose condition number is estimated from the factors when it is first needed. The estimate
 * costs as much as a small factorization, and many callers only read the factors.
 */
final class FactorConditions {
    /** Calls {@code estimator} at most once, unless threads race. */
    private static final class CachedEstimate implements DoubleSupplier {
        private final DoubleSupplier estimator;
        private volatile double value = -1;

        CachedEstimate(DoubleSupplier estimator) {
            this.estimator = estimator;
        }

        @Override
        public double getAsDouble() {
            if (value < 0) {
                value = estimator.getAsDouble();
            }
            return value;
        }
    }

    /** A value as nodes. Unlike a new matrix, these stay valid when the factor is returned from a scope. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Snapshot(List<Node> parts, long[] shape) {
        static Snapshot of(Matrix factor) {
            return new Snapshot(Lists.map(ComplexParts.listParts(factor), TensorAxisOps::readRows), factor.shape());
        }

        Matrix toMatrix() {
            Matrix real = Matrix.of(parts.getFirst());
            Matrix rows = parts.size() == 1 ? real : ComplexParts.wrap(real, Matrix.of(parts.getLast()));
            return shape.length == 2 ? rows : rows.reshape(shape);
        }
    }

    private FactorConditions() {}

    static DoubleSupplier ofKnownValue(double condition) {
        return () -> condition;
    }

    static Lu createLu(Matrix permutation, Matrix l, Matrix u) {
        return new Lu(
                permutation,
                l,
                u,
                l.rows() != u.cols()
                        ? ofKnownValue(Double.POSITIVE_INFINITY)
                        : deferEstimate(
                                LinalgRoutine.LU,
                                FactorConditions::estimateLu,
                                pages -> new ComplexLapack("lu", pages.get(0).matmul(pages.get(1)))
                                        .factorLu()
                                        .condition(),
                                l,
                                u));
    }

    static Cholesky createCholesky(Matrix l) {
        return new Cholesky(
                l,
                deferEstimate(
                        LinalgRoutine.CHOLESKY,
                        FactorConditions::estimateCholesky,
                        pages -> estimateComplexCholesky(pages.getFirst()),
                        l));
    }

    static Qr createQr(Matrix q, Matrix r) {
        return new Qr(
                q,
                r,
                r.rows() < r.cols()
                        ? ofKnownValue(Double.POSITIVE_INFINITY)
                        : deferEstimate(
                                LinalgRoutine.QR,
                                FactorConditions::estimateQr,
                                pages -> new ComplexLapack("qr", pages.getFirst())
                                        .estimateTriangularCondition(pages.getFirst(), 'U'),
                                r));
    }

    /** The largest estimate for any page of the present values of {@code factors}, which the user may later write to. */
    private static DoubleSupplier deferEstimate(
            LinalgRoutine routine,
            ToDoubleFunction<LapackWorkspace> realEstimator,
            ToDoubleFunction<List<Matrix>> complexEstimator,
            Matrix... factors) {
        List<Snapshot> snapshots = Lists.map(List.of(factors), Snapshot::of);
        return new CachedEstimate(() -> {
            DoubleSummaryStatistics conditions = new DoubleSummaryStatistics();
            new Batches(
                            routine.label(),
                            snapshots.stream().map(Snapshot::toMatrix).toArray(Matrix[]::new))
                    .solveAll(
                            routine,
                            problem -> LapackWorkspace.run(problem, workspace -> {
                                conditions.accept(realEstimator.applyAsDouble(workspace));
                                return List.of();
                            }),
                            pages -> {
                                conditions.accept(complexEstimator.applyAsDouble(pages));
                                return List.of();
                            });
            return conditions.getMax();
        });
    }

    /** The condition number of LU after normalizing the columns of U. Row exchanges do not change it. */
    private static double estimateLu(LapackWorkspace workspace) {
        LinalgProblem problem = workspace.problem();
        LapackMatrix upper = workspace.load(problem.rightHandSides(), problem.type());
        PowerOfTwoScaling.normalizeColumns(upper);
        LapackMatrix transposedLower = workspace.loadUnchecked(problem.matrix(), problem.type());
        double estimate = estimateProduct(transposedLower, upper);
        if (upper.size() > 0 && Conditioning.isFarFromSingular(problem.type(), estimate)) {
            return estimate;
        }
        return Conditioning.estimateFromLu(
                upper.generate(
                        upper.rows(),
                        upper.cols(),
                        (row, col) -> row <= col ? upper.get(row, col) : transposedLower.get(col, row)),
                computeProductNorm(transposedLower, upper));
    }

    /** The condition number of LL' after scaling to a unit diagonal, which normalizes the rows of L. */
    private static double estimateCholesky(LapackWorkspace workspace) {
        LinalgProblem problem = workspace.problem();
        LapackMatrix upper = workspace.loadUnchecked(problem.matrix(), problem.type());
        scaleToUnitColumns(upper);
        double estimate = estimateProduct(upper, upper);
        return upper.size() > 0 && Conditioning.isFarFromSingular(problem.type(), estimate)
                ? estimate
                : Conditioning.estimateFromCholesky(upper, computeProductNorm(upper, upper));
    }

    private static double estimateQr(LapackWorkspace workspace) {
        LapackMatrix r = workspace.loadMatrix();
        PowerOfTwoScaling.normalizeColumns(r);
        scaleToUnitColumns(r);
        return Conditioning.estimateUpper(r);
    }

    /** Divides each nonzero column of the upper triangular {@code matrix} by its Euclidean norm. */
    private static void scaleToUnitColumns(LapackMatrix matrix) {
        double[] reciprocals = new double[matrix.cols()];
        for (int col = 0; col < reciprocals.length; col++) {
            double norm = matrix.computeColumnNorm(col, col + 1);
            reciprocals[col] = norm == 0 ? 1 : 1 / norm;
        }
        matrix.scaleColumns(reciprocals);
    }

    /** A lower bound on the condition number of S'T, for the upper triangular S = {@code left} and T = {@code right}. */
    private static double estimateProduct(LapackMatrix left, LapackMatrix right) {
        double norm = NormEstimator.estimateTightly(right, (vector, transposed) -> {
            BlasOperations.multiplyUpperVector(transposed ? left : right, false, vector);
            BlasOperations.multiplyUpperVector(transposed ? right : left, true, vector);
        });
        return norm
                * NormEstimator.estimateTightly(right, (vector, transposed) -> {
                    BlasOperations.solveTriangularVector(transposed ? right : left, Triangle.UPPER, true, vector);
                    BlasOperations.solveTriangularVector(transposed ? left : right, Triangle.UPPER, false, vector);
                });
    }

    /** The 1-norm of {@code left}' {@code right}. */
    private static double computeProductNorm(LapackMatrix left, LapackMatrix right) {
        LapackMatrix product = right.allocateZeros(right.rows(), right.cols());
        BlasOperations.multiplyAdd(1, left, true, right, product);
        return product.computeOneNorm();
    }

    private static double estimateComplexCholesky(Matrix l) {
        try {
            return new ComplexLapack("cholesky", l.matmul(l.h()))
                    .factorCholesky()
                    .condition();
        } catch (QuadrilleException failure) {
            if (failure.code() != ErrorCode.SINGULAR) {
                throw failure;
            }
            return Double.POSITIVE_INFINITY;
        }
    }
}

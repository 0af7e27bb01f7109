package dev.quadrille.sparse;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.linalg.Decompositions;
import dev.quadrille.linalg.Eigh;
import dev.quadrille.linalg.Svd;
import dev.quadrille.linalg.TruncatedSvd;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.sparse.csr.CsrFactory;
import dev.quadrille.sparse.csr.HostCsr;
import dev.quadrille.sparse.direct.DirectFactorization;
import dev.quadrille.sparse.direct.HostSolver;
import dev.quadrille.sparse.direct.ScaledFactorization;
import dev.quadrille.sparse.krylov.ConvergenceMonitor;
import dev.quadrille.sparse.krylov.KrylovVectors;
import dev.quadrille.sparse.krylov.Lanczos;
import dev.quadrille.sparse.krylov.SpectrumBounds;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Internal: reduces {@code eigsh} and {@code svds} to the largest eigenvalues of a self-adjoint operator. */
public final class SparseEigensolver {
    private static final String EIGSH = "eigsh";
    private static final String SVDS = "svds";
    private static final String SYMMETRY_ADVICE = "svds takes any matrix";

    /** If the shift is an eigenvalue, it is lowered by this fraction of the spectrum's scale. */
    private static final double SHIFT_PERTURBATION = 1e-11;

    /** The error of a product, in units of the machine epsilon times the operator's norm. */
    private static final double PRODUCT_ROUNDINGS = 4;

    /** With more entries than this in the mean row, the products cost more than the orthogonalization. */
    private static final long MAX_FILTERED_ROW_LENGTH = 64;

    private static final long MIN_ITERATION_LIMIT = 10_000;
    private static final long MAX_ITERATIONS_PER_ROW = 100;

    private SparseEigensolver() {}

    /** Solves Ax = lambda Mx, where M is {@code mass} or, if that is null, the identity. */
    public static Eigh eigsh(SparseMatrix matrix, int count, @Nullable Double shift, @Nullable SparseMatrix mass) {
        HostCsr host =
                SparseProblems.readSquare(EIGSH, matrix).requireSymmetric(EIGSH, matrix.dtype(), SYMMETRY_ADVICE);
        requireCount(EIGSH, count, matrix);
        if (shift != null && !Double.isFinite(shift)) {
            throw new QuadrilleException(ErrorCode.BAD_ARGUMENT, EIGSH, "sigma must be finite, but is " + shift);
        }
        // The scaled problem has the eigenvalues lambda * scale / massScale.
        double scale = SparseProblems.computeUnitScale(host);
        double massScale = mass == null ? 1 : SparseProblems.computeUnitScale(readMass(matrix, mass));
        SparseMatrix scaled = SparseProblems.prepareForIteration(matrix, scale);
        SparseMatrix scaledMass =
                mass == null ? null : SparseProblems.prepareForIteration(mass.on(matrix.device()), massScale);
        UnaryOperator<Matrix> metric = scaledMass == null ? UnaryOperator.identity() : scaledMass::matmul;
        UnaryOperator<Matrix> massInverse =
                scaledMass == null ? UnaryOperator.identity() : invertMass(scaledMass, shift == null);
        ShiftedInverse inverse =
                shift == null ? null : ShiftedInverse.create(scaled, scaledMass, shift * scale / massScale);
        UnaryOperator<Matrix> operator = inverse == null
                ? vector -> massInverse.apply(scaled.matmul(vector))
                : vector -> inverse.operator.apply(metric.apply(vector));
        double noiseLevel = Math.pow(PRODUCT_ROUNDINGS * HostCsr.getEpsilon(scaled.dtype()), inverse == null ? 1 : 2);
        try (ConvergenceMonitor monitor =
                createMonitor(EIGSH, scaled, "a shift sigma near the eigenvalues separates them")) {
            Lanczos lanczos = new Lanczos(
                    operator,
                    metric,
                    KrylovVectors.createZeros(scaled.values(), matrix.rows(), 1),
                    count,
                    noiseLevel,
                    monitor);
            if (inverse == null && mass == null && isFilterProfitable(scaled)) {
                lanczos.enableFilter(() -> SpectrumBounds.compute(host, scale));
            }
            double[] values = Arrays.stream(lanczos.findEigenvalues())
                    .map(value -> (inverse == null ? value : inverse.shift + 1 / value) * massScale / scale)
                    .toArray();
            long[] order = IntStream.range(0, count)
                    .boxed()
                    .sorted(Comparator.comparingDouble(index -> values[index]))
                    .mapToLong(Integer::longValue)
                    .toArray();
            Arrays.sort(values);
            List<SparseMatrix> operands = mass == null ? List.of(matrix) : List.of(matrix, mass);
            return new Eigh(
                    createResult(EIGSH, KrylovVectors.createLike(scaled.values(), values, count, 1), operands),
                    createResult(
                            EIGSH, lanczos.getEigenvectors().takeRows(order).t().mul(Math.sqrt(massScale)), operands));
        }
    }

    /** Finds the dominant subspace of A'A or AA', whichever is smaller, and then the dense SVD of A on that subspace. */
    public static TruncatedSvd svds(SparseMatrix matrix, int count) {
        requireCount(SVDS, count, matrix);
        double scale = SparseProblems.computeUnitScale(matrix.csr().toHost().requireFinite(SVDS));
        boolean isTall = matrix.rows() >= matrix.cols();
        SparseMatrix scaled = SparseProblems.prepareForIteration(matrix, scale);
        SparseMatrix tall = isTall ? scaled : scaled.t();
        SparseMatrix wide = tall.t();
        double noiseLevel = Math.pow(PRODUCT_ROUNDINGS * HostCsr.getEpsilon(scaled.dtype()), 1.5);
        try (ConvergenceMonitor monitor =
                createMonitor(SVDS, scaled, "the singular values may be tightly clustered, so try another k")) {
            Lanczos lanczos = new Lanczos(
                    vector -> wide.matmul(tall.matmul(vector)),
                    UnaryOperator.identity(),
                    KrylovVectors.createZeros(scaled.values(), tall.cols(), 1),
                    count,
                    noiseLevel,
                    monitor);
            if (isFilterProfitable(wide)) {
                lanczos.enableFilter(() -> new SpectrumBounds(0, Double.POSITIVE_INFINITY));
            }
            double[] _ = lanczos.findEigenvalues();
            Matrix subspace = lanczos.getEigenvectors();
            Svd projected = Decompositions.svd(tall.matmul(subspace.t()));
            Matrix left = projected.u().flip(1);
            Matrix right = projected.vt().flip(0).matmul(subspace);
            List<SparseMatrix> operands = List.of(matrix);
            return new TruncatedSvd(
                    createResult(SVDS, isTall ? left : right.t(), operands),
                    createResult(SVDS, projected.s().flip(0).div(scale), operands),
                    createResult(SVDS, isTall ? right : left.t(), operands));
        }
    }

    /** Multiplication by the inverse of A - {@code shift} M. */
    private record ShiftedInverse(double shift, UnaryOperator<Matrix> operator) {
        static ShiftedInverse create(SparseMatrix matrix, @Nullable SparseMatrix mass, double shift) {
            SparseMatrix identityOrMass = mass != null
                    ? mass
                    : new SparseMatrix(CsrFactory.fromDiagonal(
                            KrylovVectors.createZeros(matrix.values(), matrix.rows(), 1)
                                    .add(1),
                            0));
            try {
                return factor(matrix, identityOrMass, shift);
            } catch (QuadrilleException failure) {
                if (failure.code() != ErrorCode.SINGULAR) {
                    throw failure;
                }
                return factor(matrix, identityOrMass, shift - SHIFT_PERTURBATION * Math.max(1, Math.abs(shift)));
            }
        }

        private static ShiftedInverse factor(SparseMatrix matrix, SparseMatrix mass, double shift) {
            HostCsr shifted =
                    (shift == 0 ? matrix : matrix.sub(mass.mul(shift))).csr().toHost();
            HostSolver solver = ScaledFactorization.createSolver(EIGSH, shifted, DType.F64);
            return new ShiftedInverse(shift, SparseProblems.applyOnHost(vector -> solver.solve(vector, false)));
        }
    }

    /** A polynomial amplifies rounding errors, so it also needs {@code F64}. */
    private static boolean isFilterProfitable(SparseMatrix matrix) {
        return matrix.dtype() == DType.F64 && matrix.nnz() <= MAX_FILTERED_ROW_LENGTH * matrix.rows();
    }

    private static HostCsr readMass(SparseMatrix matrix, SparseMatrix mass) {
        if (mass.rows() != matrix.rows() || mass.cols() != matrix.cols()) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    EIGSH,
                    "the mass matrix is " + mass.rows() + " x " + mass.cols() + ", but must be " + matrix.rows() + " x "
                            + matrix.cols());
        }
        return mass.csr()
                .toHost()
                .requireFinite(EIGSH)
                .requireSymmetric(EIGSH, mass.dtype(), "the mass matrix must be symmetric");
    }

    /** Also checks that {@code mass} is positive definite, without which the eigenvalues need not be real. */
    private static UnaryOperator<Matrix> invertMass(SparseMatrix mass, boolean isUsed) {
        HostSolver solver = DirectFactorization.tryCholesky(EIGSH, mass.csr().toHost());
        if (solver == null) {
            throw new QuadrilleException(
                    ErrorCode.SINGULAR,
                    EIGSH,
                    "the mass matrix is not positive definite: it is indefinite or singular");
        }
        return isUsed ? SparseProblems.applyOnHost(vector -> solver.solve(vector, false)) : UnaryOperator.identity();
    }

    private static ConvergenceMonitor createMonitor(String operation, SparseMatrix matrix, String advice) {
        long maxIterations =
                Math.max(MIN_ITERATION_LIMIT, MAX_ITERATIONS_PER_ROW * Math.min(matrix.rows(), matrix.cols()));
        return new ConvergenceMonitor(operation, matrix.dtype() == DType.F64 ? 1e-10 : 1e-5, maxIterations, advice);
    }

    private static void requireCount(String operation, int count, SparseMatrix matrix) {
        long limit = Math.min(matrix.rows(), matrix.cols());
        if (count < 1 || count > limit) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    operation,
                    "k is " + count + ", but must be from 1 to " + limit + " for a " + matrix.rows() + " x "
                            + matrix.cols() + " matrix");
        }
    }

    private static Matrix createResult(String operation, Matrix result, List<SparseMatrix> operands) {
        DType type = operands.getFirst().dtype().promote(operands.getLast().dtype());
        return SparseProblems.recordOrigin(
                result.to(type),
                new Operation.LibraryCall(operation),
                operands.stream().map(operand -> operand.csr().values()).toList());
    }
}

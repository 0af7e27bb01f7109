package dev.quadrille.sparse;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.formatShape;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.sparse.csr.CsrMatrix;
import dev.quadrille.sparse.csr.HostCsr;
import dev.quadrille.sparse.direct.IncompleteLu;
import dev.quadrille.sparse.krylov.ConjugateGradient;
import dev.quadrille.sparse.krylov.ConvergenceMonitor;
import dev.quadrille.sparse.krylov.Gmres;
import dev.quadrille.sparse.krylov.KrylovMethod;
import dev.quadrille.sparse.krylov.KrylovVectors;
import dev.quadrille.sparse.krylov.Lsqr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** Internal: validates the arguments of the iterative solvers, builds their preconditioners, and solves for each column. */
public final class IterativeSolvers {
    private static final String LSTSQ = "lstsq";
    private static final long MIN_DEFAULT_ITERATIONS = 1000;
    private static final long DEFAULT_ITERATIONS_PER_UNKNOWN = 10;

    /** The methods for square systems. */
    public enum Method {
        CG(
                "cg",
                "check that the matrix is positive definite, or try INCOMPLETE_CHOLESKY, a larger tolerance, or solve"),
        GMRES("gmres", "try INCOMPLETE_LU, a larger restart or tolerance, or solve");

        private final String operation;
        private final String advice;

        Method(String operation, String advice) {
            this.operation = operation;
            this.advice = advice;
        }
    }

    private IterativeSolvers() {}

    public static IterativeSolution solve(
            Method method, SparseMatrix matrix, Matrix rightHandSides, IterativeOptions options) {
        HostCsr host = SparseProblems.readSquare(method.operation, matrix);
        SparseProblems.requireRows(method.operation, matrix.rows(), rightHandSides);
        if (method == Method.CG || options.preconditioner == Preconditioner.INCOMPLETE_CHOLESKY) {
            host.requireSymmetric(method.operation, matrix.dtype(), "use gmres without INCOMPLETE_CHOLESKY, or solve");
        }
        Matrix targets = SparseProblems.promote(matrix, rightHandSides);
        double scale = SparseProblems.computeUnitScale(host);
        SparseMatrix scaled = SparseProblems.prepareForIteration(matrix, scale);
        UnaryOperator<Matrix> preconditioner = createPreconditioner(method, host, scaled, scale, options);
        boolean isTraceable = options.inverse == null
                && options.preconditioner != Preconditioner.INCOMPLETE_CHOLESKY
                && options.preconditioner != Preconditioner.INCOMPLETE_LU;
        IterativeSolution solution = solveColumns(
                method,
                DiagonalOperator.select(host, scale, scaled),
                scale,
                preconditioner,
                targets.to(scaled.dtype()),
                options,
                isTraceable);
        CsrMatrix operand = matrix.to(targets.dtype()).csr();
        // A user's preconditioner approximates the inverse of the transpose only if the matrix is symmetric.
        IterativeOptions adjointOptions = (method == Method.GMRES && options.inverse != null
                        ? options.preconditioner(Preconditioner.JACOBI)
                        : options)
                .withoutInitialGuess();
        SparseSolveFunction function = new SparseSolveFunction(
                method.operation,
                operand,
                gradient -> solve(method, new SparseMatrix(operand.transpose()), gradient, adjointOptions)
                        .x());
        Matrix x = SparseProblems.recordOrigin(
                solution.x().to(targets.dtype()),
                new Operation.LibraryCall(function),
                List.of(operand.values(), captureNode(targets)));
        return new IterativeSolution(x, solution.iterations(), solution.residualNorm());
    }

    public static IterativeSolution solve(
            Method method, UnaryOperator<Matrix> operator, Matrix rightHandSides, IterativeOptions options) {
        if (options.preconditioner != null && options.preconditioner != Preconditioner.NONE) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    method.operation,
                    "the preconditioner " + options.preconditioner
                            + " needs a sparse matrix; for an operator, pass a function");
        }
        MatrixInternals.requirePlain(rightHandSides);
        Matrix targets = rightHandSides.to(CsrMatrix.getValueType(rightHandSides.dtype()));
        UnaryOperator<Matrix> checked = checkResults(method, "operator", operator);
        UnaryOperator<Matrix> preconditioner = options.inverse == null
                ? UnaryOperator.identity()
                : checkResults(method, "preconditioner", options.inverse);
        IterativeSolution solution = solveColumns(method, checked, 1, preconditioner, targets, options, false);
        // This operand depends on whatever the operator captures, so that a gradient through either is an error and not
        // 0.
        List<Node> operands = targets.cols() == 0
                ? List.of()
                : List.of(captureNode(checked.apply(targets.col(0)).eval()), captureNode(targets));
        Matrix x = SparseProblems.recordOrigin(
                solution.x(), new Operation.LibraryCall(method.operation + " with a function"), operands);
        return new IterativeSolution(x, solution.iterations(), solution.residualNorm());
    }

    public static Matrix solveLeastSquares(SparseMatrix matrix, Matrix rightHandSides, IterativeOptions options) {
        SparseProblems.requireRows(LSTSQ, matrix.rows(), rightHandSides);
        boolean scalesColumns = options.preconditioner == Preconditioner.JACOBI;
        if (options.inverse != null
                || options.initialGuess != null
                || !(scalesColumns
                        || options.preconditioner == null
                        || options.preconditioner == Preconditioner.NONE)) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT, LSTSQ, "it takes no initial guess, and no preconditioner but JACOBI");
        }
        double scale = SparseProblems.computeUnitScale(matrix.csr().toHost().requireFinite(LSTSQ));
        SparseMatrix scaled = SparseProblems.prepareForIteration(matrix, scale);
        Matrix columnScales = KrylovVectors.createZeros(scaled.values(), 1, 1).add(1);
        if (scalesColumns) {
            Matrix norms = scaled.withValues(scaled.values().square()).sum(0).sqrt();
            columnScales = norms.add(norms.eq(0).to(norms.dtype())).rdiv(1).eval();
            scaled = scaled.mul(columnScales);
        }
        SparseMatrix transposed = scaled.t();
        Matrix targets = SparseProblems.promote(matrix, rightHandSides);
        double tolerance = options.tolerance > 0 ? options.tolerance : scaled.dtype() == DType.F64 ? 1e-14 : 1e-6;
        List<Matrix> columns = new ArrayList<>(List.of(KrylovVectors.createZeros(scaled.values(), matrix.cols(), 0)));
        for (long index = 0; index < targets.cols(); index++) {
            Matrix target = targets.col(index).to(scaled.dtype());
            double norm = computeDivisor(LSTSQ, target, index);
            try (ConvergenceMonitor monitor = new ConvergenceMonitor(
                    LSTSQ,
                    tolerance,
                    getMaxIterations(options, Math.min(matrix.rows(), matrix.cols())),
                    "if the columns have very different scales, try the preconditioner JACOBI")) {
                Matrix x = Lsqr.solve(
                        scaled::matmul, transposed::matmul, target.div(norm).eval(), monitor);
                columns.add(x.mul(columnScales.t()).mul(norm * scale));
            }
        }
        return SparseProblems.recordOrigin(
                MatrixCombinations.hstack(columns).to(targets.dtype()),
                new Operation.LibraryCall("sparse lstsq"),
                List.of(matrix.csr().values(), captureNode(targets)));
    }

    /** @param operator multiplies by {@code scale} times the matrix */
    private static IterativeSolution solveColumns(
            Method method,
            UnaryOperator<Matrix> operator,
            double scale,
            UnaryOperator<Matrix> preconditioner,
            Matrix targets,
            IterativeOptions options,
            boolean isTraceable) {
        Matrix guess = options.initialGuess;
        if (guess != null && (guess.rows() != targets.rows() || guess.cols() != targets.cols())) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    method.operation,
                    "the initial guess is " + formatShape(guess) + ", but the solution is " + formatShape(targets));
        }
        double tolerance = options.tolerance > 0 ? options.tolerance : targets.dtype() == DType.F64 ? 1e-8 : 1e-4;
        List<Matrix> columns = new ArrayList<>(List.of(KrylovVectors.createZeros(targets, targets.rows(), 0)));
        long iterations = 0;
        double residualNorm = 0;
        for (long index = 0; index < targets.cols(); index++) {
            double norm = computeDivisor(method.operation, targets.col(index), index);
            Matrix start = guess == null
                    ? null
                    : guess.col(index).on(targets.device()).to(targets.dtype()).div(norm * scale);
            try (ConvergenceMonitor monitor = new ConvergenceMonitor(
                    method.operation, tolerance, getMaxIterations(options, targets.rows()), method.advice)) {
                KrylovMethod solver = method == Method.CG
                        ? new ConjugateGradient(operator, preconditioner, monitor, isTraceable)
                        : new Gmres(operator, preconditioner, monitor, (int) Math.min(options.restart, targets.rows()));
                KrylovMethod.Iterate result =
                        solver.solve(targets.col(index).div(norm).eval(), start);
                columns.add(result.x().mul(norm * scale));
                iterations = Math.max(iterations, monitor.getIterations());
                residualNorm = Math.hypot(residualNorm, norm * result.residualNorm());
            }
        }
        return new IterativeSolution(MatrixCombinations.hstack(columns), iterations, residualNorm);
    }

    /** The norm of {@code column}, or 1 if that is 0. */
    private static double computeDivisor(String operation, Matrix column, long index) {
        double norm = column.norm().item();
        SparseProblems.requireFiniteRightHandSide(operation, norm, index);
        return norm == 0 ? 1 : norm;
    }

    private static long getMaxIterations(IterativeOptions options, long unknownCount) {
        return options.maxIterations > 0
                ? options.maxIterations
                : Math.max(MIN_DEFAULT_ITERATIONS, DEFAULT_ITERATIONS_PER_UNKNOWN * unknownCount);
    }

    /** Returns an approximate inverse of {@code scaled}, which is {@code scale} times {@code host}. */
    private static UnaryOperator<Matrix> createPreconditioner(
            Method method, HostCsr host, SparseMatrix scaled, double scale, IterativeOptions options) {
        if (options.inverse != null) {
            UnaryOperator<Matrix> inverse = checkResults(method, "preconditioner", options.inverse);
            return vector -> inverse.apply(vector).div(scale);
        }
        Preconditioner kind = Objects.requireNonNullElse(options.preconditioner, Preconditioner.JACOBI);
        double[] diagonal = host.extractDiagonal();
        if (kind == Preconditioner.NONE
                || (kind == Preconditioner.JACOBI && Arrays.stream(diagonal).allMatch(value -> value == diagonal[0]))) {
            return UnaryOperator.identity();
        }
        if (kind == Preconditioner.JACOBI) {
            double[] reciprocals = Arrays.stream(diagonal)
                    .map(value -> value == 0 ? 1 : 1 / (value * scale))
                    .toArray();
            Matrix weights = KrylovVectors.createLike(scaled.values(), reciprocals, reciprocals.length, 1);
            return weights::mul;
        }
        for (int row = 0; row < diagonal.length; row++) {
            if (diagonal[row] == 0) {
                throw new QuadrilleException(
                        ErrorCode.BAD_ARGUMENT,
                        method.operation,
                        "the preconditioner " + kind + " needs a nonzero diagonal, but element (" + row + ", " + row
                                + ") is 0; use another one, or solve");
            }
        }
        boolean keepsSigns = method == Method.CG || kind == Preconditioner.INCOMPLETE_CHOLESKY;
        return SparseProblems.applyOnHost(
                IncompleteLu.createPreconditioner(method.operation, scaled.csr().toHost(), keepsSigns));
    }

    /** Wraps a user's {@code function}, so that it cannot modify an iterate, and checks the shape of its results. */
    private static UnaryOperator<Matrix> checkResults(Method method, String role, UnaryOperator<Matrix> function) {
        return vector -> {
            Matrix result = function.apply(Matrix.of(captureNode(vector)));
            if (result.rows() != vector.rows() || result.cols() != 1) {
                throw new QuadrilleException(
                        ErrorCode.SHAPE_MISMATCH,
                        method.operation,
                        "the " + role + " returned " + formatShape(result) + " for a " + formatShape(vector)
                                + " argument; the shapes must be equal");
            }
            return Matrix.of(captureNode(result)).on(vector.device()).to(vector.dtype());
        };
    }
}

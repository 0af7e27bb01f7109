package dev.quadrille.linalg;

import static dev.quadrille.device.Factorizer.Routine.UNIT_LOWER;
import static dev.quadrille.device.Factorizer.Routine.UNIT_LOWER_TRANSPOSED;
import static dev.quadrille.device.Factorizer.Routine.UPPER;
import static dev.quadrille.device.Factorizer.Routine.UPPER_TRANSPOSED;

import dev.quadrille.device.Factorizer;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.matrix.state.ReturnedMatrices;
import dev.quadrille.runtime.DeviceRoutines;
import dev.quadrille.session.Session;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * Solves on the operands' device with its solver library. Every special case falls back to {@code host}, which reports
 * all errors: non-finite or extreme elements, a zero row or column, an asymmetric, indefinite or nearly singular
 * matrix, non-convergence, and insufficient device memory.
 */
record DeviceSolvers(DeviceRoutines routines, SolverBackend host) implements SolverBackend {
    /** The work of a 512 x 512 matrix. Below it, the host is faster than the device library's call overhead. */
    private static final double MIN_WORK = 1 << 27;

    /** The factor by which a condition estimate may be too low. Within this factor of the limit, the host decides. */
    private static final double ESTIMATE_MARGIN = 16;

    private record Solution(Matrix value, double condition) {}

    static boolean isProfitable(LinalgProblem problem) {
        Node matrix = problem.matrix();
        return (double) matrix.size() * Math.min(matrix.rows(), matrix.cols()) >= MIN_WORK
                && problem.operands().getLast().size() > 0;
    }

    @Override
    public Matrix solve(LinalgProblem problem) {
        return runWithHostFallback(problem, host::solve, workspace -> {
            double limit = 1 / Conditioning.getEpsilon(problem.type());
            Solution solution = solveWithPrecision(workspace, problem.type());
            if (problem.type() == DType.F32) {
                // As in EquilibratedLu: the 1-norm condition number is up to n times too high, so retry in F64 with n
                // times the limit.
                solution = solution.condition() < limit ? solution : solveWithPrecision(workspace, DType.F64);
                limit *= (double) problem.matrix().rows();
            }
            DeviceWorkspace.requireOrFallBack(solution.condition() * ESTIMATE_MARGIN < limit);
            return workspace.createResult(solution.value());
        });
    }

    @Override
    public Lu lu(LinalgProblem problem) {
        return runWithHostFallback(problem, host::lu, workspace -> {
            Matrix scales = workspace.computeScales(workspace.getMatrix(), 0);
            Matrix scaled = workspace.getMatrix().mul(scales);
            Matrix packed = workspace.copyColumnMajor(scaled);
            DeviceTriangularSolver lu = new DeviceTriangularSolver(workspace, packed);
            double[] pivots = factorLu(workspace, packed).toVector();
            Matrix diagonal = workspace
                    .createIndexColumn(scaled.rows())
                    .eq(workspace.createIndexColumn(pivots.length).t());
            return new Lu(
                    LapackWorkspace.run(
                            problem,
                            hostWorkspace -> HostSolvers.convertPivotsToPermutation(
                                    hostWorkspace,
                                    (int) scaled.rows(),
                                    Arrays.stream(pivots)
                                            .mapToInt(pivot -> (int) pivot)
                                            .toArray())),
                    workspace.createResult(
                            packed.head(pivots.length).t().tril(-1).add(diagonal.to(problem.type()))),
                    workspace.createResult(packed.t().head(pivots.length).triu().div(scales)),
                    FactorConditions.ofKnownValue(
                            scaled.rows() == scaled.cols()
                                    ? DeviceTriangularSolver.estimateCondition(
                                            scaled,
                                            lu.solve(
                                                    lu.computeSignVector(UNIT_LOWER, UPPER),
                                                    UPPER_TRANSPOSED,
                                                    UNIT_LOWER_TRANSPOSED))
                                    : Double.POSITIVE_INFINITY));
        });
    }

    @Override
    public Cholesky cholesky(LinalgProblem problem) {
        return runWithHostFallback(problem, host::cholesky, workspace -> {
            Matrix matrix = workspace.getSymmetricMatrix();
            Matrix columns = workspace.copyColumnMajor(matrix);
            workspace.run(Factorizer.Routine.POTRF, columns);
            Matrix lower = workspace.createResult(columns.t().tril());
            // Estimate the condition number after scaling to a unit diagonal.
            Matrix diagonalRoots = matrix.diag().sqrt();
            DeviceTriangularSolver upper =
                    new DeviceTriangularSolver(workspace, workspace.copyTransposeColumnMajor(lower.div(diagonalRoots)));
            Matrix solution = upper.solve(upper.computeSignVector(UPPER_TRANSPOSED, UPPER), UPPER_TRANSPOSED, UPPER);
            return new Cholesky(
                    lower,
                    FactorConditions.ofKnownValue(DeviceTriangularSolver.estimateCondition(
                            matrix.div(diagonalRoots).div(diagonalRoots.t()), solution)));
        });
    }

    @Override
    public Qr qr(LinalgProblem problem) {
        return runWithHostFallback(problem, host::qr, workspace -> {
            Matrix matrix = workspace.getMatrix();
            long reflectorCount = Math.min(matrix.rows(), matrix.cols());
            Matrix scales = workspace.computeScales(matrix, 0);
            Matrix packed = workspace.copyColumnMajor(matrix.mul(scales));
            Matrix reflectorScales = workspace.allocateColumnMajor(problem.type(), reflectorCount, 1);
            workspace.run(Factorizer.Routine.GEQRF, packed, reflectorScales);
            Matrix upper = packed.t().head(reflectorCount).triu();
            Matrix basis = workspace.copyTransposeColumnMajor(packed.head(reflectorCount));
            workspace.run(Factorizer.Routine.ORGQR, basis, reflectorScales);
            DeviceTriangularSolver triangles = new DeviceTriangularSolver(workspace, workspace.copyColumnMajor(upper));
            return new Qr(
                    workspace.createResult(basis.t()),
                    workspace.createResult(upper.div(scales)),
                    FactorConditions.ofKnownValue(
                            reflectorCount < matrix.cols()
                                    ? Double.POSITIVE_INFINITY
                                    : DeviceTriangularSolver.estimateCondition(
                                            upper,
                                            triangles.solve(triangles.computeSignVector(UPPER), UPPER_TRANSPOSED))));
        });
    }

    @Override
    public Svd svd(LinalgProblem problem) {
        return runWithHostFallback(problem, host::svd, workspace -> {
            Matrix matrix = workspace.getMatrixInSafeRange();
            boolean isWide = matrix.rows() < matrix.cols();
            Matrix tall = isWide ? matrix.t() : matrix;
            Matrix values = workspace.allocateColumnMajor(problem.type(), tall.cols(), 1);
            Matrix left = workspace.allocateColumnMajor(problem.type(), tall.rows(), tall.cols());
            Matrix right = workspace.allocateColumnMajor(problem.type(), tall.cols(), tall.cols());
            workspace.run(Factorizer.Routine.GESVD, workspace.copyColumnMajor(tall), values, left, right);
            return new Svd(
                    workspace.createResult(isWide ? right : left.t()),
                    workspace.createResult(values.t()),
                    workspace.createResult(isWide ? left : right.t()));
        });
    }

    @Override
    public Eigh eigh(LinalgProblem problem) {
        return runWithHostFallback(problem, host::eigh, workspace -> {
            Matrix vectors = workspace.copyTransposeColumnMajor(workspace.getSymmetricMatrix());
            Matrix values = workspace.allocateColumnMajor(problem.type(), vectors.rows(), 1);
            workspace.run(Factorizer.Routine.SYEVD, vectors, values);
            return new Eigh(workspace.createResult(values.t()), workspace.createResult(vectors.t()));
        });
    }

    // Factoring [A B] applies the row swaps and the solve with L to B, at almost no cost.
    private static Solution solveWithPrecision(DeviceWorkspace workspace, DType precision) {
        Matrix matrix = workspace.getMatrix().to(precision);
        Matrix columnScales = workspace.computeScales(matrix, 0);
        Matrix rowScales = workspace.computeScales(matrix.mul(columnScales), 1);
        Matrix scaled = matrix.mul(columnScales).mul(rowScales);
        Matrix rightHandSides =
                Matrix.of(workspace.problem().rightHandSides()).to(precision).mul(rowScales);
        Matrix packed =
                workspace.copyTransposeColumnMajor(MatrixCombinations.vstack(List.of(scaled.t(), rightHandSides.t())));
        factorLu(workspace, packed);
        DeviceTriangularSolver lu = new DeviceTriangularSolver(workspace, packed);
        // The estimate is for the transpose, as on the host. Its last solve is batched with the right-hand sides.
        Matrix estimate = lu.solve(lu.computeSignVector(UPPER_TRANSPOSED, UNIT_LOWER_TRANSPOSED), UNIT_LOWER);
        Matrix solutions = lu.solve(
                MatrixCombinations.hstack(
                        List.of(estimate, packed.tail(rightHandSides.cols()).t())),
                UPPER);
        return new Solution(
                solutions.slice(":, 1:").mul(columnScales.t()),
                DeviceTriangularSolver.estimateCondition(scaled.t(), solutions.col(0)));
    }

    /** Factors a copy from {@link DeviceWorkspace#copyColumnMajor} in place, and returns the pivots. */
    private static Matrix factorLu(DeviceWorkspace workspace, Matrix columns) {
        Matrix pivots = workspace.allocateColumnMajor(DType.I32, Math.min(columns.rows(), columns.cols()), 1);
        workspace.run(Factorizer.Routine.GETRF, columns, pivots);
        return pivots;
    }

    private <T> T runWithHostFallback(
            LinalgProblem problem, Function<LinalgProblem, T> onHost, Function<DeviceWorkspace, T> onDevice) {
        Session.current().evaluator().evaluate(problem.operands());
        try {
            return ReturnedMatrices.runInScope(() -> onDevice.apply(new DeviceWorkspace(problem, routines)));
        } catch (DeviceWorkspace.HostFallbackException _) {
            return onHost.apply(problem);
        } catch (QuadrilleException failure) {
            if (failure.code() != ErrorCode.OUT_OF_MEMORY) {
                throw failure;
            }
            return onHost.apply(problem);
        }
    }
}

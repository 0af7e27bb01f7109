package dev.quadrille.linalg;

import static dev.quadrille.matrix.MatrixInternals.isComposite;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Node;
import dev.quadrille.matrix.Matrix;
import java.util.function.Supplier;

/** The minimum-norm X that minimizes |AX - B|, for A of any shape and rank. Always computes in F64. */
public final class LeastSquares {
    private LeastSquares() {}

    public static Matrix lstsq(Matrix a, Matrix b) {
        if (isComposite(a) || isComposite(b)) {
            return CompositeSolvers.lstsq(a, b);
        }

        return LinearSystems.copyColumnNames(b, solve(LinalgProblem.of(LinalgRoutine.LSTSQ, a, b)));
    }

    static Matrix solve(LinalgProblem problem) {
        return LapackWorkspace.run(problem, workspace -> {
            Node matrix = problem.matrix();
            LapackMatrix rightHandSides = workspace.load(problem.rightHandSides(), DType.F64);
            return workspace.createResult(solve(
                    () -> workspace.load(matrix, DType.F64),
                    rightHandSides,
                    Conditioning.getDependenceTolerance(problem.type(), matrix.rows(), matrix.cols())));
        });
    }

    /**
     * Solves the problem, overwriting {@code b}.
     *
     * @param matrixSupplier returns a new copy of A on each call, because each factorization overwrites its input
     * @param tolerance the relative residual below which a column counts as dependent
     */
    static LapackMatrix solve(Supplier<LapackMatrix> matrixSupplier, LapackMatrix b, double tolerance) {
        LapackMatrix a = matrixSupplier.get();
        if (a.size() == 0 || b.size() == 0) {
            return b.allocateZeros(a.cols(), b.cols());
        }
        boolean isWide = a.rows() < a.cols();
        RefinedQr qr = new RefinedQr(isWide ? transposeAndRelease(a) : a);
        if (qr.condition() * tolerance < 1) {
            return isWide ? qr.solveMinimumNorm(b) : qr.solveLeastSquares(b);
        }
        qr.release();
        // A = CW, with independent columns in C and independent rows in W, so pinv(A) = pinv(W) pinv(C).
        ColumnBasis basis = new ColumnBasis(matrixSupplier.get(), tolerance);
        if (basis.rank() == 0) {
            return b.allocateZeros(a.cols(), b.cols());
        }
        LapackMatrix original = matrixSupplier.get();
        LapackMatrix columns = basis.extractBasis(original);
        original.release();
        return basis.solveMinimumNorm(new RefinedQr(columns).solveLeastSquares(b));
    }

    private static LapackMatrix transposeAndRelease(LapackMatrix matrix) {
        LapackMatrix result = matrix.transpose();
        matrix.release();
        return result;
    }
}

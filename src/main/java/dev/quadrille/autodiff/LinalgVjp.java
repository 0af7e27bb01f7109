package dev.quadrille.autodiff;

import static dev.quadrille.linalg.LinearSystems.inv;
import static dev.quadrille.linalg.LinearSystems.solve;
import static dev.quadrille.linalg.LinearSystems.solveTriangular;
import static dev.quadrille.matrix.complex.Interleaving.deinterleave;
import static dev.quadrille.matrix.complex.Interleaving.interleaveColumns;

import dev.quadrille.linalg.BatchedRoutine;
import dev.quadrille.linalg.LinalgRoutine;
import dev.quadrille.matrix.Matrix;
import java.util.function.BinaryOperator;

/** VJP rules for the solvers and decompositions of {@code linalg}. */
final class LinalgVjp {
    private LinalgVjp() {}

    static Matrix computeVjp(LinalgRoutine routine, Tape.Entry entry, int index, Matrix gradient) {
        return computeVjp(routine, entry.operand(0), Matrix.of(entry.result()), index, gradient);
    }

    /** The same rules, on matrices whose first axis runs over the pages. */
    static Matrix computeVjp(BatchedRoutine batch, Tape.Entry entry, int index, Matrix gradient) {
        boolean isDifferentiable = batch.routine() == LinalgRoutine.SOLVE || batch.routine() == LinalgRoutine.INV;
        if (batch.isComplex() && !isDifferentiable) {
            throw ChainRule.createMissingRuleError(batch.label() + " of a complex matrix");
        }
        long resultRows = gradient.rows() / batch.pageCount();
        Matrix pages = computeVjp(
                batch.routine(),
                splitPages(batch, entry.operand(0), batch.pageRows()),
                splitPages(batch, Matrix.of(entry.result()), resultRows),
                index,
                splitPages(batch, gradient, resultRows));
        boolean isShared = entry.operands().get(index).rows() == batch.pageRows();
        Matrix stacked = (isShared ? pages.sum(0) : pages).reshape(-1, pages.cols());
        return batch.isComplex() ? interleaveColumns(stacked) : stacked;
    }

    private static Matrix splitPages(BatchedRoutine batch, Matrix stacked, long pageRows) {
        Matrix rows = batch.isComplex() ? deinterleave(stacked) : stacked;
        return rows.reshape(-1, pageRows, rows.cols());
    }

    private static Matrix computeVjp(LinalgRoutine routine, Matrix matrix, Matrix result, int index, Matrix gradient) {
        return switch (routine) {
            case SOLVE -> computeSolveVjp((a, b) -> solve(a, b), matrix, result, index, gradient);
            case SOLVE_TRIANGULAR -> computeSolveVjp((a, b) -> solveTriangular(a, b), matrix, result, index, gradient);
            case INV -> result.h().matmul(gradient).matmul(result.h()).neg();
            case COMPLEX_SOLVE -> {
                Matrix rhsGradient =
                        solve(deinterleave(matrix).h(), deinterleave(gradient).t());
                yield interleaveColumns(
                        index == 1
                                ? rhsGradient.t()
                                : rhsGradient
                                        .matmul(deinterleave(result).conj())
                                        .neg());
            }
            case COMPLEX_INV -> {
                Matrix adjoint = deinterleave(result).h();
                yield interleaveColumns(
                        adjoint.matmul(deinterleave(gradient)).matmul(adjoint).neg());
            }
            case DET -> computeDeterminantVjp(matrix, result.mul(gradient));
            case SLOGDET -> inv(matrix).t().mul(gradient);
            case CHOLESKY -> computeCholeskyVjp(result, gradient);
            default -> throw ChainRule.createMissingRuleError(routine.label());
        };
    }

    // Jacobi's formula. The determinant is an F64 on the host, whatever the matrix's type and device.
    private static Matrix computeDeterminantVjp(Matrix matrix, Matrix weight) {
        Matrix inverse = inv(matrix);
        return inverse.t().mul(weight.to(inverse.dtype())).to(matrix.dtype());
    }

    // For AX = B and the cotangent G, B's gradient Z solves A'Z = G, and A's gradient is -ZX'.
    private static Matrix computeSolveVjp(
            BinaryOperator<Matrix> solver, Matrix matrix, Matrix result, int index, Matrix gradient) {
        Matrix rhsGradient = solver.apply(matrix.h(), gradient);
        return index == 1 ? rhsGradient : rhsGradient.matmul(result.h()).neg();
    }

    // The symmetric part of inv(L') P inv(L), where P is the lower triangle of L'G with its diagonal halved.
    private static Matrix computeCholeskyVjp(Matrix lower, Matrix gradient) {
        Matrix product = lower.t().matmul(gradient);
        Matrix halved = product.tril().add(product.tril(-1)).mul(0.5);
        Matrix asymmetric =
                solveTriangular(lower.t(), solveTriangular(lower.t(), halved).t());
        return asymmetric.add(asymmetric.t()).mul(0.5);
    }
}

package dev.quadrille.sparse;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.state.MatrixContainer;
import dev.quadrille.sparse.direct.DirectFactorization;
import java.util.List;

/** The factorization PAP' = LL' of a sparse symmetric positive definite A, where the permutation P reduces fill. */
public final class SparseCholesky implements MatrixContainer {
    private final SparseMatrix matrix;
    private final DirectFactorization factors;

    SparseCholesky(SparseMatrix matrix, DirectFactorization factors) {
        this.matrix = matrix;
        this.factors = factors;
    }

    /** Solves AX = {@code b} with the existing factor. */
    public Matrix solve(Matrix b) {
        return DirectSolvers.solveWith("cholesky.solve", matrix, factors, b);
    }

    /** The lower triangular factor, which each call copies. */
    public SparseMatrix l() {
        return DirectSolvers.createFactor("cholesky", matrix, factors.extractLower("cholesky"));
    }

    /** The {@code I64} column p for which {@code a.takeRows(p).takeCols(p)} equals LL'. */
    public Matrix permutation() {
        return DirectSolvers.createPermutation(matrix, factors.computeRowPermutation());
    }

    /** The estimated 1-norm condition number of A after scaling its diagonal to about 1. */
    public double condition() {
        return factors.getCondition();
    }

    @Override
    public List<Matrix> listMatrices() {
        return matrix.listMatrices();
    }

    @Override
    public String toString() {
        return "Sparse Cholesky of " + matrix.rows() + " x " + matrix.cols()
                + ": a.takeRows(p).takeCols(p) = l() l().t(), where p = permutation()";
    }
}

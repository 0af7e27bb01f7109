package dev.quadrille.sparse;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.state.MatrixContainer;
import dev.quadrille.sparse.direct.DirectFactorization;
import java.util.List;

/** The factorization PAQ = LU of a sparse square A, where the permutations P and Q give stable pivots and reduce fill. */
public final class SparseLu implements MatrixContainer {
    private final SparseMatrix matrix;
    private final DirectFactorization factors;

    SparseLu(SparseMatrix matrix, DirectFactorization factors) {
        this.matrix = matrix;
        this.factors = factors;
    }

    /** Solves AX = {@code b} with the existing factors. */
    public Matrix solve(Matrix b) {
        return DirectSolvers.solveWith("lu.solve", matrix, factors, b);
    }

    /** The lower triangular factor, with a unit diagonal. Each call copies it. */
    public SparseMatrix l() {
        return DirectSolvers.createFactor("lu", matrix, factors.extractLower("lu"));
    }

    /** The upper triangular factor, which each call copies. */
    public SparseMatrix u() {
        return DirectSolvers.createFactor("lu", matrix, factors.extractUpper("lu"));
    }

    /** The {@code I64} column of the row of A that each row of LU equals. */
    public Matrix rowPermutation() {
        return DirectSolvers.createPermutation(matrix, factors.computeRowPermutation());
    }

    /** The {@code I64} column of the column of A that each column of LU equals. */
    public Matrix columnPermutation() {
        return DirectSolvers.createPermutation(matrix, factors.computeColumnPermutation());
    }

    /** The estimated 1-norm condition number of A after scaling its rows and columns. */
    public double condition() {
        return factors.getCondition();
    }

    @Override
    public List<Matrix> listMatrices() {
        return matrix.listMatrices();
    }

    @Override
    public String toString() {
        return "Sparse LU of " + matrix.rows() + " x " + matrix.cols()
                + ": a.takeRows(rowPermutation()).takeCols(columnPermutation()) = l() u()";
    }
}

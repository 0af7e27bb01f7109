package dev.quadrille.linalg;

import dev.quadrille.matrix.Matrix;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;

/**
 * The Cholesky factorization A = LL' of a symmetric positive definite A.
 *
 * @param l lower triangular, with a positive diagonal
 * @param conditionEstimate supplies {@link #condition()}
 */
public record Cholesky(Matrix l, DoubleSupplier conditionEstimate) implements Factorization {
    /**
     * The estimated 1-norm condition number of A after scaling to a unit diagonal.
     * It is computed at the first call, and is the largest of any page of a batch.
     * {@snippet :
     * cholesky(matrix("4 1; 1 3")).condition()
     * }
     */
    public double condition() {
        return conditionEstimate.getAsDouble();
    }

    /**
     * Solves AX = B with the existing factor.
     * {@snippet :
     * cholesky(matrix("4 1; 1 3")).solve(column(1, 2))
     * }
     *
     * @param b the right-hand sides, one per column
     */
    public Matrix solve(Matrix b) {
        LinalgProblem.requireRows("cholesky.solve", l.rows(), b);
        Conditioning.requireNonsingular("cholesky.solve", l.dtype(), condition());
        return LinearSystems.solveBySubstitution(
                l.h(), Triangle.UPPER, LinearSystems.solveBySubstitution(l, Triangle.LOWER, b));
    }

    @Override
    public String formula() {
        return l.dtype().isComplex() ? "Cholesky: a = l() l().h()" : "Cholesky: a = l() l().t()";
    }

    @Override
    public List<Map.Entry<String, Matrix>> parts() {
        return List.of(Map.entry("l", l));
    }

    @Override
    public String toString() {
        return describe();
    }
}

package dev.quadrille.linalg;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.tensor.Shapes;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;

/**
 * The LU factorization PA = LU, with partial pivoting.
 *
 * @param permutation the {@code I64} column of A's row indices, in the order of PA
 * @param l lower triangular, with a unit diagonal
 * @param u upper triangular
 * @param conditionEstimate supplies {@link #condition()}
 */
public record Lu(Matrix permutation, Matrix l, Matrix u, DoubleSupplier conditionEstimate) implements Factorization {
    /**
     * The estimated 1-norm condition number of A with normalized columns; infinite unless A is square.
     * It is computed at the first call, and is the largest of any page of a batch.
     * {@snippet :
     * lu(matrix("4 1; 1 3")).condition()
     * }
     */
    public double condition() {
        return conditionEstimate.getAsDouble();
    }

    /**
     * The permutation as a matrix.
     * {@snippet :
     * lu(matrix("4 1; 1 3")).p()
     * }
     */
    public Matrix p() {
        return permutation.oneHot(l.rows()).to(l.dtype());
    }

    /**
     * Solves AX = B with the existing factors.
     * {@snippet :
     * lu(matrix("4 1; 1 3")).solve(column(1, 2))
     * }
     *
     * @param b the right-hand sides, one per column
     */
    public Matrix solve(Matrix b) {
        if (l.rows() != u.cols()) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    "lu.solve",
                    "the matrix is " + l.rows() + " x " + u.cols() + "; use lstsq for a non-square matrix");
        }
        LinalgProblem.requireRows("lu.solve", l.rows(), b);
        Conditioning.requireNonsingular("lu.solve", u.dtype(), condition());
        Matrix forward = LinearSystems.solveBySubstitution(
                l,
                Triangle.LOWER,
                permutation.ndim() == 2
                        ? b.take(permutation, -2)
                        : b.reshape(Shapes.prependOnes(b.shape(), Math.max(b.ndim(), permutation.ndim())))
                                .takeAlong(permutation, -2));
        return LinearSystems.solveBySubstitution(u, Triangle.UPPER, forward);
    }

    @Override
    public String formula() {
        return "LU: p() a = l() u(), where p() a is a.takeRows(permutation())";
    }

    @Override
    public List<Map.Entry<String, Matrix>> parts() {
        return List.of(Map.entry("permutation", permutation), Map.entry("l", l), Map.entry("u", u));
    }

    @Override
    public String toString() {
        return describe();
    }
}

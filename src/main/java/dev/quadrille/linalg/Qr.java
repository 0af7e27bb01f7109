package dev.quadrille.linalg;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;

/**
 * The thin QR factorization A = QR. With k = min(rows, cols), Q has k columns and R has k rows.
 *
 * @param q orthonormal columns
 * @param r upper triangular
 * @param conditionEstimate supplies {@link #condition()}
 */
public record Qr(Matrix q, Matrix r, DoubleSupplier conditionEstimate) implements Factorization {
    /**
     * The estimated 1-norm condition number of A with normalized columns; infinite if A has more columns than rows.
     * It is computed at the first call, and is the largest of any page of a batch.
     * {@snippet :
     * qr(matrix("4 1; 1 3")).condition()
     * }
     */
    public double condition() {
        return conditionEstimate.getAsDouble();
    }

    /**
     * Minimizes |AX - B| with the existing factors. A must have full column rank.
     * {@snippet :
     * qr(matrix("4 1; 1 3")).solve(column(1, 2))
     * }
     *
     * @param b the right-hand sides, one per column
     */
    public Matrix solve(Matrix b) {
        if (q.rows() < r.cols()) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    "qr.solve",
                    "the matrix is " + q.rows() + " x " + r.cols()
                            + "; use lstsq for a matrix with more columns than rows");
        }
        LinalgProblem.requireRows("qr.solve", q.rows(), b);
        if (!(condition() * Conditioning.getDependenceTolerance(r.dtype(), q.rows(), r.cols()) < 1)) {
            throw Conditioning.createSingularError("qr.solve", r.dtype(), condition());
        }
        return LinearSystems.copyColumnNames(b, LinearSystems.solveBySubstitution(r, Triangle.UPPER, q.h().matmul(b)));
    }

    @Override
    public String formula() {
        return "QR: a = q() r()";
    }

    @Override
    public List<Map.Entry<String, Matrix>> parts() {
        return List.of(Map.entry("q", q), Map.entry("r", r));
    }

    @Override
    public String toString() {
        return describe();
    }
}

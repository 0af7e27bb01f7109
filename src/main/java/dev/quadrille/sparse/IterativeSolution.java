package dev.quadrille.sparse;

import dev.quadrille.matrix.Matrix;
import java.util.Locale;

/**
 * The result of {@code cg} or {@code gmres}.
 *
 * @param x the solution, with a column for each right-hand side
 * @param iterations the number of iterations; for several right-hand sides, the largest
 * @param residualNorm the Euclidean norm of all elements of b - Ax, before x is rounded to its type
 */
public record IterativeSolution(Matrix x, long iterations, double residualNorm) {
    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "Converged: iterations() = %d, residualNorm() = %.3e\nx(): %s",
                iterations,
                residualNorm,
                x);
    }
}

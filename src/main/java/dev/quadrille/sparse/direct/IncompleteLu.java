package dev.quadrille.sparse.direct;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.sparse.csr.CsrPattern;
import dev.quadrille.sparse.csr.HostCsr;
import dev.quadrille.sparse.csr.SparseArrays;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * LU restricted to the pattern of the matrix, ILU(0), as a preconditioner. For a symmetric matrix it is the incomplete
 * Cholesky factorization in the form LDL'.
 */
public final class IncompleteLu {
    /** After a breakdown the diagonal is enlarged by this fraction, which doubles with each further one. */
    private static final double INITIAL_SHIFT = 1e-3;

    private static final double MAX_SHIFT = 1e3;

    /** A pivot below this fraction of its original diagonal element is a breakdown. */
    private static final double MIN_PIVOT_RATIO = 1e-8;

    private IncompleteLu() {}

    /**
     * Returns the function that applies the inverse of the factors. The diagonal of {@code matrix} has no zeros.
     *
     * @param keepsSigns whether a pivot must have the sign of its diagonal element, as a definite preconditioner needs
     */
    public static UnaryOperator<double[]> createPreconditioner(String operation, HostCsr matrix, boolean keepsSigns) {
        for (double shift = 0; shift < MAX_SHIFT; shift = Math.max(INITIAL_SHIFT, 2 * shift)) {
            Interrupts.throwIfInterrupted(operation);
            HostCsr factors = tryFactor(matrix, shift, keepsSigns);
            if (factors != null) {
                HostSolver lower = new TriangularSolver(factors, true, true);
                HostSolver upper = new TriangularSolver(factors, false, false);
                return vector -> upper.solve(lower.solve(vector, false), false);
            }
        }
        throw new QuadrilleException(
                ErrorCode.SINGULAR,
                operation,
                "the incomplete factorization has a zero or negative pivot; use another preconditioner, or solve");
    }

    private static @Nullable HostCsr tryFactor(HostCsr matrix, double shift, boolean keepsSigns) {
        CsrPattern pattern = matrix.pattern();
        int[] pointers = pattern.rowPointers();
        int[] columns = pattern.columnIndices();
        double[] values = matrix.values().clone();
        int[] diagonalEntries = SparseArrays.allocateInts(pattern.rows());
        // The latest entry in each column, which is in the current row if it is not below the row's pointer.
        int[] latestEntries = SparseArrays.createFilled(pattern.rows(), -1);
        for (int row = 0; row < pattern.rows(); row++) {
            for (int entry = pointers[row]; entry < pointers[row + 1]; entry++) {
                latestEntries[columns[entry]] = entry;
            }
            int diagonal = latestEntries[row];
            diagonalEntries[row] = diagonal;
            values[diagonal] *= 1 + shift;
            for (int entry = pointers[row]; entry < diagonal; entry++) {
                int pivotRow = columns[entry];
                values[entry] /= values[diagonalEntries[pivotRow]];
                for (int source = diagonalEntries[pivotRow] + 1; source < pointers[pivotRow + 1]; source++) {
                    int target = latestEntries[columns[source]];
                    if (target >= pointers[row]) {
                        values[target] -= values[entry] * values[source];
                    }
                }
            }
            double ratio = values[diagonal] / matrix.values()[diagonal];
            if (!Double.isFinite(ratio) || (keepsSigns ? ratio : Math.abs(ratio)) < MIN_PIVOT_RATIO) {
                return null;
            }
        }
        return new HostCsr(pattern, values);
    }
}

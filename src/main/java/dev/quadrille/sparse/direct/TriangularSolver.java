package dev.quadrille.sparse.direct;

import dev.quadrille.sparse.csr.HostCsr;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Substitution with the lower or the upper triangle of a square CSR matrix. It ignores the other triangle. */
public final class TriangularSolver implements HostSolver {
    private final HostCsr matrix;
    private final boolean isLower;
    private final boolean hasUnitDiagonal;
    private final int[] diagonalEntries;

    /** Every row of {@code matrix} must have a diagonal entry, whose value is ignored if {@code hasUnitDiagonal}. */
    TriangularSolver(HostCsr matrix, boolean isLower, boolean hasUnitDiagonal) {
        this.matrix = matrix;
        this.isLower = isLower;
        this.hasUnitDiagonal = hasUnitDiagonal;
        this.diagonalEntries = IntStream.range(0, matrix.pattern().rows())
                .map(row -> matrix.pattern().findEntry(row, row))
                .toArray();
    }

    /** Returns the solver for {@code matrix} if all its entries are in one triangle, and otherwise null. */
    public static @Nullable TriangularSolver tryCreate(String operation, HostCsr matrix) {
        int[] pointers = matrix.pattern().rowPointers();
        int[] columns = matrix.pattern().columnIndices();
        boolean isLower = true;
        boolean isUpper = true;
        for (int row = 0; row < pointers.length - 1 && (isLower || isUpper); row++) {
            if (pointers[row] < pointers[row + 1]) {
                isLower &= columns[pointers[row + 1] - 1] <= row;
                isUpper &= columns[pointers[row]] >= row;
            }
        }
        if (!isLower && !isUpper) {
            return null;
        }
        double[] diagonal = matrix.extractDiagonal();
        for (int row = 0; row < diagonal.length; row++) {
            if (diagonal[row] == 0) {
                throw DirectFactorization.createSingularError(
                        operation, ": it is triangular, and diagonal element " + row + " is 0");
            }
        }
        return new TriangularSolver(matrix, isLower, false);
    }

    @Override
    public double[] solve(double[] rightHandSide, boolean isTransposed) {
        int[] pointers = matrix.pattern().rowPointers();
        int[] columns = matrix.pattern().columnIndices();
        double[] values = matrix.values();
        double[] solution = rightHandSide.clone();
        for (int step = 0; step < solution.length; step++) {
            int row = isLower == isTransposed ? solution.length - 1 - step : step;
            int begin = isLower ? pointers[row] : diagonalEntries[row] + 1;
            int end = isLower ? diagonalEntries[row] : pointers[row + 1];
            double sum = solution[row];
            for (int entry = begin; !isTransposed && entry < end; entry++) {
                sum -= values[entry] * solution[columns[entry]];
            }
            solution[row] = hasUnitDiagonal ? sum : sum / values[diagonalEntries[row]];
            for (int entry = begin; isTransposed && entry < end; entry++) {
                solution[columns[entry]] -= values[entry] * solution[row];
            }
        }
        return solution;
    }
}

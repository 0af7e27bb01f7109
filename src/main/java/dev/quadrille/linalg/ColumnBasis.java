package dev.quadrille.linalg;

import dev.quadrille.device.cpu.blas.Lapack;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * The factorization A = CW, where C is a maximal independent subset of A's columns and W expresses every column in
 * terms of C.
 *
 * <p>Column-pivoted QR selects C after the columns are normalized, so the choice does not depend on their scales.
 */
final class ColumnBasis {
    private final int[] exponents;
    private final int[] pivotOrder;
    private final int rank;

    /** Column j expresses the normalized column {@code pivotOrder[rank + j]} in the normalized basis. */
    private final LapackMatrix coefficients;

    /**
     * Factors and releases {@code matrix}. A column is dependent if its relative residual is at most {@code tolerance}.
     */
    ColumnBasis(LapackMatrix matrix, double tolerance) {
        exponents = PowerOfTwoScaling.normalizeColumns(matrix);
        int stepCount = Math.min(matrix.rows(), matrix.cols());
        LapackMatrix pivots = matrix.allocateIntegers(matrix.cols());
        matrix.completeWithWork(
                "geqp3",
                matrix.rows(),
                matrix.cols(),
                matrix,
                matrix.leadingDimension(),
                pivots,
                matrix.allocate(stepCount, 1),
                Lapack.WORKSPACE);
        pivotOrder = IntStream.range(0, matrix.cols())
                .map(col -> (int) pivots.get(col) - 1)
                .toArray();
        double noiseThreshold = tolerance * Math.abs(matrix.get(0, 0));
        int independentCount = (int) IntStream.range(0, stepCount)
                .takeWhile(i -> Math.abs(matrix.get(i, i)) > noiseThreshold)
                .count();
        LapackMatrix dependentColumns = matrix.generate(
                independentCount,
                matrix.cols() - independentCount,
                (row, col) -> matrix.get(row, independentCount + col));
        BlasOperations.solveUpperLeft(matrix, false, dependentColumns);
        // Zero the rounding noise: it would couple a dependent column to unrelated ones, and unscaling would amplify
        // it.
        coefficients = dependentColumns.fill((row, col) ->
                Math.abs(dependentColumns.get(row, col)) > tolerance ? dependentColumns.get(row, col) : 0);
        rank = independentCount;
        matrix.release();
    }

    int rank() {
        return rank;
    }

    /** Extracts C from an unmodified copy of A. */
    LapackMatrix extractBasis(LapackMatrix matrix) {
        return matrix.generate(matrix.rows(), rank, (row, col) -> matrix.get(row, pivotOrder[col]));
    }

    /** Returns the minimum-norm solution of WX = Y. Overwrites {@code y}. */
    LapackMatrix solveMinimumNorm(LapackMatrix y) {
        int columnCount = pivotOrder.length;
        // Householder QR is row-wise stable only if the rows are sorted by decreasing magnitude.
        int[] sortedIndices = IntStream.range(0, columnCount)
                .boxed()
                .sorted(Comparator.comparingInt(pivotIndex -> -exponents[pivotOrder[pivotIndex]]))
                .mapToInt(Integer::intValue)
                .toArray();
        LapackMatrix sorted = rank == columnCount
                ? y.generate(columnCount, y.cols(), (row, col) -> y.get(sortedIndices[row], col))
                : new RefinedQr(y.generate(columnCount, rank, (row, col) -> getCoefficient(col, sortedIndices[row])))
                        .solveMinimumNorm(y);
        int[] sortedIndexOfColumn = new int[columnCount];
        for (int sortedIndex = 0; sortedIndex < columnCount; sortedIndex++) {
            sortedIndexOfColumn[pivotOrder[sortedIndices[sortedIndex]]] = sortedIndex;
        }
        return y.generate(columnCount, y.cols(), (row, col) -> sorted.get(sortedIndexOfColumn[row], col));
    }

    /** The element of W in row {@code basisIndex} and the column at {@code pivotIndex} of the pivot order. */
    private double getCoefficient(int basisIndex, int pivotIndex) {
        if (pivotIndex < rank) {
            return pivotIndex == basisIndex ? 1 : 0;
        }
        return Math.scalb(
                coefficients.get(basisIndex, pivotIndex - rank),
                exponents[pivotOrder[pivotIndex]] - exponents[pivotOrder[basisIndex]]);
    }
}

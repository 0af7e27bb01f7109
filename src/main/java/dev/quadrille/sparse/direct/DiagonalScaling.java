package dev.quadrille.sparse.direct;

import dev.quadrille.sparse.csr.CsrPattern;
import dev.quadrille.sparse.csr.HostCsr;
import dev.quadrille.sparse.csr.SparseArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Row and column scales that bring a square matrix's largest magnitudes near 1. They are powers of two, and so exact. */
final class DiagonalScaling {
    final double[] rowScales;
    final double[] columnScales;

    DiagonalScaling(double[] rowScales, double[] columnScales) {
        this.rowScales = rowScales;
        this.columnScales = columnScales;
    }

    /** Scales rows and columns alike, by the diagonal of {@code matrix}; returns null unless that is positive. */
    static @Nullable DiagonalScaling tryCreateSymmetric(HostCsr matrix) {
        double[] scales = matrix.extractDiagonal();
        for (int row = 0; row < scales.length; row++) {
            if (!(scales[row] > 0)) {
                return null;
            }
            scales[row] = computeReciprocalScale(Math.sqrt(scales[row]));
        }
        return new DiagonalScaling(scales, scales);
    }

    /** Scales the rows, and then the columns. */
    static DiagonalScaling createGeneral(HostCsr matrix) {
        CsrPattern pattern = matrix.pattern();
        double[] rowScales = SparseArrays.allocateDoubles(pattern.rows());
        double[] columnMaxima = SparseArrays.allocateDoubles(pattern.rows());
        for (int row = 0; row < pattern.rows(); row++) {
            double max = 0;
            for (int entry = pattern.rowPointers()[row]; entry < pattern.rowPointers()[row + 1]; entry++) {
                max = Math.max(max, Math.abs(matrix.values()[entry]));
            }
            rowScales[row] = computeReciprocalScale(max);
            for (int entry = pattern.rowPointers()[row]; entry < pattern.rowPointers()[row + 1]; entry++) {
                int column = pattern.columnIndices()[entry];
                columnMaxima[column] =
                        Math.max(columnMaxima[column], Math.abs(matrix.values()[entry]) * rowScales[row]);
            }
        }
        return new DiagonalScaling(
                rowScales,
                Arrays.stream(columnMaxima)
                        .map(DiagonalScaling::computeReciprocalScale)
                        .toArray());
    }

    HostCsr scale(HostCsr matrix) {
        CsrPattern pattern = matrix.pattern();
        double[] values = SparseArrays.allocateDoubles(pattern.entryCount());
        for (int row = 0; row < pattern.rows(); row++) {
            for (int entry = pattern.rowPointers()[row]; entry < pattern.rowPointers()[row + 1]; entry++) {
                values[entry] = matrix.values()[entry] * rowScales[row] * columnScales[pattern.columnIndices()[entry]];
            }
        }
        return new HostCsr(pattern, values);
    }

    private static double computeReciprocalScale(double magnitude) {
        return Math.scalb(1.0, -Math.getExponent(magnitude));
    }
}

package dev.quadrille.sparse.csr;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;

/** A CSR matrix with its values in a Java array, for the algorithms that run on the host. */
public final class HostCsr {
    /** Mirrored entries may differ by this many roundings, relative to their scale. */
    private static final double SYMMETRY_ROUNDINGS = 64;

    private final CsrPattern pattern;
    private final double[] values;

    public HostCsr(CsrPattern pattern, double[] values) {
        this.pattern = pattern;
        this.values = values;
    }

    public static double getEpsilon(DType type) {
        return type == DType.F32 ? Math.ulp(1f) : Math.ulp(1d);
    }

    public CsrPattern pattern() {
        return pattern;
    }

    public double[] values() {
        return values;
    }

    public HostCsr transpose() {
        CsrPattern.Transposition transposition = pattern.getTransposition();
        int[] sourceEntries = transposition.sourceEntries();
        double[] transposed = SparseArrays.allocateDoubles(values.length);
        for (int entry = 0; entry < values.length; entry++) {
            transposed[entry] = values[sourceEntries[entry]];
        }
        return new HostCsr(transposition.pattern(), transposed);
    }

    /** The diagonal of a square matrix. */
    public double[] extractDiagonal() {
        double[] diagonal = SparseArrays.allocateDoubles(pattern.rows());
        for (int row = 0; row < diagonal.length; row++) {
            diagonal[row] = getElement(row, row);
        }
        return diagonal;
    }

    public HostCsr requireFinite(String operation) {
        for (int entry = 0; entry < values.length; entry++) {
            if (!Double.isFinite(values[entry])) {
                throw new QuadrilleException(
                        ErrorCode.BAD_ARGUMENT,
                        operation,
                        "the sparse matrix (" + pattern.formatShape() + ") has the non-finite value " + values[entry]
                                + " at row " + pattern.computeRowIndices()[entry] + ", column "
                                + pattern.columnIndices()[entry]);
            }
        }
        return this;
    }

    /** Throws unless this square matrix is symmetric up to the rounding errors of {@code type}. */
    public HostCsr requireSymmetric(String operation, DType type, String advice) {
        int entry = findAsymmetricEntry(type);
        if (entry >= 0) {
            int row = pattern.computeRowIndices()[entry];
            int column = pattern.columnIndices()[entry];
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    operation,
                    "the matrix is not symmetric: element (" + row + ", " + column + ") is " + values[entry] + " but ("
                            + column + ", " + row + ") is " + getElement(column, row) + "; " + advice);
        }
        return this;
    }

    /** Whether this square matrix is symmetric up to the rounding errors of {@code type}. */
    public boolean isSymmetric(DType type) {
        return findAsymmetricEntry(type) < 0;
    }

    private int findAsymmetricEntry(DType type) {
        int[] pointers = pattern.rowPointers();
        int[] columns = pattern.columnIndices();
        // Each entry above the diagonal is matched with one below it, at a cursor that only advances along its row.
        int[] cursors = pointers.clone();
        for (int row = 0; row < pattern.rows(); row++) {
            for (int entry = cursors[row]; entry < pointers[row + 1]; entry++) {
                int column = columns[entry];
                double mirrored = column == row ? values[entry] : 0;
                if (column > row) {
                    int cursor = cursors[column];
                    for (; cursor < pointers[column + 1] && columns[cursor] <= row; cursor++) {
                        if (columns[cursor] == row) {
                            mirrored = values[cursor];
                        } else if (!differByRounding(type, column, columns[cursor], values[cursor], 0)) {
                            return cursor;
                        }
                    }
                    cursors[column] = cursor;
                }
                if (mirrored != values[entry] && !differByRounding(type, row, column, values[entry], mirrored)) {
                    return entry;
                }
            }
        }
        return -1;
    }

    private boolean differByRounding(DType type, int row, int column, double value, double mirrored) {
        double diagonalScale =
                Math.sqrt(Math.abs(getElement(row, row))) * Math.sqrt(Math.abs(getElement(column, column)));
        return Math.abs(value - mirrored)
                <= SYMMETRY_ROUNDINGS * getEpsilon(type) * Math.max(Math.abs(value), diagonalScale);
    }

    private double getElement(int row, int column) {
        int entry = pattern.findEntry(row, column);
        return entry < 0 ? 0 : values[entry];
    }
}

package dev.quadrille.sparse.csr;

import static dev.quadrille.matrix.MatrixInternals.formatShape;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.indexing.AxisSlice;
import dev.quadrille.matrix.indexing.BlockSelection;
import java.util.Arrays;

/** Selects rows, columns and entries of a sparse matrix. */
public final class CsrSelection {
    /** A condition on the position of an entry. */
    @FunctionalInterface
    public interface EntryFilter {
        boolean accepts(int row, int column, int entry);
    }

    private CsrSelection() {}

    /** Returns the matrix of the given {@code rows}, which are in range and may repeat. */
    public static CsrMatrix takeRows(String operation, CsrMatrix source, int[] rows) {
        int[] sourcePointers = source.pattern().rowPointers();
        long entryCount = Arrays.stream(rows)
                .mapToLong(row -> sourcePointers[row + 1] - sourcePointers[row])
                .sum();
        int[] entries = SparseArrays.allocateInts(SparseArrays.checkSize(operation, "entries", entryCount));
        int[] pointers = SparseArrays.allocateInts(rows.length + 1);
        int count = 0;
        for (int index = 0; index < rows.length; index++) {
            for (int entry = sourcePointers[rows[index]]; entry < sourcePointers[rows[index] + 1]; entry++) {
                entries[count++] = entry;
            }
            pointers[index + 1] = count;
        }
        return takeEntries(source, pointers, entries);
    }

    /** Returns the block that {@code selection} describes. */
    public static CsrMatrix slice(CsrMatrix source, BlockSelection selection) {
        int[] rows = SparseArrays.allocateInts((int) selection.rows().count());
        Arrays.setAll(rows, index -> (int) selection.rows().mapIndex(index));
        CsrMatrix selectedRows = takeRows("slice", source, rows);
        AxisSlice columns = selection.columns();
        if (columns.equals(AxisSlice.full(source.pattern().cols()))) {
            return selectedRows;
        }
        CsrMatrix selected = filter(selectedRows, (_, column, _) -> {
            long index = (column - columns.start()) / columns.step();
            return index >= 0 && index < columns.count() && columns.mapIndex(index) == column;
        });
        int[] newColumns = Arrays.stream(selected.pattern().columnIndices())
                .map(column -> (int) ((column - columns.start()) / columns.step()))
                .toArray();
        return new TripletAssembly(
                        rows.length, (int) columns.count(), selected.pattern().computeRowIndices(), newColumns)
                .assemble(selected.values());
    }

    /** Returns the matrix of the same shape with only the entries that {@code filter} accepts. */
    public static CsrMatrix filter(CsrMatrix source, EntryFilter filter) {
        CsrPattern pattern = source.pattern();
        int[] entries = SparseArrays.allocateInts(pattern.entryCount());
        int[] pointers = SparseArrays.allocateInts(pattern.rows() + 1);
        int count = 0;
        for (int row = 0; row < pattern.rows(); row++) {
            for (int entry = pattern.rowPointers()[row]; entry < pattern.rowPointers()[row + 1]; entry++) {
                if (filter.accepts(row, pattern.columnIndices()[entry], entry)) {
                    entries[count++] = entry;
                }
            }
            pointers[row + 1] = count;
        }
        return count == entries.length ? source : takeEntries(source, pointers, Arrays.copyOf(entries, count));
    }

    /**
     * Converts the vector {@code indices} to an array, and checks that each is a whole number below {@code size}.
     *
     * @param lowest 0, or {@code -size} if negative indices count from the end
     */
    public static int[] readIndices(String operation, String name, Matrix indices, int lowest, int size) {
        if (indices.dtype() == DType.BOOL || (Math.min(indices.rows(), indices.cols()) > 1)) {
            throw new QuadrilleException(
                    ErrorCode.INDEX_VECTOR_EXPECTED,
                    operation,
                    name + " must be a vector of indices, but is a " + formatShape(indices) + " " + indices.dtype()
                            + " matrix");
        }
        double[] numbers = indices.toVector();
        int[] result = SparseArrays.allocateInts(numbers.length);
        for (int position = 0; position < numbers.length; position++) {
            int index = (int) numbers[position];
            if (index != numbers[position] || index < lowest || index >= size) {
                throw new QuadrilleException(
                        ErrorCode.BAD_INDEX,
                        operation,
                        "element " + position + " of " + name + " is "
                                + (index == numbers[position]
                                        ? Integer.toString(index)
                                        : Double.toString(numbers[position]))
                                + ", but must be a whole number from " + lowest + " to " + (size - 1));
            }
            result[position] = index < 0 ? index + size : index;
        }
        return result;
    }

    private static CsrMatrix takeEntries(CsrMatrix source, int[] pointers, int[] entries) {
        int[] sourceColumns = source.pattern().columnIndices();
        int[] columns = SparseArrays.allocateInts(entries.length);
        for (int index = 0; index < entries.length; index++) {
            columns[index] = sourceColumns[entries[index]];
        }
        return new CsrMatrix(
                new CsrPattern(source.pattern().cols(), pointers, columns),
                CsrMatrix.gatherValues(source.values(), entries));
    }
}

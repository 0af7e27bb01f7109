package dev.quadrille.sparse.csr;

import dev.quadrille.compiler.ir.SparseMatmul;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.Node;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The positions of a sparse matrix's entries. Those of row i have the indices from {@code rowPointers[i]} up to {@code
 * rowPointers[i + 1]}, and their columns ascend. The arrays are shared and never modified.
 */
public final class CsrPattern {
    private final int cols;
    private final int[] rowPointers;

    /** The column indices as a kernel wrote them, with {@code SparseMatmul.INDEX_PADDING}; null if Java code did. */
    private final @Nullable Node columnNode;

    /** Copied from {@link #columnNode} when first needed. */
    private volatile int @Nullable [] columnIndices;

    private final Map<DeviceHandle, DevicePattern> deviceCopies = new HashMap<>();
    private final int maxRowLength;
    private @Nullable Transposition transposition;
    private @Nullable RowSplit rowSplit;

    /** The transposed pattern, and for each of its entries the index of the original entry. */
    public static final class Transposition {
        private final CsrPattern pattern;
        private final int[] sourceEntries;

        private Transposition(CsrPattern pattern, int[] sourceEntries) {
            this.pattern = pattern;
            this.sourceEntries = sourceEntries;
        }

        public CsrPattern pattern() {
            return pattern;
        }

        public int[] sourceEntries() {
            return sourceEntries;
        }
    }

    public CsrPattern(int cols, int[] rowPointers, int[] columnIndices) {
        this(cols, rowPointers, columnIndices, null);
    }

    CsrPattern(int cols, int[] rowPointers, Node columnNode) {
        this(cols, rowPointers, null, columnNode);
    }

    private CsrPattern(int cols, int[] rowPointers, int @Nullable [] columnIndices, @Nullable Node columnNode) {
        this.cols = cols;
        this.rowPointers = rowPointers;
        this.columnNode = columnNode;
        this.columnIndices = columnIndices;
        int max = 0;
        for (int row = 0; row < rowPointers.length - 1; row++) {
            max = Math.max(max, rowPointers[row + 1] - rowPointers[row]);
        }
        this.maxRowLength = max;
    }

    public int rows() {
        return rowPointers.length - 1;
    }

    public int cols() {
        return cols;
    }

    public int entryCount() {
        return rowPointers[rows()];
    }

    public int[] rowPointers() {
        return rowPointers;
    }

    public int[] columnIndices() {
        int[] indices = columnIndices;
        if (indices == null) {
            indices = SparseArrays.readInts(Objects.requireNonNull(columnNode), entryCount());
            columnIndices = indices;
        }
        return indices;
    }

    public String formatShape() {
        return rows() + " x " + cols;
    }

    /** Returns the row of each entry. */
    public int[] computeRowIndices() {
        int[] rowIndices = SparseArrays.allocateInts(entryCount());
        for (int row = 0; row < rows(); row++) {
            Arrays.fill(rowIndices, rowPointers[row], rowPointers[row + 1], row);
        }
        return rowIndices;
    }

    /** Returns the index of the entry at ({@code row}, {@code column}), or a negative number if there is none. */
    public int findEntry(int row, int column) {
        return Arrays.binarySearch(columnIndices(), rowPointers[row], rowPointers[row + 1], column);
    }

    public boolean hasSamePositions(CsrPattern other) {
        return cols == other.cols
                && Arrays.equals(rowPointers, other.rowPointers)
                && Arrays.equals(columnIndices(), other.columnIndices());
    }

    /** Returns the cached transposition. A symmetric pattern is its own transpose, and so shares its device copies. */
    public synchronized Transposition getTransposition() {
        if (transposition == null) {
            int[] pointers = SparseArrays.allocateInts(cols + 1);
            int[] sourceEntries = TripletAssembly.sortByKey(columnIndices(), pointers);
            int[] rowIndices = computeRowIndices();
            int[] indices = SparseArrays.allocateInts(entryCount());
            for (int entry = 0; entry < indices.length; entry++) {
                indices[entry] = rowIndices[sourceEntries[entry]];
            }
            CsrPattern transposed = new CsrPattern(rows(), pointers, indices);
            transposition = new Transposition(hasSamePositions(transposed) ? this : transposed, sourceEntries);
        }
        return transposition;
    }

    /** The column indices on {@code device}, followed by {@code SparseMatmul.INDEX_PADDING} zeros. */
    Node uploadColumnIndices(DeviceHandle device) {
        return SparseArrays.retainGlobally(
                columnNode == null
                        ? SparseArrays.toNode(columnIndices(), SparseMatmul.INDEX_PADDING, device)
                        : Elementwise.transfer(columnNode, device));
    }

    int getMaxRowLength() {
        return maxRowLength;
    }

    synchronized RowSplit getRowSplit() {
        if (rowSplit == null) {
            rowSplit = RowSplit.of(this);
        }
        return rowSplit;
    }

    /** Returns the cached copy on {@code device}. */
    synchronized DevicePattern getDeviceCopy(DeviceHandle device) {
        return deviceCopies.computeIfAbsent(device, _ -> new DevicePattern(this, device));
    }
}

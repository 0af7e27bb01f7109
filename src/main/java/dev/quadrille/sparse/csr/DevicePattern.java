package dev.quadrille.sparse.csr;

import dev.quadrille.compiler.ir.SparseMatmul;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.SparseLayout;
import dev.quadrille.graph.Subscript;
import dev.quadrille.graph.Views;
import dev.quadrille.runtime.HostSparseProduct;
import dev.quadrille.session.Session;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The index arrays of a {@link CsrPattern} on one device, and its division into blocks of rows with similar work. */
final class DevicePattern {
    private static final int MAX_BLOCK_ROWS = 1024;

    /** Bounds a block's row count times its longest row, so that no GPU thread sums many more terms than the others. */
    private static final int MAX_BLOCK_AREA = 8192;

    /** A longer row would occupy one GPU work-group, or one CPU thread, after the others have finished. */
    private static final int MAX_GPU_ROW_LENGTH = 1 << 14;

    private static final int MAX_CPU_ROW_LENGTH = 1 << 18;

    /** A pattern is skewed if one of this many equal ranges of rows has over {@link #MAX_SKEW} times the mean work. */
    private static final int SKEW_RANGE_COUNT = 64;

    private static final int MAX_SKEW = 4;

    /** With fewer entries a product is too short to justify compiling a kernel for its rows. */
    private static final int MIN_SPECIALIZED_ENTRIES = 1 << 15;

    private static final int MAX_COMMON_LENGTH = 32;

    /** Sorting the entries into tiles costs about as much as this many products. */
    private static final int PRODUCTS_BEFORE_TILING = 3;

    private final CsrPattern pattern;
    private final DeviceHandle device;
    private final Node rowPointers;
    private final Node columnIndices;
    private final Node rowBlocks;
    private final SparseLayout layout;
    private final boolean isTileable;
    private @Nullable Node rowIndices;
    private @Nullable TiledPattern tiles;
    private int columnProductCount;

    DevicePattern(CsrPattern pattern, DeviceHandle device) {
        this.pattern = pattern;
        this.device = device;
        this.rowPointers = upload(pattern.rowPointers(), 0);
        this.columnIndices = pattern.uploadColumnIndices(device);
        this.rowBlocks = upload(divideIntoBlocks(pattern.rowPointers()), 0);
        this.isTileable = Session.current().hostAccess().isOnHost(rowPointers) && TiledPattern.isProfitable(pattern);
        this.layout = pattern.entryCount() < MIN_SPECIALIZED_ENTRIES
                ? new SparseLayout(false, 0, 0)
                : new SparseLayout(isSkewed(pattern), findCommonLength(pattern.rowPointers()), 0);
    }

    Node getColumnIndices() {
        return Views.view(columnIndices, pattern.entryCount(), 1, Subscript.ROW, Subscript.COLUMN);
    }

    synchronized Node getRowIndices() {
        if (rowIndices == null) {
            rowIndices = upload(pattern.computeRowIndices(), 0);
        }
        return rowIndices;
    }

    /** Counts a product with a column, and returns the tiles once they are worth building. */
    synchronized @Nullable TiledPattern findTiles() {
        if (isTileable && tiles == null && ++columnProductCount > PRODUCTS_BEFORE_TILING) {
            tiles = new TiledPattern(pattern, this);
        }
        return tiles;
    }

    /** Returns the product node. {@code dense} has the type and device of {@code sparse}, and neither is empty. */
    Node multiply(CsrMatrix sparse, Node dense) {
        return new Node(
                device,
                dense.dtype(),
                pattern.rows(),
                dense.cols(),
                new Operation.SparseMatmul(layout, sparse),
                List.of(sparse.values(), dense, rowPointers, columnIndices, rowBlocks));
    }

    static int getMaxRowLength(Node values) {
        return Session.current().hostAccess().isOnHost(values) ? MAX_CPU_ROW_LENGTH : MAX_GPU_ROW_LENGTH;
    }

    /** The arrays of the matrix with this pattern and {@code values}. */
    HostSparseProduct.CsrNodes toNodes(Node values) {
        return new HostSparseProduct.CsrNodes(pattern.cols(), rowPointers, columnIndices, values);
    }

    Node upload(int[] array, int padding) {
        return SparseArrays.retainGlobally(SparseArrays.toNode(array, padding, device));
    }

    private static int[] divideIntoBlocks(int[] pointers) {
        IntStream.Builder boundaries = IntStream.builder().add(0);
        int firstRow = 0;
        long maxLength = 0;
        for (int row = 0; row < pointers.length - 1; row++) {
            int length = pointers[row + 1] - pointers[row];
            int rowCount = row + 1 - firstRow;
            maxLength = Math.max(maxLength, length);
            if (rowCount > 1
                    && (pointers[row + 1] - pointers[firstRow] > SparseMatmul.BLOCK_ENTRIES
                            || rowCount > MAX_BLOCK_ROWS
                            || rowCount * maxLength > MAX_BLOCK_AREA)) {
                boundaries.add(row);
                firstRow = row;
                maxLength = length;
            }
        }
        return boundaries.add(pointers.length - 1).build().toArray();
    }

    private static int findCommonLength(int[] pointers) {
        int[] rowCounts = new int[MAX_COMMON_LENGTH + 1];
        for (int row = 0; row < pointers.length - 1; row++) {
            int length = pointers[row + 1] - pointers[row];
            if (length <= MAX_COMMON_LENGTH && ++rowCounts[length] > pointers.length / 2) {
                return length;
            }
        }
        return 0;
    }

    private static boolean isSkewed(CsrPattern pattern) {
        int[] pointers = pattern.rowPointers();
        long maxEntries = 0;
        for (long range = 0; range < SKEW_RANGE_COUNT; range++) {
            int begin = (int) (range * pattern.rows() / SKEW_RANGE_COUNT);
            int end = (int) ((range + 1) * pattern.rows() / SKEW_RANGE_COUNT);
            maxEntries = Math.max(maxEntries, pointers[end] - pointers[begin]);
        }
        return maxEntries * SKEW_RANGE_COUNT > (long) MAX_SKEW * pattern.entryCount();
    }
}

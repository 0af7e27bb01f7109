package dev.quadrille.sparse.csr;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.graph.SparseLayout;
import dev.quadrille.graph.SparseOperand;
import dev.quadrille.graph.Views;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The entries of a pattern on the host, ordered by tile of rows and then by range of columns. A product with a column then reads
 * that column range by range while a tile of the result stays in the cache, whereas CSR order misses the cache for
 * nearly every entry of a scattered matrix. Each row still adds its entries in the same order.
 */
final class TiledPattern {
    private static final int TILE_ROWS = 1 << 15;

    /** An entry is scattered if its column is this far from its row, which is about what the L2 cache holds. */
    private static final int MIN_SCATTERED_DISTANCE = 1 << 16;

    /** The base-2 logarithm of the maximum number of column ranges. */
    private static final int COLUMN_RANGE_BITS = 12;

    private static final int MIN_TILE_COUNT = 4;
    private static final int SAMPLED_ROW_COUNT = 1024;

    private final int rows;

    /** For each position in tile order, the index of the entry in CSR order. */
    private final Node sourceEntries;

    private final Node rowIndices;
    private final Node columnIndices;
    private final Node tileStarts;

    TiledPattern(CsrPattern pattern, DevicePattern uploader) {
        rows = pattern.rows();
        int[] starts = IntStream.rangeClosed(0, Math.ceilDiv(rows, TILE_ROWS))
                .map(tile -> pattern.rowPointers()[(int) Math.min(rows, (long) tile * TILE_ROWS)])
                .toArray();
        int[] entries = SparseArrays.allocateInts(pattern.entryCount());
        int[] tiledRows = SparseArrays.allocateInts(entries.length);
        int[] tiledColumns = SparseArrays.allocateInts(entries.length);
        // Each tile sorts its own range, whose arrays mostly stay in the cache.
        IntStream.range(0, starts.length - 1)
                .parallel()
                .forEach(tile -> sortTile(pattern, tile, entries, tiledRows, tiledColumns));
        sourceEntries = uploader.upload(entries, 0);
        rowIndices = uploader.upload(tiledRows, 0);
        columnIndices = uploader.upload(tiledColumns, 0);
        tileStarts = uploader.upload(starts, 0);
    }

    /** Whether {@code pattern} is large, and most entries in a sample of its rows are scattered. */
    static boolean isProfitable(CsrPattern pattern) {
        if (Math.min(pattern.rows(), pattern.cols()) < MIN_TILE_COUNT * MIN_SCATTERED_DISTANCE) {
            return false;
        }
        long balance = 0;
        for (int row = 0; row < pattern.rows() - SAMPLED_ROW_COUNT; row += pattern.rows() / SAMPLED_ROW_COUNT) {
            for (int entry = pattern.rowPointers()[row]; entry < pattern.rowPointers()[row + 1]; entry++) {
                balance += Math.abs(pattern.columnIndices()[entry] - row) > MIN_SCATTERED_DISTANCE ? 1 : -1;
            }
        }
        return balance > 0;
    }

    /** Returns the lazy copy of {@code values}, a column in CSR order, in tile order. */
    Node reorder(Node values) {
        return Views.gather("sparse", values, sourceEntries, Leaves.constant(values.device(), DType.I64, 1, 1, 0));
    }

    /** Returns the product of {@code sparse}, whose values in tile order are {@code tiledValues}, and the column {@code dense}. */
    Node multiply(CsrMatrix sparse, Node tiledValues, Node dense) {
        SparseOperand operand = new SparseOperand() {
            @Override
            public Node multiplyTransposed(Node gradient) {
                return sparse.multiplyTransposed(gradient);
            }

            @Override
            public Node sampleProduct(Node left, Node right) {
                return reorder(sparse.sampleProduct(left, right));
            }
        };
        return new Node(
                dense.device(),
                dense.dtype(),
                rows,
                1,
                new Operation.SparseMatmul(new SparseLayout(false, 0, TILE_ROWS), operand),
                List.of(tiledValues, dense, rowIndices, columnIndices, tileStarts));
    }

    /** A stable counting sort of the entries of {@code tile} by the leading bits of their columns. */
    private static void sortTile(CsrPattern pattern, int tile, int[] entries, int[] tiledRows, int[] tiledColumns) {
        int[] pointers = pattern.rowPointers();
        int[] columns = pattern.columnIndices();
        int beginRow = tile * TILE_ROWS;
        int endRow = beginRow + Math.min(TILE_ROWS, pattern.rows() - beginRow);
        int shift = Integer.SIZE - Integer.numberOfLeadingZeros(pattern.cols()) - COLUMN_RANGE_BITS;
        int[] cursors = new int[(1 << COLUMN_RANGE_BITS) + 1];
        cursors[0] = pointers[beginRow];
        for (int entry = pointers[beginRow]; entry < pointers[endRow]; entry++) {
            cursors[(columns[entry] >> shift) + 1]++;
        }
        SparseArrays.accumulate(cursors);
        for (int row = beginRow; row < endRow; row++) {
            for (int entry = pointers[row]; entry < pointers[row + 1]; entry++) {
                int position = cursors[columns[entry] >> shift]++;
                entries[position] = entry;
                tiledRows[position] = row;
                tiledColumns[position] = columns[entry];
            }
        }
    }
}

package dev.quadrille.compiler.ir;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.SparseLayout;
import java.util.List;

/**
 * Multiplies a CSR matrix by the buffer {@code dense}, which has {@code cols} columns. The type is {@code F32} or {@code
 * F64}; {@code rowPointers}, {@code columnIndices} and {@code rowBlocks} are {@code I32} buffers.
 *
 * @param rowBlocks the {@code blockCount + 1} boundaries of row blocks. A block has at most {@link #BLOCK_ENTRIES}
 *     entries, or is a single row
 */
public record SparseMatmul(
        DType type,
        long rows,
        long cols,
        long entryCount,
        long blockCount,
        SparseLayout layout,
        int values,
        int dense,
        int rowPointers,
        int columnIndices,
        int rowBlocks,
        int result)
        implements ProductStage {
    public static final int BLOCK_ENTRIES = 1024;

    /** The zeros that follow the last of {@code columnIndices}, so that a kernel may read ahead. */
    public static final int INDEX_PADDING = 32;

    public List<Integer> getInputBuffers() {
        return List.of(values, dense, rowPointers, columnIndices, rowBlocks);
    }

    /** The estimated cost, in additions. */
    public double estimateCost() {
        return (entryCount + 2.0 * rows) * (cols + 4);
    }
}

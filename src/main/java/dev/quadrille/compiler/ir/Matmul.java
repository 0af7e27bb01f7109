package dev.quadrille.compiler.ir;

import dev.quadrille.graph.DType;

/**
 * Multiplies a {@code rows x innerSize} matrix by an {@code innerSize x cols} matrix into the dense buffer
 * {@code result}. Every size is at least 2, except that a batch on the host may have one column or one row
 * in each page, and the type is {@code I32}, {@code I64}, {@code F32} or {@code F64}.
 *
 * @param pageCount the number of products in a batch. Each multiplies its share of the rows of {@code left} by the next
 *     {@code innerSize} rows of {@code right}. The operands of a batch are not transposed.
 */
public record Matmul(
        DType type,
        long rows,
        long cols,
        long innerSize,
        GemmOperand left,
        GemmOperand right,
        int result,
        long pageCount)
        implements ProductStage {
    /** A single product. */
    public Matmul(DType type, long rows, long cols, long innerSize, GemmOperand left, GemmOperand right, int result) {
        this(type, rows, cols, innerSize, left, right, result, 1);
    }

    /**
     * A matrix in BLAS layout: element (i, j) is at {@code offset + i * leadingDimension + j}, with i and j exchanged
     * if {@code transposed}. {@code leadingDimension} is at least the size of the contiguous axis.
     */
    public record GemmOperand(int buffer, long offset, long leadingDimension, boolean transposed) {}

    /** The rows of one product of a batch. */
    public long getPageRows() {
        return rows / pageCount;
    }

    /** Whether {@code left} is the transpose of {@code right}, so that the result is symmetric. */
    public boolean isSymmetric() {
        return rows == cols
                && left.equals(new GemmOperand(right.buffer, right.offset, right.leadingDimension, !right.transposed));
    }
}

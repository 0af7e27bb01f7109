package dev.quadrille.graph;

/** The sparse operand of an {@link Operation.SparseMatmul}, which supplies what the gradient rules need. */
public interface SparseOperand {
    /** The product of this matrix's transpose and {@code dense}. */
    Node multiplyTransposed(Node dense);

    /** The column whose element k is the dot product of row i of {@code left} and row j of {@code right}, where (i, j) is the position of stored entry k. */
    Node sampleProduct(Node left, Node right);
}

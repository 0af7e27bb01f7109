package dev.quadrille.compiler.ir;

import dev.quadrille.graph.DType;

/** A stage that writes a matrix product to the dense {@code rows x cols} buffer {@code result}. */
public sealed interface ProductStage extends Stage permits Matmul, SparseMatmul {
    DType type();

    long cols();

    int result();
}

package dev.quadrille.compiler.fusion;

import dev.quadrille.compiler.ir.LoopNest;

/** An upper bound on the nodes and inputs of a loop nest, updated as nodes are fused into it. */
public record ResourceUsage(int nodeCount, int indexedInputCount, int scalarInputCount) {
    /** Longer bodies compile slowly and spill registers, while splitting them costs only one store and load. */
    public static final int MAX_NODES = 96;

    static final ResourceUsage NONE = new ResourceUsage(0, 0, 0);

    /** Fusing a node adds it to the body and removes its load. */
    static final ResourceUsage FUSED_NODE = new ResourceUsage(1, -1, 0);

    static final ResourceUsage LOAD = new ResourceUsage(0, 1, 0);
    static final ResourceUsage SCALAR = new ResourceUsage(0, 0, 1);

    /** A lookup needs its table and the table's width. */
    static final ResourceUsage LOOKUP = new ResourceUsage(0, 1, 1);

    /** One level of index arithmetic takes two index inputs, and up to five constants for each subscript. */
    static final ResourceUsage INDEX_ARITHMETIC = new ResourceUsage(0, 2, 11);

    ResourceUsage plus(ResourceUsage other) {
        return new ResourceUsage(
                nodeCount + other.nodeCount,
                indexedInputCount + other.indexedInputCount,
                scalarInputCount + other.scalarInputCount);
    }

    public boolean fitsOneLoopNest() {
        return nodeCount <= MAX_NODES
                && indexedInputCount <= LoopNest.MAX_INDEXED_INPUTS
                && scalarInputCount <= LoopNest.MAX_SCALAR_INPUTS;
    }
}

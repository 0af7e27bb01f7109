package dev.quadrille.graph;

/** The dense, materialized elements of a node. Only the runtime accesses them. */
public interface Storage {
    /** Whether the layout is column-major instead of row-major. */
    boolean isColumnMajor();

    /** Whether a read throws the error of a failed guard. */
    boolean hasFailure();

    /** Whether the elements are in a memory-mapped file, which another process can modify. */
    boolean isMappedFile();
}

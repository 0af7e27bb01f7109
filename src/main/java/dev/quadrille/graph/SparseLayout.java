package dev.quadrille.graph;

/**
 * How a sparse matrix's entries are distributed and ordered. It selects a kernel, and never changes a result.
 *
 * @param isSkewed whether equal ranges of rows have very unequal entry counts
 * @param commonLength the entry count of most rows if they have the same small one, otherwise 0
 * @param tileRows 0 for CSR order. Otherwise, on the host and for one column only, the entries are ordered by tile of this
 *     many rows and then by column; the row pointers are then the row of each entry, and the row blocks the first entry of
 *     each tile
 */
public record SparseLayout(boolean isSkewed, int commonLength, int tileRows) {}

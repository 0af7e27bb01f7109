package dev.quadrille.graph;

/** The boundary condition: how a matrix is extended past its edges, shown for the row {@code a b c}. */
public enum Edge {
    /** {@code 0 0 | a b c | 0 0}. */
    ZERO,
    /** {@code a a | a b c | c c}. */
    NEAREST,
    /** {@code b a | a b c | c b}, as SciPy's {@code reflect} and NumPy's {@code symmetric}. */
    REFLECT,
    /** {@code b c | a b c | a b}. */
    WRAP
}

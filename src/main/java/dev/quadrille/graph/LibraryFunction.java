package dev.quadrille.graph;

/** Identifies a function that is computed outside the graph. Its type selects the gradient rule. */
public interface LibraryFunction {
    /** The name that error messages use. */
    String label();

    /** A function without a gradient rule. */
    record Opaque(String label) implements LibraryFunction {}
}

package dev.quadrille.compiler.ir;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.ReductionAxes;

/** The destination of one result of a loop body. */
public sealed interface Sink {
    DType type();

    int buffer();

    /** Stores the result at {@code indexMap}, which is injective and has no boundary maps. */
    record Store(DType type, int buffer, IndexMap indexMap) implements Sink {}

    /**
     * Reduces the result over {@code axes} with an {@link Accumulator} into a dense buffer. The shape fixes the order.
     */
    record Reduce(DType type, int buffer, Reduction reduction, ReductionAxes axes) implements Sink {}
}

package dev.quadrille.compiler.ir;

import dev.quadrille.graph.DType;

/** The source of one argument of a loop body. Buffer and scalar indices are unique within a plan. */
public sealed interface LoopInput {
    DType type();

    /** The element of {@code buffer} at {@code indexMap}. */
    record Load(DType type, int buffer, IndexMap indexMap) implements LoopInput {}

    /** The value of {@code indexMap} itself, as an {@code I64}. */
    record Index(IndexMap indexMap) implements LoopInput {
        @Override
        public DType type() {
            return DType.I64;
        }
    }

    /** A scalar whose value is supplied on each run of the plan. */
    record Scalar(DType type, int slot) implements LoopInput {}

    /**
     * A scalar that is fixed for the plan. It often depends on a size, so it is passed as an argument and not compiled
     * in.
     */
    record Constant(DType type, long bits) implements LoopInput {}

    /** A whole buffer, for {@link Instruction.Lookup}. */
    record Table(DType type, int buffer) implements LoopInput {}
}

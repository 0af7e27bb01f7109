package dev.quadrille.compiler.ir;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Primitive;
import java.util.List;

/** One SSA value of a {@link LoopBody}. Operands are the indices of earlier instructions. */
public sealed interface Instruction {
    DType type();

    /** The loop body's argument number {@code index}. */
    record Argument(DType type, int index) implements Instruction {}

    /** A constant that is compiled into the code. */
    record Literal(DType type, long bits) implements Instruction {}

    /** A primitive applied to earlier values. */
    record Apply(DType type, Primitive primitive, List<Integer> operands) implements Instruction {}

    /**
     * An element of the table in argument {@code table}. Instruction {@code indexOperand} gives its index, an
     * {@code I64} that is always in range.
     */
    record Lookup(DType type, int table, int indexOperand) implements Instruction {}
}

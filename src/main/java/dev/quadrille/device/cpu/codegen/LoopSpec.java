package dev.quadrille.device.cpu.codegen;

import dev.quadrille.compiler.ir.Accumulator;
import dev.quadrille.compiler.ir.LoopBody;
import dev.quadrille.device.cpu.llvm.Target;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ReductionAxes;
import java.util.List;

/**
 * A loop nest over rows and columns that evaluates {@code body} on {@code lanes} columns at a time.
 *
 * @param prefetches whether it prefetches its contiguous operands
 * @param blocksRows whether it takes each vector of columns through several rows, with the states of its reductions in
 * registers; they must all reduce columns
 * @param inputs one for each argument of the body
 * @param outputs one for each result of the body
 * @see LoopArguments
 */
public record LoopSpec(
        int lanes,
        boolean prefetches,
        boolean blocksRows,
        LoopBody body,
        List<Operand> inputs,
        List<OutputSpec> outputs)
        implements FunctionSpec {
    /** What an {@link Operand} supplies or receives. */
    public enum Role {
        /** The element at its address. */
        ELEMENT,
        /** The address itself, as an index. */
        POSITION,
        /** A number in the arguments. */
        SCALAR,
        /** A buffer for lookups. */
        TABLE
    }

    /** A store or a reduction. */
    public sealed interface OutputSpec permits Operand, Reduce {}

    /**
     * An input or a store.
     *
     * @param hasRowBoundary whether the row index goes through a boundary map
     * @param hasColumnBoundary the same for the column index; {@code pattern} then applies between the interior bounds
     */
    public record Operand(
            Role role, DType type, AccessPattern pattern, boolean hasRowBoundary, boolean hasColumnBoundary)
            implements OutputSpec {}

    /** A reduction, grouped by the rows and columns of the loop nest. */
    public record Reduce(Accumulator accumulator, ReductionAxes axes) implements OutputSpec {}

    /** A scalar loop nest processes so few elements that compile time matters more than its speed. */
    @Override
    public boolean isOptimized() {
        return lanes > 1;
    }

    @Override
    public String emit(Target target) {
        return ModuleBuilder.build(target, (function, arguments) -> new LoopEmitter(this, function, arguments).emit());
    }
}

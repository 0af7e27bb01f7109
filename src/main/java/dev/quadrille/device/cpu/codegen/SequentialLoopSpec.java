package dev.quadrille.device.cpu.codegen;

import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.compiler.ir.SequentialLoop;
import dev.quadrille.device.cpu.llvm.Target;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A function that holds a {@link SequentialLoop}. Small stages are unrolled into it, and keep their buffers in registers;
 * for the others it calls their generated functions.
 *
 * <p>Its arguments are {@link #BEGIN} and {@link #END}, and the address of each buffer from {@link #BUFFERS} on. The steps
 * name the indices of all other arguments.
 *
 * @param sizes the type and size of the buffers that are copied or held in registers
 * @param registerBuffers the buffers that are held in registers; of these, only states are written to memory, at the end
 */
public record SequentialLoopSpec(
        List<Step> steps,
        Map<Integer, SequentialLoop.BufferType> sizes,
        Set<Integer> registerBuffers,
        List<SequentialLoop.Copy> carries,
        List<SequentialLoop.Copy> stacks,
        int condition)
        implements FunctionSpec {
    public static final int BEGIN = 0;
    public static final int END = 1;
    public static final int BUFFERS = 2;

    /** The maximum number of elements of an unrolled stage, and of a buffer in registers. */
    public static final int MAX_UNROLLED_ELEMENTS = 256;

    /** One part of an iteration. */
    public sealed interface Step {}

    /**
     * A loop nest without constant inputs, whose scalars' slots are argument indices. If it has a reduction, its rows are
     * those of {@code original}.
     *
     * @param original the function that the nest would otherwise be, whose accumulators and order of reduction it keeps
     */
    public record UnrolledNest(LoopNest nest, LoopSpec original) implements Step {}

    /** A matrix product that adds its terms in the order of {@link MatmulSpec}. */
    public record UnrolledMatmul(Matmul matmul) implements Step {}

    /**
     * A list of one or more calls, whose argument indices start at argument {@code header} and end at argument
     * {@code header + 1}. Each call is a function's address, the length of its argument array, and that array.
     */
    public record Calls(int header) implements Step {}

    @Override
    public String emit(Target target) {
        return ModuleBuilder.build(
                target, (function, arguments) -> new SequentialLoopEmitter(this, function, arguments).emit());
    }
}

package dev.quadrille.device.cpu.codegen;

import static dev.quadrille.device.cpu.codegen.UnrolledStageEmitter.mapIterations;

import dev.quadrille.compiler.ir.Instruction;
import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.device.cpu.codegen.UnrolledBuffers.Element;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Primitive;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Emits the body of an unrolled loop nest. A value that is the same in all iterations is computed once, as a scalar. */
final class UnrolledBodyEmitter {
    /** Further math functions in a module are called, which bounds the compile time. */
    private static final int MAX_INLINED_FUNCTIONS = 8;

    private final FunctionBuilder function;
    private final IrValue arguments;
    private final UnrolledBuffers buffers;
    private int mathFunctionCount;

    UnrolledBodyEmitter(FunctionBuilder function, IrValue arguments, UnrolledBuffers buffers) {
        this.function = function;
        this.arguments = arguments;
        this.buffers = buffers;
    }

    static boolean isMathFunction(Instruction instruction) {
        return instruction instanceof Instruction.Apply apply
                && apply.type().isFloating()
                && apply.primitive().cost() == Primitive.Cost.FUNCTION;
    }

    /** Returns the scalar value of each uniform instruction of {@code nest}. The other entries are null. */
    IrValue[] emitUniformValues(LoopNest nest) {
        List<Instruction> instructions = nest.body().instructions();
        IrValue[] scalars = new IrValue[instructions.size()];
        for (int index = 0; index < scalars.length; index++) {
            boolean isUniform = switch (instructions.get(index)) {
                case Instruction.Literal _ -> true;
                case Instruction.Argument argument ->
                    switch (nest.inputs().get(argument.index())) {
                        case LoopInput.Load load -> load.indexMap().isUniform();
                        case LoopInput.Index input -> input.indexMap().isUniform();
                        default -> true;
                    };
                case Instruction.Lookup lookup -> scalars[lookup.indexOperand()] != null;
                case Instruction.Apply apply -> apply.operands().stream().allMatch(operand -> scalars[operand] != null);
            };
            if (isUniform) {
                scalars[index] = emitInstruction(nest, instructions.get(index), scalars, scalars, new long[1], 1);
            }
        }
        return scalars;
    }

    /** Returns the value of each instruction for the row-major {@code iterations}, given the uniform {@code scalars}. */
    IrValue[] emitVectors(LoopNest nest, IrValue[] scalars, long[] iterations, int lanes) {
        List<Instruction> instructions = nest.body().instructions();
        IrValue[] values = new IrValue[instructions.size()];
        for (int index = 0; index < values.length; index++) {
            values[index] = scalars[index] == null || instructions.get(index) instanceof Instruction.Literal
                    ? emitInstruction(nest, instructions.get(index), values, scalars, iterations, lanes)
                    : function.splat(scalars[index], lanes);
        }
        return values;
    }

    private IrValue emitInstruction(
            LoopNest nest, Instruction instruction, IrValue[] values, IrValue[] scalars, long[] iterations, int lanes) {
        return switch (instruction) {
            case Instruction.Literal literal -> IrValue.ofBits(literal.type(), literal.bits(), lanes);
            case Instruction.Argument argument ->
                emitInput(nest, nest.inputs().get(argument.index()), iterations, lanes);
            case Instruction.Lookup lookup ->
                buffers.pack(emitLookup(nest, lookup, values, scalars, iterations), lanes);
            case Instruction.Apply apply ->
                BodyEmitter.emitPrimitive(
                        function,
                        nest.body().instructions(),
                        apply,
                        values,
                        isMathFunction(apply) && ++mathFunctionCount > MAX_INLINED_FUNCTIONS);
        };
    }

    private IrValue emitInput(LoopNest nest, LoopInput input, long[] iterations, int lanes) {
        List<Element> elements = switch (input) {
            case LoopInput.Load load ->
                buffers.load(load.buffer(), load.type(), mapIterations(nest, load.indexMap(), iterations));
            case LoopInput.Index index ->
                Arrays.stream(mapIterations(nest, index.indexMap(), iterations))
                        .mapToObj(value -> new Element(IrValue.ofIndex(value), 0))
                        .toList();
            // On a little-endian target, a value's bits are the leading bytes of its argument.
            case LoopInput.Scalar scalar ->
                buffers.loadFromMemory(
                        function.offset(arguments, DType.I64, IrValue.ofIndex(scalar.slot())),
                        scalar.type(),
                        new long[1]);
            case LoopInput.Constant _, LoopInput.Table _ -> throw new IllegalStateException(input + " is not a value");
        };
        return buffers.pack(elements, lanes);
    }

    private List<Element> emitLookup(
            LoopNest nest, Instruction.Lookup lookup, IrValue[] values, IrValue[] scalars, long[] iterations) {
        List<Instruction> instructions = nest.body().instructions();
        IrValue table = buffers.getAddress(((LoopInput.Table) nest.inputs().get(lookup.table())).buffer());
        // The index of a selected row is a uniform start plus the column, so its elements can be loaded as a vector.
        if (instructions.get(lookup.indexOperand()) instanceof Instruction.Apply sum
                && sum.primitive() == Primitive.ADD
                && scalars[sum.operands().getFirst()] != null
                && instructions.get(sum.operands().getLast()) instanceof Instruction.Argument argument
                && nest.inputs().get(argument.index()) instanceof LoopInput.Index column) {
            IrValue row =
                    function.offset(table, lookup.type(), scalars[sum.operands().getFirst()]);
            return buffers.loadFromMemory(row, lookup.type(), mapIterations(nest, column.indexMap(), iterations));
        }
        List<Element> elements = new ArrayList<>();
        for (int lane = 0; lane < iterations.length; lane++) {
            IrValue index = function.extract(values[lookup.indexOperand()], IrValue.ofIndex(lane));
            elements.addAll(
                    buffers.loadFromMemory(function.offset(table, lookup.type(), index), lookup.type(), new long[1]));
        }
        return elements;
    }
}

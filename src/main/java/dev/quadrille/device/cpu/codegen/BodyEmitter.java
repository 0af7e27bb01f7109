package dev.quadrille.device.cpu.codegen;

import dev.quadrille.compiler.ir.Instruction;
import dev.quadrille.device.cpu.math.ConstantPower;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Op;
import dev.quadrille.graph.Primitive;
import dev.quadrille.graph.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Emits the instructions of a loop nest's body, each in the outermost loop in which its value changes. */
final class BodyEmitter {
    /** How often a value changes. Only {@link #ELEMENT} values are computed in vectors. */
    private enum Level {
        CALL,
        ROW,
        ELEMENT
    }

    /** A math function that occurs more often is emitted once and called, which bounds the compile time. */
    private static final int MAX_INLINED_COPIES = 2;

    private final LoopSpec spec;
    private final List<Instruction> instructions;
    private final List<OperandEmitter> inputs;
    private final FunctionBuilder function;
    private final VectorMemory memory;
    private final Level[] levels;
    private final boolean[] usedAsVector;
    private final IrValue[] scalars;
    private final IrValue[] vectors;
    private final int[] primitiveCounts = new int[Primitive.values().length];

    /** The instructions that read consecutive columns from memory: element inputs and lookups of whole rows. */
    private final List<Integer> loads = new ArrayList<>();

    /** For a lookup of whole rows, the address of column 0 in the current row. */
    private final Map<Integer, IrValue> rowAddresses = new HashMap<>();

    /** Emits the values that are invariant in the call. */
    BodyEmitter(LoopSpec spec, List<OperandEmitter> inputs, VectorMemory memory) {
        this.spec = spec;
        this.instructions = spec.body().instructions();
        this.inputs = inputs;
        this.function = memory.function();
        this.memory = memory;
        this.levels = new Level[instructions.size()];
        this.usedAsVector = new boolean[levels.length];
        this.scalars = new IrValue[levels.length];
        this.vectors = new IrValue[levels.length];
        for (int index = 0; index < levels.length; index++) {
            analyze(index);
        }
        spec.body().results().forEach(result -> usedAsVector[result] = true);
        emitScalars(Level.CALL);
    }

    /** Emits the values that are invariant in the current row. */
    void beginRow() {
        emitScalars(Level.ROW);
        for (int index : loads) {
            if (instructions.get(index) instanceof Instruction.Lookup lookup) {
                IrValue table = inputs.get(lookup.table()).loadBase();
                rowAddresses.put(index, function.offset(table, lookup.type(), emitRowStart(lookup.indexOperand())));
            }
        }
    }

    /** Loads {@code count} columns of every operand in memory, or a full interior vector if it is null. */
    List<IrValue> load(IrValue column, @Nullable IrValue count) {
        List<IrValue> values = new ArrayList<>();
        for (int index : loads) {
            Instruction instruction = instructions.get(index);
            if (instruction instanceof Instruction.Argument argument) {
                values.add(inputs.get(argument.index()).load(column, count));
            } else {
                IrValue row = Objects.requireNonNull(rowAddresses.get(index));
                values.add(memory.load(instruction.type(), function.offset(row, instruction.type(), column), count));
            }
        }
        return values;
    }

    /** Computes the results from the values that {@link #load} returned. Lookups read only {@code count} lanes. */
    List<IrValue> compute(List<IrValue> loaded, IrValue column, IrValue count) {
        for (int index = 0; index < levels.length; index++) {
            if (levels[index] == Level.ELEMENT) {
                int load = loads.indexOf(index);
                vectors[index] = load >= 0
                        ? memory.toRegister(instructions.get(index).type(), loaded.get(load))
                        : emitVector(instructions.get(index), column, count);
            }
        }
        return select(vectors, spec.body().results());
    }

    private void analyze(int index) {
        Instruction instruction = instructions.get(index);
        List<Integer> operands = List.of();
        Level level = Level.CALL;
        switch (instruction) {
            case Instruction.Literal _ -> {}
            case Instruction.Argument argument -> {
                LoopSpec.Operand input = spec.inputs().get(argument.index());
                if (input.role() != LoopSpec.Role.SCALAR) {
                    level = input.pattern() == AccessPattern.BROADCAST ? Level.ROW : Level.ELEMENT;
                }
                if (level == Level.ELEMENT && input.role() == LoopSpec.Role.ELEMENT) {
                    loads.add(index);
                }
            }
            case Instruction.Apply apply -> {
                operands = apply.operands();
                primitiveCounts[apply.primitive().ordinal()]++;
            }
            case Instruction.Lookup lookup -> {
                operands = List.of(lookup.indexOperand());
                if (isContiguous(lookup.indexOperand())) {
                    loads.add(index);
                }
            }
        }
        for (int operand : operands) {
            level = levels[operand].compareTo(level) > 0 ? levels[operand] : level;
        }
        levels[index] = level;
        for (int operand : operands) {
            usedAsVector[operand] |= level == Level.ELEMENT;
        }
    }

    /** Whether the value is the column index plus a term that is constant in a row. */
    private boolean isContiguous(int index) {
        return switch (instructions.get(index)) {
            case Instruction.Argument argument -> {
                LoopSpec.Operand input = spec.inputs().get(argument.index());
                yield input.role() == LoopSpec.Role.POSITION
                        && input.pattern() == AccessPattern.CONTIGUOUS
                        && !input.hasColumnBoundary();
            }
            case Instruction.Apply(var _, Primitive primitive, List<Integer> operands)
            when primitive == Primitive.ADD ->
                levels[operands.getFirst()] != Level.ELEMENT
                        ? isContiguous(operands.getLast())
                        : levels[operands.getLast()] != Level.ELEMENT && isContiguous(operands.getFirst());
            default -> false;
        };
    }

    /** The value in column 0 of an expression that {@link #isContiguous}. */
    private IrValue emitRowStart(int index) {
        if (levels[index] != Level.ELEMENT) {
            return scalars[index];
        }
        if (instructions.get(index) instanceof Instruction.Argument argument) {
            return inputs.get(argument.index()).getRowBase();
        }
        List<Integer> operands = ((Instruction.Apply) instructions.get(index)).operands();
        return function.add(emitRowStart(operands.getFirst()), emitRowStart(operands.getLast()));
    }

    private void emitScalars(Level level) {
        for (int index = 0; index < levels.length; index++) {
            if (levels[index] == level) {
                Instruction instruction = instructions.get(index);
                scalars[index] = emitScalar(instruction, level);
                if (instruction instanceof Instruction.Literal literal) {
                    vectors[index] = IrValue.ofBits(literal.type(), literal.bits(), memory.lanes());
                } else if (usedAsVector[index]) {
                    vectors[index] = function.splat(scalars[index], memory.lanes());
                }
            }
        }
    }

    private IrValue emitScalar(Instruction instruction, Level level) {
        return switch (instruction) {
            case Instruction.Literal literal -> IrValue.ofBits(literal.type(), literal.bits(), 1);
            case Instruction.Argument argument -> {
                OperandEmitter input = inputs.get(argument.index());
                yield level == Level.CALL ? input.loadScalar() : input.loadRowValue();
            }
            case Instruction.Apply apply -> emitPrimitive(apply, scalars);
            case Instruction.Lookup lookup -> emitLookup(lookup, scalars[lookup.indexOperand()], null);
        };
    }

    private IrValue emitVector(Instruction instruction, IrValue column, IrValue count) {
        return switch (instruction) {
            case Instruction.Argument argument -> inputs.get(argument.index()).computePositions(column);
            case Instruction.Apply apply -> emitPrimitive(apply, vectors);
            case Instruction.Lookup lookup -> emitLookup(lookup, vectors[lookup.indexOperand()], count);
            case Instruction.Literal _ -> throw new IllegalStateException("a literal is invariant");
        };
    }

    private IrValue emitLookup(Instruction.Lookup lookup, IrValue positions, @Nullable IrValue count) {
        IrValue table = inputs.get(lookup.table()).loadBase();
        return memory.toRegister(
                lookup.type(),
                new VectorMemory(function, positions.lanes()).gather(lookup.type(), table, positions, count));
    }

    private IrValue emitPrimitive(Instruction.Apply apply, IrValue[] values) {
        boolean isFrequent = primitiveCounts[apply.primitive().ordinal()] > MAX_INLINED_COPIES;
        return emitPrimitive(function, instructions, apply, values, isFrequent);
    }

    /** Emits {@code apply} on {@code values} of the earlier {@code instructions}. A frequent math function is outlined. */
    static IrValue emitPrimitive(
            FunctionBuilder function,
            List<Instruction> instructions,
            Instruction.Apply apply,
            IrValue[] values,
            boolean isFrequent) {
        List<IrValue> operands = select(values, apply.operands());
        DType operandType = instructions.get(apply.operands().getLast()).type();
        Primitive primitive = apply.primitive();
        if (primitive == Primitive.POW
                && instructions.get(apply.operands().getLast()) instanceof Instruction.Literal exponent
                && Op.isSmallPower(operandType.toDouble(exponent.bits()))
                && function.getTarget().hasFma()) {
            Term power = ConstantPower.pow(new Term.Argument(operandType, 0), operandType.toDouble(exponent.bits()));
            return new PrimitiveEmitter(function, operands.getFirst().lanes())
                    .emit(List.of(power), operands)
                    .getFirst();
        }
        if (primitive.compareTo(Primitive.EXP) >= 0 && isFrequent) {
            return new MathEmitter(primitive, operandType).emitOutlined(function, operands);
        }
        return new PrimitiveEmitter(function, operands.getFirst().lanes())
                .apply(primitive, apply.type(), operandType, operands);
    }

    private static List<IrValue> select(IrValue[] values, List<Integer> indices) {
        List<IrValue> selected = new ArrayList<>();
        for (int index : indices) {
            selected.add(values[index]);
        }
        return selected;
    }
}

package dev.quadrille.device.gpu.emitter;

import dev.quadrille.compiler.ir.Instruction;
import dev.quadrille.compiler.ir.LoopBody;
import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Primitive;
import java.util.List;

/** Emits the straight-line code of a loop body, and its loads and stores. */
public final class StatementEmitter {
    /**
     * A body with more math functions than this calls them out of line, because inlining each takes tens of
     * milliseconds.
     */
    private static final int MAX_INLINED_FUNCTIONS = 12;

    private StatementEmitter() {}

    /**
     * Appends one statement for each instruction.
     *
     * @param arguments an expression for each argument of {@code body}; for a table, its pointer
     * @return the variable names of the results
     */
    public static List<String> append(
            StringBuilder text, KernelSourceBuilder source, LoopBody body, List<String> arguments) {
        GpuPrimitiveEmitter primitives = new GpuPrimitiveEmitter(source);
        List<Instruction> instructions = body.instructions();
        boolean outlinesFunctions =
                instructions.stream().filter(StatementEmitter::isMathFunction).count() > MAX_INLINED_FUNCTIONS;
        for (int position = 0; position < instructions.size(); position++) {
            Instruction instruction = instructions.get(position);
            String value = switch (instruction) {
                case Instruction.Argument argument -> arguments.get(argument.index());
                case Instruction.Literal literal -> primitives.emitLiteral(literal.type(), literal.bits());
                case Instruction.Lookup lookup ->
                    arguments.get(lookup.table()) + "[" + getVariableName(lookup.indexOperand()) + "]";
                case Instruction.Apply apply
                when outlinesFunctions && isMathFunction(apply) ->
                    primitives.emitOutlinedCall(apply.primitive(), apply.type(), getVariableNames(apply.operands()));
                case Instruction.Apply apply ->
                    primitives.emitPrimitive(
                            apply.primitive(),
                            apply.type(),
                            instructions.get(apply.operands().getFirst()).type(),
                            getVariableNames(apply.operands()));
            };
            text.append(primitives.emitDeclaration(instruction.type(), getVariableName(position), value));
        }
        return getVariableNames(body.results());
    }

    /** Emits an expression for {@code input} at ({@code row}, {@code col}), for any layout. */
    public static String emitInput(KernelSourceBuilder source, LoopNest loopNest, LoopInput input) {
        return switch (input) {
            case LoopInput.Load load ->
                source.bindInput(load.type(), new BufferRef.PlanBuffer(load.buffer())) + "["
                        + IndexEmitter.emitIndex(source, loopNest, load.indexMap()) + "]";
            case LoopInput.Index position ->
                "(i64)(" + IndexEmitter.emitIndex(source, loopNest, position.indexMap()) + ")";
            case LoopInput.Scalar scalar ->
                emitScalar(source, scalar.type(), new GpuCommand.Field.Scalar(scalar.slot()));
            case LoopInput.Constant constant ->
                emitScalar(source, constant.type(), new GpuCommand.Field.Fixed(constant.bits()));
            case LoopInput.Table table -> source.bindInput(table.type(), new BufferRef.PlanBuffer(table.buffer()));
        };
    }

    /** Emits the code for the element ({@code row}, {@code col}) of a loop nest that only stores. */
    public static String emitElement(KernelSourceBuilder source, LoopNest loopNest, List<String> arguments) {
        StringBuilder text = new StringBuilder();
        List<String> results = append(text, source, loopNest.body(), arguments);
        for (int index = 0; index < results.size(); index++) {
            text.append(
                    emitStore(source, loopNest, (Sink.Store) loopNest.sinks().get(index), results.get(index)));
        }
        return text.toString();
    }

    /** Emits a store of {@code value} at ({@code row}, {@code col}), for any layout. */
    public static String emitStore(KernelSourceBuilder source, LoopNest loopNest, Sink.Store store, String value) {
        return source.bindOutput(store.type(), new BufferRef.PlanBuffer(store.buffer())) + "["
                + IndexEmitter.emitIndex(source, loopNest, store.indexMap()) + "] = " + value + ";\n";
    }

    /**
     * Emits one vector store of the array {@code elements} at ({@code row}, {@code vectorCol}). The index map must be
     * aligned.
     */
    public static String emitVectorStore(
            KernelSourceBuilder source, LoopNest loopNest, Sink.Store store, int width, String elements) {
        return "%s(%s + (%s + vectorCol), %s);\n"
                .formatted(
                        VectorizedAccess.defineStore(source, store.type(), width),
                        source.bindOutput(store.type(), new BufferRef.PlanBuffer(store.buffer())),
                        IndexEmitter.emitRowStart(source, loopNest, store.indexMap()),
                        elements);
    }

    /** An expression for the argument {@code value}, converted from its bits to {@code type}. */
    public static String emitScalar(KernelSourceBuilder source, DType type, GpuCommand.Field value) {
        return new GpuPrimitiveEmitter(source).fromBits(type, source.addField(source.createName("scalar"), value));
    }

    private static boolean isMathFunction(Instruction instruction) {
        return instruction instanceof Instruction.Apply apply
                && apply.type().isFloating()
                && apply.primitive().cost() == Primitive.Cost.FUNCTION;
    }

    private static List<String> getVariableNames(List<Integer> positions) {
        return positions.stream().map(StatementEmitter::getVariableName).toList();
    }

    private static String getVariableName(int position) {
        return "v" + position;
    }
}

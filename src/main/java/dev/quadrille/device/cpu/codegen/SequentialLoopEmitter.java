package dev.quadrille.device.cpu.codegen;

import dev.quadrille.compiler.ir.BufferAccess;
import dev.quadrille.compiler.ir.SequentialLoop;
import dev.quadrille.graph.DType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Emits the function of a {@link SequentialLoopSpec}. The states that are in registers are the loop's phi nodes. */
final class SequentialLoopEmitter {
    private final SequentialLoopSpec spec;
    private final FunctionBuilder function;
    private final IrValue arguments;
    private final UnrolledBuffers buffers;
    private final UnrolledStageEmitter stages;

    /** The number of vectors of each state that is in registers. */
    private final Map<Integer, Integer> vectorCounts = new LinkedHashMap<>();

    SequentialLoopEmitter(SequentialLoopSpec spec, FunctionBuilder function, IrValue arguments) {
        this.spec = spec;
        this.function = function;
        this.arguments = arguments;
        this.buffers = new UnrolledBuffers(spec, function, arguments);
        this.stages = new UnrolledStageEmitter(function, arguments, buffers);
    }

    void emit() {
        List<IrValue> initial = new ArrayList<>();
        for (SequentialLoop.Copy carry : spec.carries()) {
            if (spec.registerBuffers().contains(carry.target())) {
                List<IrValue> vectors = buffers.loadAll(carry.target());
                vectorCounts.put(carry.target(), vectors.size());
                initial.addAll(vectors);
            }
        }
        for (int capture : findRegisterCaptures()) {
            buffers.storeAll(capture, buffers.loadAll(capture));
        }
        initial.add(function.loadIndex(arguments, SequentialLoopSpec.BEGIN));
        IrValue end = function.loadIndex(arguments, SequentialLoopSpec.END);
        function.repeat(initial, current -> emitIteration(current, end));
        vectorCounts.keySet().forEach(state -> buffers.copyToMemory(state, buffers.getAddress(state)));
    }

    /** Maps the states' vectors and the iteration number to their next values and the condition for continuing. */
    private List<IrValue> emitIteration(List<IrValue> current, IrValue end) {
        int first = 0;
        for (Map.Entry<Integer, Integer> state : vectorCounts.entrySet()) {
            buffers.storeAll(state.getKey(), current.subList(first, first + state.getValue()));
            first += state.getValue();
        }
        for (SequentialLoopSpec.Step step : spec.steps()) {
            switch (step) {
                case SequentialLoopSpec.UnrolledNest unrolled ->
                    stages.emitLoopNest(unrolled.nest(), unrolled.original());
                case SequentialLoopSpec.UnrolledMatmul unrolled -> stages.emitMatmul(unrolled.matmul());
                case SequentialLoopSpec.Calls calls -> emitCalls(calls.header());
            }
        }
        IrValue iteration = current.getLast();
        for (SequentialLoop.Copy stack : spec.stacks()) {
            IrValue offset = function.apply(
                    "mul", iteration, buffers.getType(stack.source()).bytes());
            buffers.copyToMemory(stack.source(), function.offset(buffers.getAddress(stack.target()), DType.U8, offset));
        }
        List<IrValue> next = new ArrayList<>();
        for (SequentialLoop.Copy carry : spec.carries()) {
            if (vectorCounts.containsKey(carry.target())) {
                List<IrValue> vectors = buffers.loadAll(carry.source());
                buffers.storeAll(carry.target(), vectors);
                next.addAll(vectors);
            } else {
                buffers.copyToMemory(carry.source(), buffers.getAddress(carry.target()));
            }
        }
        next.add(function.apply("add", iteration, 1));
        IrValue continues = function.compare("icmp slt", next.getLast(), end);
        if (spec.condition() != SequentialLoop.NO_CONDITION) {
            continues = function.apply(
                    "and", continues, buffers.loadAll(spec.condition()).getFirst());
        }
        next.add(continues);
        return next;
    }

    private void emitCalls(int header) {
        IrValue end = function.loadIndex(arguments, header + 1);
        function.repeat(List.of(function.loadIndex(arguments, header)), current -> {
            IrValue call = function.offset(arguments, DType.I64, current.getFirst());
            function.emit("call void " + function.loadPointer(call, 0).name() + "("
                    + function.offset(call, DType.I64, IrValue.ofIndex(2)) + ")");
            IrValue next = function.add(current.getFirst(), function.apply("add", function.loadIndex(call, 1), 2));
            return List.of(next, function.compare("icmp slt", next, end));
        });
    }

    /** The buffers in registers that the loop only reads, in a reproducible order. */
    private Set<Integer> findRegisterCaptures() {
        Set<Integer> captures = new TreeSet<>(spec.registerBuffers());
        captures.removeAll(vectorCounts.keySet());
        for (SequentialLoopSpec.Step step : spec.steps()) {
            switch (step) {
                case SequentialLoopSpec.UnrolledNest unrolled ->
                    captures.removeAll(BufferAccess.getWriteSet(unrolled.nest()));
                case SequentialLoopSpec.UnrolledMatmul unrolled ->
                    captures.remove(unrolled.matmul().result());
                case SequentialLoopSpec.Calls _ -> {}
            }
        }
        return captures;
    }
}

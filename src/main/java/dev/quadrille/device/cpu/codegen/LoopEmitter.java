package dev.quadrille.device.cpu.codegen;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Emits the loop nest of a {@link LoopSpec}. Its loads and its stores each have two versions: plain ones for full
 * interior vectors, and masked ones for a row's tail and a stencil's boundary. A long body appears once, between
 * branches to those versions. A short one is repeated for the tail, so that the loop over full vectors has no branch.
 */
final class LoopEmitter {
    private static final int BLOCK_ROWS = 4;

    private static final int MAX_REPEATED_COST = 32;

    /** Emits the work on one vector of columns, and returns the next state. */
    private interface VectorStep {
        List<IrValue> emit(IrValue column, Lanes lanes, List<IrValue> state);
    }

    /** Which lanes of a vector are active. */
    private enum Lanes {
        ALL,
        TAIL,
        UNKNOWN
    }

    private final LoopSpec spec;
    private final FunctionBuilder function;
    private final LoopContext loop;
    private final VectorMemory memory;
    private final List<OperandEmitter> addressedOperands = new ArrayList<>();
    private final Map<Integer, OperandEmitter> stores = new LinkedHashMap<>();
    private final Map<Integer, ReductionEmitter> reductions = new LinkedHashMap<>();
    private final BodyEmitter body;
    private final boolean repeatsBody;

    /** Full interior vectors start in {@code fastBegin <= column < fastBegin + fastCount}. */
    private final IrValue fastBegin;

    private final IrValue fastCount;

    /** Emits the function's prologue. */
    LoopEmitter(LoopSpec spec, FunctionBuilder function, IrValue arguments) {
        this.spec = spec;
        this.function = function;
        this.loop = LoopContext.load(function, spec.lanes(), arguments);
        this.memory = loop.memory();
        List<OperandEmitter> inputs = new ArrayList<>();
        boolean hasBoundary = false;
        for (LoopSpec.Operand input : spec.inputs()) {
            inputs.add(new OperandEmitter(input, inputs.size(), loop));
            if (input.role() == LoopSpec.Role.ELEMENT || input.role() == LoopSpec.Role.POSITION) {
                addressedOperands.add(inputs.getLast());
            }
            hasBoundary |= input.hasColumnBoundary();
        }
        for (int index = 0; index < spec.outputs().size(); index++) {
            switch (spec.outputs().get(index)) {
                case LoopSpec.Operand store ->
                    stores.put(index, new OperandEmitter(store, inputs.size() + index, loop));
                case LoopSpec.Reduce reduce ->
                    reductions.put(index, new ReductionEmitter(reduce, inputs.size() + index, spec.blocksRows(), loop));
            }
        }
        addressedOperands.addAll(stores.values());
        this.body = new BodyEmitter(spec, inputs, memory);
        this.repeatsBody = spec.lanes() > 1 && !hasBoundary && spec.body().getCost() <= MAX_REPEATED_COST;
        IrValue zero = IrValue.ofIndex(0);
        this.fastBegin = hasBoundary ? function.loadIndex(arguments, LoopArguments.INTERIOR_BEGIN) : zero;
        IrValue end = hasBoundary
                ? function.min(loop.columnEnd(), function.loadIndex(arguments, LoopArguments.INTERIOR_END))
                : loop.columnEnd();
        IrValue count = function.apply("sub", function.subtract(end, fastBegin), spec.lanes() - 1);
        this.fastCount = function.call(IrType.I64, "llvm.smax", count, zero);
    }

    void emit() {
        if (spec.blocksRows()) {
            function.forEach(loop.rowBegin(), loop.rowEnd(), BLOCK_ROWS, this::emitRowBlock);
            reductions.values().forEach(reduction -> reduction.endCall(List.of()));
            return;
        }
        List<IrValue> initial = new ArrayList<>();
        reductions.values().forEach(reduction -> initial.addAll(reduction.getInitialState()));
        List<IrValue> state = function.loop(loop.rowBegin(), loop.rowEnd(), 1, initial, this::emitRow);
        updateReductions(state, (index, reductionState) -> {
            getReduction(index).endCall(reductionState);
            return reductionState;
        });
    }

    private void emitRowBlock(IrValue firstRow) {
        IrValue rowEnd = function.min(function.apply("add", firstRow, BLOCK_ROWS), loop.rowEnd());
        loopOverColumns(List.of(), (column, lanes, _) -> {
            List<IrValue> initial = new ArrayList<>();
            reductions.values().forEach(reduction -> initial.addAll(reduction.loadColumnState(column)));
            List<IrValue> state = function.loop(firstRow, rowEnd, 1, initial, (row, current) -> {
                beginRow(row);
                return emitVector(row, column, lanes, current);
            });
            updateReductions(state, (index, reductionState) -> {
                getReduction(index).storeColumnState(reductionState, column);
                return reductionState;
            });
            return List.of();
        });
    }

    private List<IrValue> loopOverColumns(List<IrValue> initial, VectorStep step) {
        IrValue begin = loop.columnBegin();
        IrValue end = loop.columnEnd();
        if (!repeatsBody) {
            return function.loop(
                    begin, end, spec.lanes(), initial, (column, state) -> step.emit(column, Lanes.UNKNOWN, state));
        }
        IrValue tail = function.add(begin, function.apply("and", function.subtract(end, begin), -spec.lanes()));
        List<IrValue> afterFull = function.loopGuarded(
                begin, tail, spec.lanes(), initial, (column, state) -> step.emit(column, Lanes.ALL, state));
        return function.branch(
                function.compare("icmp slt", tail, end), () -> step.emit(tail, Lanes.TAIL, afterFull), () -> afterFull);
    }

    private void beginRow(IrValue row) {
        addressedOperands.forEach(operand -> operand.beginRow(row));
        body.beginRow();
    }

    private List<IrValue> emitRow(IrValue row, List<IrValue> initial) {
        beginRow(row);
        List<IrValue> state =
                loopOverColumns(initial, (column, lanes, current) -> emitVector(row, column, lanes, current));
        return updateReductions(
                state, (index, reductionState) -> getReduction(index).endRow(reductionState, row));
    }

    private List<IrValue> emitVector(IrValue row, IrValue column, Lanes lanes, List<IrValue> state) {
        if (spec.prefetches()) {
            addressedOperands.forEach(operand -> operand.prefetch(column, stores.containsValue(operand)));
        }
        if (lanes == Lanes.TAIL) {
            IrValue count = function.subtract(loop.columnEnd(), column);
            return emitOutputs(compute(body.load(column, count), column, count), state, row, column, count);
        }
        if (lanes == Lanes.ALL || spec.lanes() == 1) {
            IrValue count = IrValue.ofIndex(spec.lanes());
            List<IrValue> loaded = body.load(column, lanes == Lanes.ALL ? null : count);
            return emitOutputs(compute(loaded, column, count), state, row, column, null);
        }
        List<IrValue> loaded = function.branchRarely(
                isMasked(column),
                () -> {
                    IrValue count = memory.countLanes(column, loop.columnEnd());
                    return append(body.load(column, count), count);
                },
                () -> append(body.load(column, null), IrValue.ofIndex(spec.lanes())));
        List<IrValue> results = compute(loaded, column, loaded.getLast());
        return function.branchRarely(
                isMasked(column),
                () -> emitOutputs(results, state, row, column, memory.countLanes(column, loop.columnEnd())),
                () -> emitOutputs(results, state, row, column, null));
    }

    /** Returns the body's results, with those that are stored in their memory type. */
    private List<IrValue> compute(List<IrValue> loaded, IrValue column, IrValue count) {
        List<IrValue> results = new ArrayList<>(body.compute(loaded, column, count));
        for (int index : stores.keySet()) {
            results.set(index, memory.toMemory(spec.body().resultType(index), results.get(index)));
        }
        return results;
    }

    private List<IrValue> emitOutputs(
            List<IrValue> results, List<IrValue> state, IrValue row, IrValue column, @Nullable IrValue count) {
        stores.forEach((index, store) -> store.store(results.get(index), column, count));
        return updateReductions(
                state,
                (index, reductionState) ->
                        getReduction(index).step(reductionState, results.get(index), row, column, count));
    }

    private IrValue isMasked(IrValue column) {
        return function.compare("icmp uge", function.subtract(column, fastBegin), fastCount);
    }

    /** Applies {@code update} to each reduction's output index and its part of the loop-carried {@code state}. */
    private List<IrValue> updateReductions(
            List<IrValue> state, BiFunction<Integer, List<IrValue>, List<IrValue>> update) {
        List<IrValue> next = new ArrayList<>();
        reductions.forEach((index, reduction) -> {
            int end = next.size() + reduction.getInitialState().size();
            next.addAll(update.apply(index, state.subList(next.size(), end)));
        });
        return next;
    }

    private ReductionEmitter getReduction(int outputIndex) {
        return Objects.requireNonNull(reductions.get(outputIndex));
    }

    private static List<IrValue> append(List<IrValue> values, IrValue last) {
        List<IrValue> all = new ArrayList<>(values);
        all.add(last);
        return all;
    }
}

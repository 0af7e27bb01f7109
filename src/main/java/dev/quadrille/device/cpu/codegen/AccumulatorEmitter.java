package dev.quadrille.device.cpu.codegen;

import dev.quadrille.compiler.ir.Accumulator;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Emits the arithmetic of an {@link Accumulator} on vectors of states. In memory, each component of the states is an
 * array of its own, {@code planeBytes} after the previous one.
 */
record AccumulatorEmitter(Accumulator accumulator, VectorMemory memory) {
    List<IrValue> getIdentity() {
        List<Long> bits = findsPosition()
                ? new PositionFormulas(accumulator).getIdentityBits()
                : Collections.nCopies(accumulator.stateSize(), accumulator.identityBits());
        List<IrValue> identity = new ArrayList<>();
        for (long component : bits) {
            identity.add(IrValue.ofBits(accumulator.stateType(), component, memory.lanes()));
        }
        return identity;
    }

    boolean findsPosition() {
        return accumulator.reduction().returnsIndex();
    }

    /**
     * Accumulates the first {@code count} lanes, or all if it is null.
     *
     * @param operands the elements, and their positions if it {@link #findsPosition}
     */
    List<IrValue> step(List<IrValue> state, List<IrValue> operands, @Nullable IrValue count) {
        Term element = new Term.Argument(accumulator.type(), state.size());
        List<Term> formula = findsPosition()
                ? new PositionFormulas(accumulator)
                        .step(createState(0), element, new Term.Argument(DType.I64, state.size() + 1))
                : accumulator.accumulate(createState(0), element);
        List<IrValue> next = emit(formula, state, operands);
        if (count != null) {
            IrValue mask = memory.createMask(accumulator.stateType(), count);
            for (int index = 0; index < next.size(); index++) {
                next.set(index, memory.function().select(mask, next.get(index), state.get(index)));
            }
        }
        return next;
    }

    List<IrValue> merge(List<IrValue> first, List<IrValue> second) {
        List<Term> formula = findsPosition()
                ? new PositionFormulas(accumulator).merge(createState(0), createState(first.size()))
                : accumulator.merge(createState(0), createState(first.size()));
        return emit(formula, first, second);
    }

    IrValue finish(List<IrValue> state) {
        Term formula = findsPosition()
                ? new PositionFormulas(accumulator).finish(createState(0))
                : accumulator.finish(createState(0));
        return emit(List.of(formula), state, List.of()).getFirst();
    }

    List<IrValue> load(IrValue states, IrValue planeBytes, IrValue index, @Nullable IrValue count) {
        List<IrValue> state = new ArrayList<>();
        for (IrValue address : getAddresses(states, planeBytes, index)) {
            state.add(memory.load(accumulator.stateType(), address, count));
        }
        return state;
    }

    void store(List<IrValue> state, IrValue states, IrValue planeBytes, IrValue index, @Nullable IrValue count) {
        List<IrValue> addresses = getAddresses(states, planeBytes, index);
        for (int component = 0; component < state.size(); component++) {
            memory.store(accumulator.stateType(), state.get(component), addresses.get(component), count);
        }
    }

    /** Finishes {@code state} and stores {@code count} results from element {@code index} of {@code results}. */
    void storeResults(List<IrValue> state, IrValue results, IrValue index, IrValue count) {
        DType type = findsPosition() ? DType.I64 : accumulator.type();
        memory.storeUpTo(type, finish(state), memory.function().offset(results, type, index), count);
    }

    private List<IrValue> getAddresses(IrValue states, IrValue planeBytes, IrValue index) {
        List<IrValue> addresses =
                new ArrayList<>(List.of(memory.function().offset(states, accumulator.stateType(), index)));
        while (addresses.size() < accumulator.stateSize()) {
            addresses.add(memory.function().offset(addresses.getLast(), DType.U8, planeBytes));
        }
        return addresses;
    }

    private List<Term> createState(int firstArgument) {
        List<Term> state = new ArrayList<>();
        for (int component = 0; component < accumulator.stateSize(); component++) {
            state.add(new Term.Argument(accumulator.stateType(), firstArgument + component));
        }
        return state;
    }

    private List<IrValue> emit(List<Term> terms, List<IrValue> state, List<IrValue> operands) {
        List<IrValue> arguments = new ArrayList<>(state);
        arguments.addAll(operands);
        return new PrimitiveEmitter(memory.function(), memory.lanes()).emit(terms, arguments);
    }
}

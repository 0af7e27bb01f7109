package dev.quadrille.device.cpu.codegen;

import dev.quadrille.compiler.ir.Accumulator;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.Term;
import java.util.List;

/**
 * The arithmetic of {@code ARGMIN} and {@code ARGMAX}. A state is the best value so far and its position, both in the
 * accumulator's 64-bit state type. NaN takes precedence over every number, and ties go to the lower position.
 */
record PositionFormulas(Accumulator accumulator) {
    /** The position until an element is better than the identity. If none is, all are equal and the result is 0. */
    private static final long NO_POSITION = Long.MAX_VALUE;

    List<Long> getIdentityBits() {
        return List.of(accumulator.identityBits(), NO_POSITION);
    }

    /** The state after an element whose position is higher than all before it. */
    List<Term> step(List<Term> state, Term element, Term position) {
        Term value = element.convert(accumulator.stateType());
        return selectState(
                isBetter(value, state.getFirst()), List.of(value, position.reinterpret(value.type())), state);
    }

    List<Term> merge(List<Term> first, List<Term> second) {
        Term isEarlier = getPosition(second).lt(getPosition(first));
        Term breaksTie = isBetter(first.getFirst(), second.getFirst()).not().and(isEarlier);
        return selectState(isBetter(second.getFirst(), first.getFirst()).or(breaksTie), second, first);
    }

    Term finish(List<Term> state) {
        Term position = getPosition(state);
        return position.eq(position.constant(NO_POSITION)).select(position.constant(0), position);
    }

    private Term isBetter(Term value, Term best) {
        Term isNoBetter = accumulator.reduction() == Reduction.ARGMIN ? best.le(value) : value.le(best);
        return value.type().isFloating() ? isNoBetter.not().and(best.eq(best)) : isNoBetter.not();
    }

    private static List<Term> selectState(Term condition, List<Term> whenTrue, List<Term> whenFalse) {
        return List.of(
                condition.select(whenTrue.getFirst(), whenFalse.getFirst()),
                condition.select(whenTrue.getLast(), whenFalse.getLast()));
    }

    private static Term getPosition(List<Term> state) {
        return state.getLast().reinterpret(DType.I64);
    }
}

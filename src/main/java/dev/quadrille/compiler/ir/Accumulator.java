package dev.quadrille.compiler.ir;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.Term;
import java.util.List;

/**
 * The arithmetic of a reduction, shared by all back ends. The state is one to three values of {@code stateType}.
 *
 * @param compensated whether the state is a sum, its accumulated rounding error, and a scaled-down sum that replaces
 * them if a partial sum overflows
 */
public record Accumulator(Reduction reduction, DType type, DType stateType, boolean compensated) {
    public static final int MAX_STATE_SIZE = 3;

    /** Its reciprocal exceeds the number of elements in any group that fits in memory. */
    private static final double OVERFLOW_SCALE = 0x1p-40;

    /**
     * Returns the accumulator for elements of {@code type}. Floating-point sums keep about twice the precision of
     * {@code type}.
     *
     * @param widenFloats whether to accumulate {@code F32} in {@code F64}, for devices with fast double precision
     */
    public static Accumulator of(Reduction reduction, DType type, boolean widenFloats) {
        if (reduction == Reduction.DOT) {
            return of(Reduction.SUM, type, widenFloats);
        }
        if (reduction.returnsIndex()) {
            return new Accumulator(
                    reduction, type, type.isFloating() ? DType.F64 : type == DType.U64 ? type : DType.I64, false);
        }
        boolean widened = widenFloats && type == DType.F32 && reduction == Reduction.SUM;
        boolean compensated = reduction == Reduction.SUM && type.isFloating() && !widened;
        return new Accumulator(reduction, type, widened ? DType.F64 : type, compensated);
    }

    /** The number of values in a state. */
    public int stateSize() {
        return compensated || isFloatingProduct() ? MAX_STATE_SIZE : reduction.returnsIndex() ? 2 : 1;
    }

    /** The initial bits of each state value, which are the identity element of the reduction. */
    public long identityBits() {
        return switch (reduction) {
            case SUM, DOT -> 0;
            case PRODUCT -> stateType.bitsOf(1);
            case MIN, ARGMIN -> stateType.highestBits();
            case MAX, ARGMAX -> stateType.lowestBits();
        };
    }

    /** Returns {@code state} after accumulating {@code element}. */
    public List<Term> accumulate(List<Term> state, Term element) {
        Term value = element.convert(stateType);
        Term total = state.getFirst();
        if (compensated) {
            return addCompensated(state, value, value.mul(OVERFLOW_SCALE));
        }
        if (isFloatingProduct()) {
            return new ScaledProduct(stateType).accumulate(state, value);
        }
        return List.of(
                switch (reduction) {
                    case SUM, DOT -> total.add(value);
                    case PRODUCT -> total.mul(value);
                    case MIN -> total.min(value);
                    case MAX -> total.max(value);
                    case ARGMIN, ARGMAX ->
                        throw new IllegalStateException(reduction + " needs the position of the element");
                });
    }

    /** Combines the partial states {@code first} and {@code second}. */
    public List<Term> merge(List<Term> first, List<Term> second) {
        if (compensated) {
            List<Term> added = addCompensated(first, second.get(0), second.get(2));
            return List.of(added.get(0), added.get(1).add(second.get(1)), added.get(2));
        }
        return isFloatingProduct()
                ? new ScaledProduct(stateType).merge(first, second)
                : accumulate(first, second.getFirst());
    }

    /** Converts {@code state} to the result, which has {@link #type}. */
    public Term finish(List<Term> state) {
        Term total = state.getFirst();
        if (compensated) {
            // The error is NaN if one of its own terms has overflowed.
            Term corrected = state.get(1).isFinite().select(total.add(state.get(1)), total);
            return total.isFinite().select(corrected, state.get(2).mul(1 / OVERFLOW_SCALE));
        }
        return isFloatingProduct() ? new ScaledProduct(stateType).finish(state) : total.convert(type);
    }

    private static List<Term> addCompensated(List<Term> state, Term value, Term scaledValue) {
        // Knuth's two-sum gives the rounding error exactly, whichever operand is larger.
        Term total = state.getFirst();
        Term sum = total.add(value);
        Term roundedValue = sum.sub(total);
        Term error = total.sub(sum.sub(roundedValue)).add(value.sub(roundedValue));
        return List.of(sum, state.get(1).add(error), state.get(2).add(scaledValue));
    }

    private boolean isFloatingProduct() {
        return reduction == Reduction.PRODUCT && type.isFloating();
    }
}

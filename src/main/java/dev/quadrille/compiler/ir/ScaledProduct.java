package dev.quadrille.compiler.ir;

import static dev.quadrille.graph.FloatFormat.getExponentBias;
import static dev.quadrille.graph.FloatFormat.getFractionBits;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Term;
import java.util.List;

/**
 * The arithmetic of a floating product whose partial products cannot overflow or underflow. The state has three values of
 * the floating type: a significand in [1, 2) with the sign; an exponent, as an integer added to the bits of 1; and the
 * product of the factors that are zero, infinite or NaN. Each value is 1 in the identity.
 */
record ScaledProduct(DType type) {
    List<Term> accumulate(List<Term> state, Term factor) {
        Term one = factor.constant(1);
        Term isRegular = factor.isFinite().and(factor.ne(0));
        Term isSubnormal = factor.abs().lt(Math.scalb(1.0, 1 - getExponentBias(type)));
        Term normal = isSubnormal.select(factor.mul(Math.scalb(1.0, getFractionBits(type))), factor);
        Term regular = isRegular.select(normal, one);
        Term shift = isSubnormal.and(isRegular).select(getInteger(getFractionBits(type)), getInteger(0));
        return combine(state, getSignificand(regular), getExponent(regular).sub(shift), isRegular.select(one, factor));
    }

    List<Term> merge(List<Term> first, List<Term> second) {
        return combine(first, second.get(0), decodeExponent(second), second.get(2));
    }

    Term finish(List<Term> state) {
        // Beyond this range the result is zero or infinite. Only the second multiplication can round.
        long limit = 2L * getExponentBias(type) - 4;
        Term exponent = decodeExponent(state).max(getInteger(-limit)).min(getInteger(limit));
        Term half = exponent.shiftRight(1);
        Term scaled = state.get(0).mul(getPowerOfTwo(half)).mul(getPowerOfTwo(exponent.sub(half)));
        return state.get(2).eq(1).select(scaled, state.get(0).mul(state.get(2)));
    }

    private List<Term> combine(List<Term> state, Term significand, Term exponent, Term special) {
        Term product = state.get(0).mul(significand);
        return List.of(
                getSignificand(product),
                toBits(state.get(1)).add(exponent.add(getExponent(product))).reinterpret(type),
                state.get(2).mul(special));
    }

    private Term decodeExponent(List<Term> state) {
        return toBits(state.get(1)).sub(getInteger(type.bitsOf(1)));
    }

    private Term getSignificand(Term normal) {
        Term signAndFraction = toBits(normal).and(getInteger(~type.highestBits()));
        return signAndFraction.or(getInteger(type.bitsOf(1))).reinterpret(type);
    }

    private Term getExponent(Term normal) {
        return toBits(normal.abs()).shiftRight(getFractionBits(type)).sub(getInteger(getExponentBias(type)));
    }

    private Term getPowerOfTwo(Term exponent) {
        return exponent.add(getInteger(getExponentBias(type)))
                .shiftLeft(getFractionBits(type))
                .reinterpret(type);
    }

    private Term toBits(Term value) {
        return value.reinterpret(DType.signed(type.bytes()));
    }

    private Term getInteger(long value) {
        return Term.literal(DType.signed(type.bytes()), value);
    }
}

package dev.quadrille.device.cpu.math;

import dev.quadrille.graph.Term;

/** A double-word number {@code high + low}: a rounded value and its rounding error. */
record DoubleWord(Term high, Term low) {
    /** Fast2Sum. It is exact if {@code larger} is a multiple of the ulp of {@code smaller}, which includes 0. */
    static DoubleWord ofSum(Term larger, Term smaller) {
        Term high = larger.add(smaller);
        return new DoubleWord(high, larger.sub(high).add(smaller));
    }

    static DoubleWord ofProduct(Term a, Term b) {
        Term high = a.mul(b);
        return new DoubleWord(high, a.fma(b, high.neg()));
    }

    /** {@code a * b + addend}, where {@code |a * b| < |addend| / 2}. */
    static DoubleWord ofMultiplyAdd(Term a, Term b, Term addend) {
        Term high = a.fma(b, addend);
        return new DoubleWord(high, a.fma(b, addend.sub(high)));
    }
}

package dev.quadrille.formula;

import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/** A random number generator whose output equals that of one of NumPy's. It is not thread-safe. */
sealed interface NumPyGenerator permits MersenneTwister, Pcg64 {
    long MAX_UNSIGNED_INT = 0xFFFF_FFFFL;

    /** Returns 32 random bits, zero-extended. */
    long next32Bits();

    long next64Bits();

    /** Returns a number from 0 up to, but excluding, 1. */
    double nextUniform();

    double nextNormal();

    /** Returns a sample of the exponential distribution with mean 1. */
    double nextExponential();

    /** Returns an integer from 0 to the unsigned {@code max}, inclusive. */
    long nextBounded(long max);

    /** Returns {@code count} distinct integers below {@code length}. */
    long[] nextDistinct(int length, int count);

    /** As {@link #nextBounded}, by rejecting masked values above {@code max}. */
    default long nextMasked(long max) {
        if (max == 0) {
            return 0;
        }
        long mask = -1L >>> Long.numberOfLeadingZeros(max);
        long value;
        do {
            value = mask & (max >>> Integer.SIZE == 0 ? next32Bits() : next64Bits());
        } while (Long.compareUnsigned(value, max) > 0);
        return value;
    }

    default long[] nextPermutation(int length) {
        long[] values = LongStream.range(0, length).toArray();
        shuffleTail(values, 1, this::nextMasked);
        return values;
    }

    /** Runs the Fisher-Yates shuffle from the last of {@code values} down to index {@code first}. */
    static void shuffleTail(long[] values, int first, LongUnaryOperator boundedRandom) {
        for (int i = values.length - 1; i >= first; i--) {
            int j = (int) boundedRandom.applyAsLong(i);
            long swapped = values[i];
            values[i] = values[j];
            values[j] = swapped;
        }
    }
}

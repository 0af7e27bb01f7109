package dev.quadrille.device;

/** The prime factors of the length of a Fourier transform, which determine its cost. */
public final class FftLengths {
    private FftLengths() {}

    /** The smallest length from {@code minimum} on that has only the prime factors 2, 3 and 5. */
    public static long findFastLength(long minimum) {
        long best = Long.MAX_VALUE;
        for (long fives = 1; fives < 5 * minimum; fives *= 5) {
            for (long odd = fives; odd < 5 * minimum; odd *= 3) {
                long length = odd;
                while (length < minimum) {
                    length *= 2;
                }
                // Fewer factors of 2 would not fill the vectors.
                best = length % 64 == 0 || length == Long.highestOneBit(length) ? Math.min(best, length) : best;
            }
        }
        return best;
    }

    /** Whether no prime factor of the positive {@code length} exceeds {@code maxFactor}. */
    public static boolean isSmooth(long length, long maxFactor) {
        long remaining = length >> Long.numberOfTrailingZeros(length);
        for (long factor = 3; factor <= maxFactor && remaining > 1; factor += 2) {
            while (remaining % factor == 0) {
                remaining /= factor;
            }
        }
        return remaining == 1;
    }
}

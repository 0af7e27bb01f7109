package dev.quadrille.formula;

import java.util.Arrays;

/** MT19937 with the distributions of {@code np.random.RandomState}. */
final class MersenneTwister implements NumPyGenerator {
    private static final int STATE_LENGTH = 624;
    private static final int MIDDLE_OFFSET = 397;

    private final int[] state = new int[STATE_LENGTH];
    private int position;

    /** The second result of the polar method, or NaN. */
    private double spareNormal = Double.NaN;

    MersenneTwister(long seed) {
        if (seed > MAX_UNSIGNED_INT) {
            throw new FormulaException("seed=" + seed + " does not fit 32 bits; np.random.default_rng takes 63");
        }
        state[0] = (int) seed;
        for (int i = 1; i < STATE_LENGTH; i++) {
            state[i] = 1812433253 * (state[i - 1] ^ (state[i - 1] >>> 30)) + i;
        }
    }

    @Override
    public long next32Bits() {
        int next = (position + 1) % STATE_LENGTH;
        int joined = (state[position] & Integer.MIN_VALUE) | (state[next] & Integer.MAX_VALUE);
        int bits = state[(position + MIDDLE_OFFSET) % STATE_LENGTH] ^ (joined >>> 1) ^ (-(joined & 1) & 0x9908B0DF);
        state[position] = bits;
        position = next;
        bits ^= bits >>> 11;
        bits ^= (bits << 7) & 0x9D2C5680;
        bits ^= (bits << 15) & 0xEFC60000;
        return Integer.toUnsignedLong(bits ^ (bits >>> 18));
    }

    @Override
    public long next64Bits() {
        return next32Bits() << Integer.SIZE | next32Bits();
    }

    @Override
    public double nextUniform() {
        return ((next32Bits() >>> 5) << 26 | next32Bits() >>> 6) * 0x1p-53;
    }

    @Override
    public double nextNormal() {
        double spare = spareNormal;
        spareNormal = Double.NaN;
        while (Double.isNaN(spare)) {
            double x = 2 * nextUniform() - 1;
            double y = 2 * nextUniform() - 1;
            double squaredRadius = x * x + y * y;
            if (squaredRadius < 1 && squaredRadius != 0) {
                double factor = Math.sqrt(-2 * Math.log(squaredRadius) / squaredRadius);
                spareNormal = factor * x;
                return factor * y;
            }
        }
        return spare;
    }

    @Override
    public double nextExponential() {
        return -Math.log(1 - nextUniform());
    }

    @Override
    public long nextBounded(long max) {
        return nextMasked(max);
    }

    @Override
    public long[] nextDistinct(int length, int count) {
        return Arrays.copyOf(nextPermutation(length), count);
    }

    @Override
    public String toString() {
        return "RandomState(MT19937)";
    }
}

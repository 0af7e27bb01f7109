package dev.quadrille.formula;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.LongStream;

/** PCG64 with the seeding and distributions of {@code np.random.default_rng}. */
final class Pcg64 implements NumPyGenerator {
    private static final long MULTIPLIER_HIGH = 0x2360ED051FC65DA4L;
    private static final long MULTIPLIER_LOW = 0x4385DF649FCCF645L;
    private static final int POOL_LENGTH = 4;
    private static final long NO_SPARE_BITS = -1;

    // NumPy samples without replacement by Floyd's algorithm, unless the population and the fraction exceed these.
    private static final int MAX_FLOYD_POPULATION = 10_000;
    private static final int FLOYD_FRACTION_DIVISOR = 50;

    // Marsaglia and Tsang's ziggurat for the normal density: layers of equal area, of which layer 0 has the tail.
    private static final int LAYER_COUNT = 256;
    private static final double TAIL_START = 3.654152885361009;
    private static final double LAYER_AREA = 0.004928673233974655;
    private static final double[] LAYER_WIDTHS = computeLayerWidths();

    // The same for the exponential density.
    private static final double EXPONENTIAL_TAIL_START = 7.69711747013105;
    private static final double EXPONENTIAL_LAYER_AREA =
            (EXPONENTIAL_TAIL_START + 1) * Math.exp(-EXPONENTIAL_TAIL_START);
    private static final double[] EXPONENTIAL_WIDTHS = computeExponentialWidths();

    private final long incrementHigh;
    private final long incrementLow;
    private long stateHigh;
    private long stateLow;
    private long spareBits = NO_SPARE_BITS;

    Pcg64(long seed) {
        long[] words = expandSeed(seed);
        incrementHigh = words[2] << 1 | words[3] >>> (Long.SIZE - 1);
        incrementLow = words[3] << 1 | 1;
        advanceState();
        addToState(words[0], words[1]);
        advanceState();
    }

    /** Returns the four words that NumPy's {@code SeedSequence} derives from {@code seed}. */
    private static long[] expandSeed(long seed) {
        int[] pool = {(int) seed, (int) (seed >>> Integer.SIZE), 0, 0};
        IntUnaryOperator inputHash = createHash(0x43B0D7E5, 0x931E8875);
        Arrays.setAll(pool, i -> inputHash.applyAsInt(pool[i]));
        for (int source = 0; source < POOL_LENGTH; source++) {
            for (int target = 0; target < POOL_LENGTH; target++) {
                if (source != target) {
                    int mixed = 0xCA01F9DD * pool[target] - 0x4973F715 * inputHash.applyAsInt(pool[source]);
                    pool[target] = mixed ^ (mixed >>> 16);
                }
            }
        }
        IntUnaryOperator outputHash = createHash(0x8B51F9DD, 0x58F38DED);
        long[] words = new long[POOL_LENGTH];
        for (int i = 0; i < 2 * POOL_LENGTH; i++) {
            words[i / 2] |=
                    Integer.toUnsignedLong(outputHash.applyAsInt(pool[i % POOL_LENGTH])) << (i % 2 * Integer.SIZE);
        }
        return words;
    }

    /** Returns a hash function whose key is multiplied by {@code multiplier} at each call. */
    private static IntUnaryOperator createHash(int initialKey, int multiplier) {
        int[] key = {initialKey};
        return value -> {
            int hash = value ^ key[0];
            key[0] *= multiplier;
            hash *= key[0];
            return hash ^ (hash >>> 16);
        };
    }

    private void advanceState() {
        stateHigh = Math.unsignedMultiplyHigh(stateLow, MULTIPLIER_LOW)
                + stateHigh * MULTIPLIER_LOW
                + stateLow * MULTIPLIER_HIGH;
        stateLow *= MULTIPLIER_LOW;
        addToState(incrementHigh, incrementLow);
    }

    private void addToState(long high, long low) {
        stateLow += low;
        stateHigh += high + (Long.compareUnsigned(stateLow, low) < 0 ? 1 : 0);
    }

    @Override
    public long next64Bits() {
        advanceState();
        return Long.rotateRight(stateHigh ^ stateLow, (int) (stateHigh >>> 58));
    }

    @Override
    public long next32Bits() {
        long bits = spareBits == NO_SPARE_BITS ? next64Bits() : spareBits;
        spareBits = spareBits == NO_SPARE_BITS ? bits >>> Integer.SIZE : NO_SPARE_BITS;
        return bits & MAX_UNSIGNED_INT;
    }

    @Override
    public double nextUniform() {
        return (next64Bits() >>> 11) * 0x1p-53;
    }

    private static double computeDensity(double x) {
        return Math.exp(-0.5 * x * x);
    }

    private static double[] computeLayerWidths() {
        double[] widths = new double[LAYER_COUNT];
        widths[0] = LAYER_AREA / computeDensity(TAIL_START);
        widths[LAYER_COUNT - 1] = TAIL_START;
        for (int layer = LAYER_COUNT - 2; layer > 0; layer--) {
            double below = widths[layer + 1];
            widths[layer] = Math.sqrt(-2 * Math.log(LAYER_AREA / below + computeDensity(below)));
        }
        return widths;
    }

    @Override
    public double nextNormal() {
        while (true) {
            long bits = next64Bits();
            int layer = (int) bits & (LAYER_COUNT - 1);
            long fraction = (bits >>> 9) & ((1L << 52) - 1);
            double magnitude = fraction * 0x1p-52 * LAYER_WIDTHS[layer];
            double value = (bits & LAYER_COUNT) == 0 ? magnitude : -magnitude;
            double innerWidth = layer == 0 ? TAIL_START : layer == 1 ? 0 : LAYER_WIDTHS[layer - 1];
            if (magnitude < innerWidth) {
                return value;
            }
            if (layer == 0) {
                return (fraction & LAYER_COUNT) == 0 ? sampleTail() : -sampleTail();
            }
            double bottom = computeDensity(LAYER_WIDTHS[layer]);
            if ((computeDensity(innerWidth) - bottom) * nextUniform() + bottom < computeDensity(magnitude)) {
                return value;
            }
        }
    }

    private static double[] computeExponentialWidths() {
        double[] widths = new double[LAYER_COUNT];
        widths[0] = EXPONENTIAL_TAIL_START + 1;
        widths[LAYER_COUNT - 1] = EXPONENTIAL_TAIL_START;
        for (int layer = LAYER_COUNT - 2; layer > 0; layer--) {
            widths[layer] = -Math.log(EXPONENTIAL_LAYER_AREA / widths[layer + 1] + Math.exp(-widths[layer + 1]));
        }
        return widths;
    }

    @Override
    public double nextExponential() {
        while (true) {
            long bits = next64Bits() >>> 3;
            int layer = (int) bits & (LAYER_COUNT - 1);
            double value = (bits >>> 8) * 0x1p-53 * EXPONENTIAL_WIDTHS[layer];
            double innerWidth = layer == 0 ? EXPONENTIAL_TAIL_START : layer == 1 ? 0 : EXPONENTIAL_WIDTHS[layer - 1];
            if (value < innerWidth) {
                return value;
            }
            if (layer == 0) {
                return EXPONENTIAL_TAIL_START - Math.log1p(-nextUniform());
            }
            double bottom = Math.exp(-EXPONENTIAL_WIDTHS[layer]);
            if ((Math.exp(-innerWidth) - bottom) * nextUniform() + bottom < Math.exp(-value)) {
                return value;
            }
        }
    }

    private double sampleTail() {
        while (true) {
            double excess = -Math.log1p(-nextUniform()) / TAIL_START;
            if (-2 * Math.log1p(-nextUniform()) > excess * excess) {
                return TAIL_START + excess;
            }
        }
    }

    /** Uses Lemire's multiplication method. */
    @Override
    public long nextBounded(long max) {
        if (max == 0 || max == -1) {
            return max == 0 ? 0 : next64Bits();
        }
        long count = max + 1;
        boolean isNarrow = max >>> Integer.SIZE == 0;
        long threshold =
                isNarrow ? (MAX_UNSIGNED_INT - max) % count << Integer.SIZE : Long.remainderUnsigned(~max, count);
        while (true) {
            long bits = isNarrow ? next32Bits() << Integer.SIZE : next64Bits();
            if (Long.compareUnsigned(bits * count, threshold) >= 0) {
                return Math.unsignedMultiplyHigh(bits, count);
            }
        }
    }

    @Override
    public long[] nextDistinct(int length, int count) {
        if (length > MAX_FLOYD_POPULATION && count > length / FLOYD_FRACTION_DIVISOR) {
            long[] all = LongStream.range(0, length).toArray();
            NumPyGenerator.shuffleTail(all, Math.max(length - count, 1), this::nextBounded);
            return Arrays.copyOfRange(all, length - count, length);
        }
        Set<Long> chosen = new LinkedHashSet<>();
        for (long max = (long) length - count; max < length; max++) {
            if (!chosen.add(nextBounded(max))) {
                chosen.add(max);
            }
        }
        long[] values = chosen.stream().mapToLong(Long::longValue).toArray();
        NumPyGenerator.shuffleTail(values, 1, this::nextBounded);
        return values;
    }

    @Override
    public String toString() {
        return "Generator(PCG64)";
    }
}

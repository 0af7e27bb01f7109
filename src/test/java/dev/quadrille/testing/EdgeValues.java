package dev.quadrille.testing;

import dev.quadrille.graph.DType;
import java.util.Arrays;

/** Values at which a back end's primitives round, wrap or overflow. */
public final class EdgeValues {
    private static final double[] FLOATS = {
        0,
        -0.0,
        1,
        -1,
        0.5,
        -0.5,
        -0.7,
        2.5,
        -3.5,
        1.0 / 3,
        0.1,
        1e-40,
        -1e-310,
        6e-8,
        65_519.9,
        65_520,
        8_388_607.5,
        16_777_217,
        3e9,
        0x1p52 - 0.5,
        -1e19,
        3e38,
        1e300,
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY,
        Double.NaN
    };
    private static final long[] INTEGERS = {
        0,
        1,
        -1,
        2,
        3,
        -7,
        100,
        -100,
        127,
        128,
        255,
        12_345,
        32_767,
        32_768,
        65_535,
        16_777_217,
        Integer.MAX_VALUE,
        Integer.MIN_VALUE,
        0xffffffffL,
        9_007_199_254_740_993L,
        Long.MAX_VALUE,
        Long.MIN_VALUE
    };

    public static final int COUNT = FLOATS.length;

    private EdgeValues() {}

    /** The bits of {@link #COUNT} elements of {@code type}. */
    public static long[] of(DType type) {
        return type.isFloating()
                ? Arrays.stream(FLOATS).mapToLong(type::bitsOf).toArray()
                : Arrays.stream(Arrays.copyOf(INTEGERS, COUNT))
                        .map(type::bitsOf)
                        .toArray();
    }
}

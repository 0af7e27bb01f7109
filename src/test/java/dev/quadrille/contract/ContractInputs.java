package dev.quadrille.contract;

import dev.quadrille.graph.DType;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;

/** Seeded test inputs. */
final class ContractInputs {
    private static final double[] SPECIAL = {
        0,
        -0.0,
        1,
        -1,
        2,
        0.5,
        -0.5,
        1.5,
        2.5,
        -2.5,
        0.1,
        1.0 / 3,
        3,
        -7,
        100.75,
        127.9,
        -128.9,
        255.5,
        65504,
        65520,
        0x1p31,
        -0x1p31,
        0x1p32,
        0x1p63,
        0x1p64,
        1e-7,
        1e-40,
        1e30,
        Double.NaN,
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY
    };

    private ContractInputs() {}

    /** Small multiples of 0.25, with many ties, whose sums are exact in any order. */
    static ReferenceMatrix createExact(DType type, long rows, long cols) {
        Random random = new Random(rows * 31 + cols);
        return ReferenceMatrix.of(type, rows, cols, (i, j) -> {
            int integerValue = random.nextInt(-9, 10);
            if (type.isFloating()) {
                return type.bitsOf(integerValue / 4.0);
            }
            return type.bitsOf(
                    type == DType.BOOL ? integerValue & 1 : type.isSigned() ? integerValue : Math.abs(integerValue));
        });
    }

    /** As {@link #createExact}, with some NaNs, but no row or column of only NaNs. */
    static ReferenceMatrix createWithNaNs(DType type, long rows, long cols) {
        ReferenceMatrix elements = createExact(type, rows, cols);
        return ReferenceMatrix.of(
                type,
                rows,
                cols,
                (i, j) -> i > 0 && j > 0 && (i + 2 * j) % 7 == 0 ? type.bitsOf(Double.NaN) : elements.getBits(i, j));
    }

    /** The values at which the arithmetic and casts of {@code type} round, wrap or overflow. */
    static long[] getEdgeValues(DType type) {
        if (type.isFloating()) {
            return Arrays.stream(SPECIAL).mapToLong(type::bitsOf).distinct().toArray();
        }
        long lowest = type.lowestBits();
        long highest = type.highestBits();
        return LongStream.of(
                        0,
                        1,
                        2,
                        3,
                        7,
                        100,
                        -1,
                        -2,
                        -7,
                        lowest,
                        lowest + 1,
                        highest,
                        highest - 1,
                        highest >>> 1,
                        (highest >>> 1) + 1,
                        (1L << 53) + 1,
                        (1L << 24) + 1)
                .map(type::bitsOf)
                .distinct()
                .toArray();
    }
}

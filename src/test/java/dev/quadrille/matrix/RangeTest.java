package dev.quadrille.matrix;

import static dev.quadrille.functions.MatrixFunctions.ALL;
import static dev.quadrille.functions.MatrixFunctions.matrix;
import static dev.quadrille.functions.MatrixFunctions.range;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.ErrorCode;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RangeTest {
    @Test
    void smallRangesMatchLoopAndReverseExactly() {
        for (long start = -10; start <= 10; start++) {
            for (long stop = -10; stop <= 10; stop++) {
                for (long step = -5; step <= 5; step++) {
                    assertMatchesLoop(start, stop, step);
                }
            }
        }
    }

    @Test
    void rangesAtTheLimitsOfLongReverseExactly() {
        long[] ends = {
            Long.MIN_VALUE,
            Long.MIN_VALUE + 1,
            Long.MIN_VALUE + 5,
            -1,
            0,
            1,
            Long.MAX_VALUE - 5,
            Long.MAX_VALUE - 1,
            Long.MAX_VALUE
        };
        long[] steps = {1, -1, 3, -3, 1L << 61, -(1L << 61), Long.MAX_VALUE, Long.MIN_VALUE, Long.MIN_VALUE + 1};
        for (long start : ends) {
            for (long stop : ends) {
                for (long step : steps) {
                    if (Math.abs(((double) stop - start) / step) < 2000) {
                        assertMatchesLoop(start, stop, step);
                    }
                }
            }
        }
    }

    @Test
    void rangeWithOverflowingSizeReverses() {
        Range nearlyAll = range(Long.MIN_VALUE, Long.MAX_VALUE);
        assertThat(nearlyAll.reversed().iterator().nextLong()).isEqualTo(Long.MAX_VALUE - 1);
        assertFails(ErrorCode.BAD_INTERVAL, nearlyAll::size, "more elements");
    }

    @Test
    void rangeSelectsLiteralIndices() {
        Matrix m = matrix("0 1 2 3 4; 5 6 7 8 9");
        assertElements(m.slice(ALL.reversed(), range(0, 5, 2).reversed()), "9 7 5; 4 2 0");
        assertElements(m.slice(range(1), range(4, -1, -1)), "4 3 2 1 0");
        assertThat(m.slice(range(2, 2), ALL).rows()).isZero();
        assertFails(ErrorCode.BAD_INTERVAL, () -> m.slice(ALL, range(1, -1)), "range(1, -1)", "slice(\"1:-1");
        assertFails(ErrorCode.BAD_INTERVAL, () -> m.slice(range(3), ALL), "rows", "2 x 5");
        assertFails(ErrorCode.BAD_INTERVAL, ALL::size, "ALL");
    }

    private static void assertMatchesLoop(long start, long stop, long step) {
        List<Long> elements = new ArrayList<>();
        BigInteger next = BigInteger.valueOf(start);
        while (step != 0 && BigInteger.valueOf(stop).compareTo(next) == Long.signum(step)) {
            elements.add(next.longValueExact());
            next = next.add(BigInteger.valueOf(step));
        }
        Range range = range(start, stop, step);
        assertThat(toList(range)).as("%s", range).isEqualTo(elements);
        assertThat(toList(range.reversed())).as("%s reversed", range).isEqualTo(elements.reversed());
        assertThat(range.size()).isEqualTo(elements.size());
        assertThat(range.reversed().reversed().equals(range)).isTrue();
    }

    private static List<Long> toList(Range range) {
        List<Long> elements = new ArrayList<>();
        range.forEach(elements::add);
        return elements;
    }
}

package dev.quadrille.matrix;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.indexing.AxisSlice;
import dev.quadrille.matrix.indexing.IndexChecks;
import dev.quadrille.matrix.indexing.IndexNodes;
import java.util.NoSuchElementException;
import java.util.PrimitiveIterator;
import org.jspecify.annotations.Nullable;

/** Evenly spaced {@code long}s, for iteration or selection. The end is excluded. */
public final class Range implements Iterable<Long> {
    /** As a selector, the whole axis. */
    public static final Range ALL = new Range(0, 0, 1, 0, true);

    private final long start;
    private final long stop;
    private final long step;

    /** Unsigned. With wrapping arithmetic it determines every element exactly, even if {@code stop} has saturated. */
    private final long count;

    private final boolean wholeAxis;

    private Range(long start, long stop, long step, long count, boolean wholeAxis) {
        this.start = start;
        this.stop = stop;
        this.step = step;
        this.count = count;
        this.wholeAxis = wholeAxis;
    }

    /** From {@code start} (inclusive) to {@code stop} (exclusive); empty if {@code step} is 0 or has the wrong sign. */
    public static Range of(long start, long stop, long step) {
        long count = 0;
        if (step > 0 && start < stop) {
            count = step == 1 ? stop - start : Long.divideUnsigned(stop - start - 1, step) + 1;
        } else if (step < 0 && start > stop) {
            count = Long.divideUnsigned(start - stop - 1, -step) + 1;
        }
        return new Range(start, stop, step, count, false);
    }

    /**
     * The number of elements.
     * {@snippet :
     * range(0, 10, 3).size()
     * }
     */
    public long size() {
        requireBounded();
        if (count < 0) {
            throw new QuadrilleException(
                    ErrorCode.BAD_INTERVAL, "range", this + " has more elements than Long.MAX_VALUE");
        }
        return count;
    }

    /**
     * Whether there are no elements.
     * {@snippet :
     * range(3, 3).isEmpty()
     * }
     */
    public boolean isEmpty() {
        return count == 0 && !wholeAxis;
    }

    /**
     * The same elements in reverse order.
     * {@snippet :
     * range(5).reversed()
     * }
     */
    public Range reversed() {
        if (count == 0) {
            return wholeAxis ? new Range(0, 0, -step, 0, true) : this;
        }
        long last = getLast();
        boolean isAscending = count == 1 ? step > 0 : last > start;
        long newStop = isAscending ? Math.max(start, Long.MIN_VALUE + 1) - 1 : Math.min(start, Long.MAX_VALUE - 1) + 1;
        return new Range(last, newStop, -step, count, false);
    }

    @Override
    public PrimitiveIterator.OfLong iterator() {
        requireBounded();
        return new PrimitiveIterator.OfLong() {
            private long nextIndex;

            @Override
            public boolean hasNext() {
                return nextIndex != count;
            }

            @Override
            public long nextLong() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return start + step * nextIndex++;
            }
        };
    }

    /** Whether {@code other} is a range with the same elements in the same order. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Range range
                && wholeAxis == range.wholeAxis
                && toSlice().equals(range.toSlice());
    }

    @Override
    public int hashCode() {
        return toSlice().hashCode();
    }

    @Override
    public String toString() {
        if (wholeAxis) {
            return step > 0 ? "ALL" : "ALL.reversed()";
        }
        return "range(" + start + ", " + stop + (step == 1 ? "" : ", " + step) + ")";
    }

    /** The indices that this range selects along {@code axis} of {@code input}. */
    public AxisSlice resolve(String operation, Node input, Axis axis) {
        long size = IndexNodes.getAxisSize(input, axis);
        if (wholeAxis) {
            return step > 0 ? AxisSlice.full(size) : AxisSlice.reversed(size);
        }
        boolean inBounds = count == 0
                ? Math.min(start, stop) >= (step < 0 ? -1 : 0) && Math.max(start, stop) <= size
                : Math.min(start, getLast()) >= 0 && Math.max(start, getLast()) < size;
        if (!inBounds) {
            throw new QuadrilleException(
                    ErrorCode.BAD_INTERVAL,
                    operation,
                    this + " is out of bounds for the " + IndexChecks.getAxisName(axis) + "s of a "
                            + input.formatShape()
                            + " matrix; a Range lists literal indices, so to count from the end or stop at the edge"
                            + " use the text form, as in " + operation + "(\"1:-1, :\")");
        }
        return new AxisSlice(start, step, count);
    }

    private long getLast() {
        return start + step * (count - 1);
    }

    private AxisSlice toSlice() {
        return wholeAxis ? new AxisSlice(0, step, 2) : new AxisSlice(start, step, count);
    }

    private void requireBounded() {
        if (wholeAxis) {
            throw new QuadrilleException(
                    ErrorCode.BAD_INTERVAL,
                    "range",
                    "ALL has no elements until it selects from a matrix; use range(m.rows())");
        }
    }
}

package dev.quadrille.formula;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Range;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The value of {@code start:stop:step}. An omitted start or stop is null. */
final class SliceValue {
    static final SliceValue ALL = new SliceValue(null, null, 1);

    private record ResolvedRange(long length, Range range) {}

    private final @Nullable Long start;
    private final @Nullable Long stop;
    private final long step;

    /** The last result of {@link #toRange}. It is immutable, so threads may race on the field. */
    private @Nullable ResolvedRange resolved;

    SliceValue(@Nullable Long start, @Nullable Long stop, long step) {
        this.start = start;
        this.stop = stop;
        this.step = step;
    }

    static SliceValue of(List<Object> bounds) {
        Long step = bounds.size() > 2 ? convertBound(bounds.getLast()) : null;
        if (step != null && step == 0) {
            throw new FormulaException(ErrorCode.BAD_INTERVAL, "the step of a slice cannot be 0");
        }
        return new SliceValue(convertBound(bounds.get(0)), convertBound(bounds.get(1)), step == null ? 1 : step);
    }

    private static @Nullable Long convertBound(Object bound) {
        if (bound == PythonConstant.NONE) {
            return null;
        }
        if (FormulaValues.readScalar(bound) instanceof Long index) {
            return index;
        }
        throw SubscriptEvaluator.createIndexError("the bounds of a slice are integers, not "
                + FormulaValues.describeValue(bound) + "; divide with //, or convert with int(x)");
    }

    /** Returns the start, stop and step, with {@code None} for an omitted bound. */
    List<Object> listBounds() {
        return List.of(start == null ? PythonConstant.NONE : start, stop == null ? PythonConstant.NONE : stop, step);
    }

    boolean isAll() {
        return start == null && stop == null && step == 1;
    }

    /** Returns the indices that this slice selects from a sequence of {@code length}. */
    Range toRange(long length) {
        ResolvedRange cached = resolved;
        if (cached == null || cached.length() != length) {
            cached = new ResolvedRange(length, computeRange(length));
            resolved = cached;
        }
        return cached.range();
    }

    private Range computeRange(long length) {
        long lowest = step > 0 ? 0 : -1;
        long highest = lowest + length;
        return Range.of(
                start == null
                        ? (step > 0 ? lowest : highest)
                        : Math.clamp(start < 0 ? start + length : start, lowest, highest),
                stop == null
                        ? (step > 0 ? highest : lowest)
                        : Math.clamp(stop < 0 ? stop + length : stop, lowest, highest),
                step);
    }

    /** Returns the syntax of {@link Matrix#slice(String)}. */
    @Override
    public String toString() {
        return (start == null ? "" : start) + ":" + (stop == null ? "" : stop) + (step == 1 ? "" : ":" + step);
    }
}

package dev.quadrille.graph;

import org.jspecify.annotations.Nullable;

/** Maps an index along one axis to an offset: {@code stride * i}, or {@code stride * boundary.mapIndex(i)}. */
public record AxisIndexMap(long stride, @Nullable BoundaryMap boundary) {
    public static final AxisIndexMap ZERO_STRIDE = new AxisIndexMap(0, null);
    public static final AxisIndexMap UNIT_STRIDE = new AxisIndexMap(1, null);

    public static AxisIndexMap ofStride(long stride) {
        return stride == 1 ? UNIT_STRIDE : new AxisIndexMap(stride, null);
    }

    public long mapIndex(long index) {
        return stride * (boundary == null ? index : boundary.mapIndex(index));
    }

    public boolean hasZeroStride() {
        return stride == 0;
    }

    /** Whether this map has no boundary map and its stride is {@code expected}. */
    public boolean hasStride(long expected) {
        return boundary == null && stride == expected;
    }

    public AxisIndexMap scaleStride(long factor) {
        return factor == 0 || hasZeroStride() ? ZERO_STRIDE : new AxisIndexMap(stride * factor, boundary);
    }
}

package dev.quadrille.matrix.indexing;

/** Evenly spaced, in-bounds indices along one axis. */
public record AxisSlice(long start, long step, long count) {
    // An unused step is normalized, because it may be large enough to overflow an address.
    public AxisSlice {
        start = count == 0 ? 0 : start;
        step = count == 0 || count == 1 ? 1 : step;
    }

    public static AxisSlice full(long size) {
        return new AxisSlice(0, 1, size);
    }

    public static AxisSlice reversed(long size) {
        return new AxisSlice(size - 1, -1, size);
    }

    public static AxisSlice single(long index) {
        return new AxisSlice(index, 1, 1);
    }

    public long mapIndex(long index) {
        return start + step * index;
    }
}

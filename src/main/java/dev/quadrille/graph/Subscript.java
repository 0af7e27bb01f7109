package dev.quadrille.graph;

/**
 * One source coordinate of a view: {@code offset + indexMap.mapIndex(i)}, where i is the output index along
 * {@code axis}.
 */
public record Subscript(Axis axis, long offset, AxisIndexMap indexMap) {
    /** The output's row index. */
    public static final Subscript ROW = new Subscript(Axis.AXIS_0, 0, AxisIndexMap.UNIT_STRIDE);

    /** The output's column index. */
    public static final Subscript COLUMN = new Subscript(Axis.AXIS_1, 0, AxisIndexMap.UNIT_STRIDE);

    public static Subscript fixed(long index) {
        return new Subscript(Axis.AXIS_0, index, AxisIndexMap.ZERO_STRIDE);
    }

    public static Subscript strided(Axis axis, long start, long step) {
        if (start == 0 && step == 1) {
            return axis == Axis.AXIS_0 ? ROW : COLUMN;
        }
        return step == 0 ? fixed(start) : new Subscript(axis, start, AxisIndexMap.ofStride(step));
    }

    public static Subscript bounded(Axis axis, BoundaryMap boundary) {
        return new Subscript(axis, 0, new AxisIndexMap(1, boundary));
    }

    public long mapIndex(long outputIndex) {
        return offset + indexMap.mapIndex(outputIndex);
    }

    public long mapIndex(long row, long column) {
        return mapIndex(axis == Axis.AXIS_0 ? row : column);
    }

    /** The simplest equivalent subscript for an output of {@code rows} x {@code cols}. */
    public Subscript simplified(long rows, long cols) {
        long count = axis == Axis.AXIS_0 ? rows : cols;
        BoundaryMap boundary = indexMap.boundary();
        if (count == 1 || indexMap.hasZeroStride()) {
            return fixed(mapIndex(0));
        }
        if (boundary != null && boundary.isInRangeFor(count)) {
            return strided(axis, offset + indexMap.stride() * boundary.start(), indexMap.stride() * boundary.step());
        }
        return this;
    }
}

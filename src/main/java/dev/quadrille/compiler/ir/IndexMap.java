package dev.quadrille.compiler.ir;

import dev.quadrille.graph.AxisIndexMap;
import dev.quadrille.graph.BoundaryMap;
import dev.quadrille.graph.StridedRegion;

/**
 * Maps iteration (row, column) of a loop nest to an element index in a buffer. An axis of size 1 has
 * {@link AxisIndexMap#ZERO_STRIDE}. Strides may be negative.
 */
public sealed interface IndexMap {
    /** The index {@code offset + rowStride * row + columnStride * column}. */
    record Affine(long offset, long rowStride, long columnStride) implements IndexMap {
        @Override
        public AxisIndexMap rowMap() {
            return AxisIndexMap.ofStride(rowStride);
        }

        @Override
        public AxisIndexMap columnMap() {
            return AxisIndexMap.ofStride(columnStride);
        }
    }

    /** A map with a {@link BoundaryMap} on at least one axis, as for a roll, a stencil or padding. */
    record Piecewise(long offset, AxisIndexMap rowMap, AxisIndexMap columnMap) implements IndexMap {}

    long offset();

    /** The term of the index that depends on the row. */
    AxisIndexMap rowMap();

    /** The term of the index that depends on the column. */
    AxisIndexMap columnMap();

    /** The map to {@code offset + rowMap(row) + columnMap(column)}, which is {@link Affine} if both terms are linear. */
    static IndexMap of(long offset, AxisIndexMap rowMap, AxisIndexMap columnMap) {
        return rowMap.hasStride(rowMap.stride()) && columnMap.hasStride(columnMap.stride())
                ? new Affine(offset, rowMap.stride(), columnMap.stride())
                : new Piecewise(offset, rowMap, columnMap);
    }

    /** The row-major map with offset 0 for a {@code rows x cols} loop nest. */
    static IndexMap dense(long rows, long cols) {
        return IndexMap.of(0, AxisIndexMap.ofStride(cols), AxisIndexMap.UNIT_STRIDE)
                .normalize(rows, cols);
    }

    /** The map that addresses {@code region} from a {@code rows x cols} loop nest. */
    static IndexMap of(StridedRegion region, long rows, long cols) {
        return IndexMap.of(
                        region.offset(),
                        AxisIndexMap.ofStride(region.rowStride()),
                        AxisIndexMap.ofStride(region.columnStride()))
                .normalize(rows, cols);
    }

    default long indexAt(long row, long column) {
        return offset() + rowMap().mapIndex(row) + columnMap().mapIndex(column);
    }

    /** Whether a {@code rows x cols} loop nest accesses consecutive elements, starting at {@link #offset}. */
    default boolean isContiguous(long rows, long cols) {
        return (rows == 1 || rowMap().hasStride(cols))
                && (cols == 1 || columnMap().hasStride(1));
    }

    /** Whether every iteration accesses the same element. */
    default boolean isUniform() {
        return rowMap().hasZeroStride() && columnMap().hasZeroStride();
    }

    default boolean hasBoundaryMaps() {
        return this instanceof Piecewise;
    }

    /** Returns 1 if the row stride is the smaller, -1 if the column stride is, and 0 if they are equal or one is 0. */
    default int scoreColumnMajor() {
        return rowMap().hasZeroStride() || columnMap().hasZeroStride()
                ? 0
                : Long.compare(Math.abs(columnMap().stride()), Math.abs(rowMap().stride()));
    }

    default IndexMap transposed() {
        return IndexMap.of(offset(), columnMap(), rowMap());
    }

    /** Returns the equivalent map with stride 0 on each axis whose size, {@code rows} or {@code cols}, is 1. */
    default IndexMap normalize(long rows, long cols) {
        return IndexMap.of(
                offset()
                        + (rows == 1 ? rowMap().mapIndex(0) : 0)
                        + (cols == 1 ? columnMap().mapIndex(0) : 0),
                rows == 1 ? AxisIndexMap.ZERO_STRIDE : rowMap(),
                cols == 1 ? AxisIndexMap.ZERO_STRIDE : columnMap());
    }

    /** Whether row r of a {@code rows x cols} loop nest accesses only row r of a buffer with {@code width} columns. */
    default boolean isRowLocal(long rows, long cols, long width) {
        BoundaryMap boundaryMap = columnMap().boundary();
        long columnSpan = columnMap().stride() * (boundaryMap == null ? cols - 1 : boundaryMap.size() - 1);
        return (rows == 1 || rowMap().hasStride(width))
                && offset() + Math.min(0, columnSpan) >= 0
                && offset() + Math.max(0, columnSpan) < width;
    }
}

package dev.quadrille.compiler.fusion;

import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.graph.Axis;
import dev.quadrille.graph.AxisIndexMap;
import dev.quadrille.graph.Subscript;
import org.jspecify.annotations.Nullable;

/**
 * The element of a node that each iteration of a loop nest reads. {@link Mapped} and {@link Flat} become index maps;
 * the other kinds need index arithmetic in the loop body.
 */
public sealed interface IndexExpression {
    /** The row and the column are each a function of one loop axis. */
    record Mapped(Subscript row, Subscript column) implements IndexExpression {
        /**
         * Returns the index map into a node with {@code cols} columns, or null if both subscripts use one loop axis and
         * either has a boundary map.
         */
        @Nullable
        public IndexMap toIndexMap(long cols) {
            AxisIndexMap rowMap =
                    addAxisMaps(getAxisMap(row, Axis.AXIS_0).scaleStride(cols), getAxisMap(column, Axis.AXIS_0));
            AxisIndexMap columnMap =
                    addAxisMaps(getAxisMap(row, Axis.AXIS_1).scaleStride(cols), getAxisMap(column, Axis.AXIS_1));
            return rowMap == null || columnMap == null
                    ? null
                    : IndexMap.of(row.offset() * cols + column.offset(), rowMap, columnMap);
        }

        private static AxisIndexMap getAxisMap(Subscript subscript, Axis axis) {
            return subscript.axis() == axis ? subscript.indexMap() : AxisIndexMap.ZERO_STRIDE;
        }

        private static @Nullable AxisIndexMap addAxisMaps(AxisIndexMap first, AxisIndexMap second) {
            if (first.hasZeroStride() || second.hasZeroStride()) {
                return first.hasZeroStride() ? second : first;
            }
            return first.boundary() == null && second.boundary() == null
                    ? AxisIndexMap.ofStride(first.stride() + second.stride())
                    : null;
        }
    }

    /** The row-major index of the element in the node. */
    record Flat(IndexMap indexMap) implements IndexExpression {}

    /** The subscripts of a view with {@code viewCols} columns, applied to {@code elementIndex} of that view. */
    record Viewed(IndexExpression elementIndex, long viewCols, Subscript row, Subscript column)
            implements IndexExpression {}

    /** The row-major index of {@code elementIndex} in a reshape with {@code reshapeCols} columns. */
    record Reshaped(IndexExpression elementIndex, long reshapeCols) implements IndexExpression {}

    /** The row and column that the index operands of the node {@code gather} hold at {@code elementIndex}. */
    record Gathered(IndexExpression elementIndex, int gather) implements IndexExpression {}

    /** Whether the loop body has to compute the index. */
    default boolean needsIndexArithmetic() {
        return !(this instanceof Mapped || this instanceof Flat);
    }
}

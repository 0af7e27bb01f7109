package dev.quadrille.matrix.tensor;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The consecutive rows that cover a sliced tensor, including the rows between its slices. An interior block of a volume
 * needs two strides for its rows, but its cover needs one, so a stencil on it compiles to plain strided loads.
 *
 * @param rows the covered row of each coordinate of the leading axes
 */
record RowCover(StridedLayout rows) {
    /** The cover of {@code layout}, whose last axis forms the columns; null if a leading stride is not positive. */
    static @Nullable RowCover find(StridedLayout layout) {
        int last = layout.ndim() - 1;
        long[] strides = new long[last];
        for (int axis = 0; axis < last; axis++) {
            if (layout.shape()[axis] > 1) {
                if (layout.strides()[axis] <= 0) {
                    return null;
                }
                strides[axis] = layout.strides()[axis];
            }
        }
        StridedLayout leading = new StridedLayout(Arrays.copyOf(layout.shape(), last), strides, 0);
        return new RowCover(leading.divideStrides(Math.max(1, leading.findStrideDivisor(0)), 0));
    }

    long countRows() {
        return rows.findMaxOffset() + 1;
    }

    /**
     * The two-dimensional layout that reads {@code layout} for every covered row. Returns null unless its leading
     * strides are proportional to those of this cover, or all 0.
     */
    @Nullable
    StridedLayout expand(StridedLayout layout) {
        int last = layout.ndim() - 1;
        long rowStride = 0;
        for (int axis = 0; axis < last; axis++) {
            rowStride = rows.shape()[axis] > 1 ? layout.strides()[axis] / rows.strides()[axis] : rowStride;
        }
        for (int axis = 0; axis < last; axis++) {
            if (rows.shape()[axis] > 1 && layout.strides()[axis] != rowStride * rows.strides()[axis]) {
                return null;
            }
        }
        return new StridedLayout(
                new long[] {countRows(), layout.shape()[last]},
                new long[] {rowStride, layout.strides()[last]},
                layout.offset());
    }

    /** The layout of the tensor in a plane that has the covered rows and {@code cols} columns. */
    StridedLayout createLayout(long cols) {
        long[] strides =
                Arrays.stream(rows.strides()).map(stride -> stride * cols).toArray();
        return new StridedLayout(Shapes.append(rows.shape(), cols), Shapes.append(strides, 1), 0);
    }
}

package dev.quadrille.matrix.tensor;

import static dev.quadrille.matrix.MatrixInternals.formatShape;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.indexing.AxisSlice;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Maps coordinates to the row-major index {@code offset + sum(coordinates[k] * strides[k])} in a plane. The arrays are
 * never modified. A stride of 0 broadcasts; the layout of a user's matrix has none on an axis longer than 1.
 */
record StridedLayout(long[] shape, long[] strides, long offset) {
    /** The row-major layout of {@code shape}. */
    static StridedLayout createDense(long... shape) {
        long[] strides = new long[shape.length];
        long stride = 1;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            strides[axis] = stride;
            stride *= Math.max(1, shape[axis]);
        }
        return new StridedLayout(shape, strides, 0);
    }

    int ndim() {
        return shape.length;
    }

    long size() {
        return Shapes.countElements(shape);
    }

    /** The index in the plane of the element at {@code coordinates}, whose missing trailing entries are 0. */
    long locate(long[] coordinates) {
        long index = offset;
        for (int axis = 0; axis < coordinates.length; axis++) {
            index += coordinates[axis] * strides[axis];
        }
        return index;
    }

    /** The layout whose axis k is axis {@code order[k]} of this one. An axis that is left out is fixed at index 0. */
    StridedLayout permute(int... order) {
        long[] newShape = new long[order.length];
        long[] newStrides = new long[order.length];
        for (int axis = 0; axis < order.length; axis++) {
            newShape[axis] = shape[order[axis]];
            newStrides[axis] = strides[order[axis]];
        }
        return new StridedLayout(newShape, newStrides, offset);
    }

    StridedLayout slice(int axis, AxisSlice slice) {
        return new StridedLayout(
                Shapes.withSize(shape, axis, slice.count()),
                Shapes.withSize(strides, axis, strides[axis] * slice.step()),
                offset + slice.start() * strides[axis]);
    }

    /** Fixes {@code axis} at index 0 and removes it. */
    StridedLayout removeAxis(int axis) {
        return permute(IntStream.range(0, ndim()).filter(each -> each != axis).toArray());
    }

    /** Inserts an axis of size 1 at index {@code axis}. */
    StridedLayout insertAxis(int axis) {
        return new StridedLayout(Shapes.append(shape, 1), Shapes.append(strides, 1), offset)
                .permute(Shapes.moveAxis(ndim() + 1, ndim(), axis));
    }

    /** Broadcasts to {@code target}, with the last axes aligned. Extra leading axes must have size 1. */
    StridedLayout broadcastTo(String operation, long[] target) {
        long[] newStrides = new long[target.length];
        for (int axis = 0; axis < ndim(); axis++) {
            int targetAxis = axis + target.length - ndim();
            if (shape[axis] != 1) {
                if (targetAxis < 0 || shape[axis] != target[targetAxis]) {
                    throw new QuadrilleException(
                            ErrorCode.SHAPE_MISMATCH,
                            operation,
                            "cannot broadcast " + formatShape(shape) + " to " + formatShape(target)
                                    + "; counted from the last axis, each size must be equal to the target size, or 1");
                }
                newStrides[targetAxis] = strides[axis];
            }
        }
        return new StridedLayout(target, newStrides, offset);
    }

    /**
     * The axes from {@code start} to {@code end} (exclusive), without those of size 1, and with adjacent axes merged
     * where one stride can address both.
     */
    StridedLayout collapse(int start, int end) {
        long[] newShape = new long[end - start];
        long[] newStrides = new long[end - start];
        int count = 0;
        for (int axis = start; axis < end; axis++) {
            if (shape[axis] == 1) {
                continue;
            }
            if (count > 0 && newStrides[count - 1] == strides[axis] * shape[axis]) {
                newShape[count - 1] *= shape[axis];
            } else {
                newShape[count++] = shape[axis];
            }
            newStrides[count - 1] = strides[axis];
        }
        return new StridedLayout(Arrays.copyOf(newShape, count), Arrays.copyOf(newStrides, count), 0);
    }

    /** The axes by descending absolute stride. Axes of size 1 come first. */
    int[] sortAxesByStride() {
        int[] order = new int[ndim()];
        for (int axis = 0; axis < order.length; axis++) {
            int index = axis;
            for (; index > 0 && getSortKey(order[index - 1]) < getSortKey(axis); index--) {
                order[index] = order[index - 1];
            }
            order[index] = axis;
        }
        return order;
    }

    /** Whether the elements are consecutive in row-major order. */
    boolean isContiguous() {
        StridedLayout collapsed = collapse(0, ndim());
        return collapsed.ndim() == 0 || (collapsed.ndim() == 1 && collapsed.strides[0] == 1);
    }

    /** The lowest index of an element, relative to {@link #offset}. */
    long findMinOffset() {
        long result = 0;
        for (int axis = 0; axis < ndim(); axis++) {
            result += Math.min(0, (shape[axis] - 1) * strides[axis]);
        }
        return result;
    }

    /** The highest index of an element, relative to {@link #offset}. */
    long findMaxOffset() {
        long result = 0;
        for (int axis = 0; axis < ndim(); axis++) {
            result += Math.max(0, (shape[axis] - 1) * strides[axis]);
        }
        return result;
    }

    /** The greatest common divisor of {@code seed} and all strides. */
    long findStrideDivisor(long seed) {
        long divisor = seed;
        for (long stride : strides) {
            long other = Math.abs(stride);
            while (other != 0) {
                long remainder = divisor % other;
                divisor = other;
                other = remainder;
            }
        }
        return divisor;
    }

    /** This layout with its strides divided by {@code divisor}, and with {@code newOffset}. */
    StridedLayout divideStrides(long divisor, long newOffset) {
        long[] newStrides = new long[ndim()];
        Arrays.setAll(newStrides, axis -> strides[axis] / divisor);
        return new StridedLayout(shape, newStrides, newOffset);
    }

    private long getSortKey(int axis) {
        return shape[axis] == 1 ? Long.MAX_VALUE : Math.abs(strides[axis]);
    }
}

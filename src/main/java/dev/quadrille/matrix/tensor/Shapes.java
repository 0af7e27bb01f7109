package dev.quadrille.matrix.tensor;

import static dev.quadrille.matrix.MatrixInternals.formatShape;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Validation and broadcasting of shapes and axis numbers. */
public final class Shapes {
    /** The maximum number of dimensions of a matrix. */
    public static final int MAX_DIMENSIONS = 8;

    private Shapes() {}

    /** The product of the sizes from index {@code start} (inclusive) to {@code end} (exclusive). */
    public static long multiply(long[] shape, int start, int end) {
        long product = 1;
        for (int axis = start; axis < end; axis++) {
            product *= shape[axis];
        }
        return product;
    }

    /** The number of elements of {@code shape}. */
    public static long countElements(long[] shape) {
        return multiply(shape, 0, shape.length);
    }

    /** Returns {@code shape}, after checking its length and that its strides cannot overflow. */
    public static long[] validate(String operation, long[] shape) {
        double elementCount = 1;
        boolean isValid = shape.length >= 2 && shape.length <= MAX_DIMENSIONS;
        for (long size : shape) {
            elementCount *= Math.max(1, size);
            isValid &= size >= 0;
        }
        if (!isValid || elementCount > Node.MAX_ELEMENTS) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    operation,
                    "invalid shape " + Arrays.toString(shape) + "; a matrix has 2 to " + MAX_DIMENSIONS
                            + " sizes of 0 or more, and at most 2^56 elements");
        }
        return shape;
    }

    /** Converts {@code axis}, which counts from the end if it is negative, to an index below {@code axisCount}. */
    public static int resolveAxis(String operation, int axis, int axisCount) {
        if (axis < -axisCount || axis >= axisCount) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    operation,
                    "axis " + axis + " is out of range for " + axisCount + " dimensions; use " + -axisCount + " to "
                            + (axisCount - 1));
        }
        return axis < 0 ? axis + axisCount : axis;
    }

    /** The shape that {@code first} and {@code second} broadcast to, with their last axes aligned. */
    public static long[] broadcast(String operation, long[] first, long[] second) {
        int axisCount = Math.max(first.length, second.length);
        long[] result = prependOnes(first, axisCount);
        long[] other = prependOnes(second, axisCount);
        for (int axis = 0; axis < axisCount; axis++) {
            if (result[axis] == 1) {
                result[axis] = other[axis];
            } else if (other[axis] != 1 && other[axis] != result[axis]) {
                throw new QuadrilleException(
                        ErrorCode.SHAPE_MISMATCH,
                        operation,
                        "shapes " + formatShape(first) + " and " + formatShape(second)
                                + " do not match; counted from the last axis, the sizes must be equal, or one of them 1");
            }
        }
        return result;
    }

    /** A copy of {@code shape} with leading sizes of 1, so that it has {@code axisCount} axes. */
    public static long[] prependOnes(long[] shape, int axisCount) {
        long[] result = new long[axisCount];
        Arrays.fill(result, 1);
        System.arraycopy(shape, 0, result, axisCount - shape.length, shape.length);
        return result;
    }

    /** The concatenation of {@code leading} and {@code trailing}. */
    public static long[] append(long[] leading, long... trailing) {
        long[] result = Arrays.copyOf(leading, leading.length + trailing.length);
        System.arraycopy(trailing, 0, result, leading.length, trailing.length);
        return result;
    }

    /** A copy of {@code shape} in which {@code axis} has the given {@code size}. */
    public static long[] withSize(long[] shape, int axis, long size) {
        long[] result = shape.clone();
        result[axis] = size;
        return result;
    }

    /** The sizes of {@code matrix} before its last two axes. */
    public static long[] getBatchShape(Matrix matrix) {
        return Arrays.copyOf(matrix.shape(), matrix.ndim() - 2);
    }

    /** The coordinates of the row-major {@code index} in {@code shape}. */
    public static long[] unravelIndex(long index, long[] shape) {
        long[] coordinates = new long[shape.length];
        long remainder = index;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            coordinates[axis] = remainder % shape[axis];
            remainder /= shape[axis];
        }
        return coordinates;
    }

    /** The permutation of {@code axisCount} axes that moves axis {@code source} to {@code destination}. */
    public static int[] moveAxis(int axisCount, int source, int destination) {
        return moveAxis(IntStream.range(0, axisCount).toArray(), source, destination);
    }

    /** A copy of {@code order} in which the entry {@code axis} is at index {@code destination}. */
    static int[] moveAxis(int[] order, int axis, int destination) {
        int[] result = new int[order.length];
        int next = 0;
        for (int entry : order) {
            if (entry != axis) {
                result[next < destination ? next : next + 1] = entry;
                next++;
            }
        }
        result[destination] = axis;
        return result;
    }

    /** The inverse of the permutation {@code order}. */
    static int[] invert(int[] order) {
        int[] inverse = new int[order.length];
        for (int index = 0; index < order.length; index++) {
            inverse[order[index]] = index;
        }
        return inverse;
    }
}

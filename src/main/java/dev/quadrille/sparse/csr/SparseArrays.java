package dev.quadrille.sparse.csr;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.MemoryScope;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Session;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.function.IntFunction;

/** Allocates the host arrays of sparse matrices, and copies them to and from nodes. */
public final class SparseArrays {
    /** The maximum number of rows, columns or entries. Indices are 32-bit, and the JVM limits an array's length. */
    public static final int MAX_SIZE = Integer.MAX_VALUE - 16;

    private SparseArrays() {}

    /** Returns {@code size}, which counts {@code description}, if it is from 0 to {@link #MAX_SIZE}. */
    public static int checkSize(String operation, String description, long size) {
        if (size < 0 || size > MAX_SIZE) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    operation,
                    "the number of " + description + " is " + size + ", but must be from 0 to " + MAX_SIZE
                            + " in a sparse matrix");
        }
        return (int) size;
    }

    public static int[] allocateInts(int length) {
        return allocate(length, int[]::new);
    }

    public static double[] allocateDoubles(int length) {
        return allocate(length, double[]::new);
    }

    public static int[] createFilled(int length, int value) {
        int[] array = allocateInts(length);
        Arrays.fill(array, value);
        return array;
    }

    /** Returns 0, 1, ..., {@code length - 1}. */
    public static int[] createIdentity(int length) {
        int[] array = allocateInts(length);
        for (int index = 0; index < length; index++) {
            array[index] = index;
        }
        return array;
    }

    public static int[] invertPermutation(int[] permutation) {
        int[] inverse = allocateInts(permutation.length);
        for (int index = 0; index < permutation.length; index++) {
            inverse[permutation[index]] = index;
        }
        return inverse;
    }

    /** Replaces each element by the sum of itself and its predecessors. */
    public static void accumulate(int[] counts) {
        for (int index = 1; index < counts.length; index++) {
            counts[index] += counts[index - 1];
        }
    }

    /** The largest magnitude in {@code values}; NaN if any is NaN. */
    public static double findMaxAbs(double[] values) {
        double max = 0;
        for (double value : values) {
            max = Math.max(max, Math.abs(value));
        }
        return max;
    }

    /** Copies {@code array} to an {@code I32} column on {@code device}. */
    public static Node toNode(int[] array, DeviceHandle device) {
        return toNode(array, 0, device);
    }

    /** As {@link #toNode(int[], DeviceHandle)}, followed by {@code padding} zeros. */
    static Node toNode(int[] array, int padding, DeviceHandle device) {
        HostBuffer buffer = allocateIndices(array.length, padding);
        buffer.segment().copyFrom(MemorySegment.ofArray(array));
        return buffer.toNode(device);
    }

    /** A column of {@code count} uninitialized {@code I32} elements, followed by {@code padding} zeros. */
    static HostBuffer allocateIndices(int count, int padding) {
        HostBuffer buffer = Session.current().hostAccess().allocate(DType.I32, (long) count + padding, 1);
        buffer.segment().asSlice((long) count * Integer.BYTES).fill((byte) 0);
        return buffer;
    }

    /** Returns {@code node}, which a pattern caches, and so must outlive the scope in which it is first needed. */
    static Node retainGlobally(Node node) {
        Session.current().hostAccess().retain(node, MemoryScope.GLOBAL);
        return node;
    }

    /** The first {@code count} elements of the {@code I32} column {@code node}. */
    static int[] readInts(Node node, int count) {
        int[] array = allocateInts(count);
        return Session.current().hostAccess().read(node, elements -> {
            MemorySegment.copy(elements, ValueLayout.JAVA_INT_UNALIGNED, 0, array, 0, count);
            return array;
        });
    }

    /** Copies {@code array} to a column of the floating-point {@code type} on {@code device}. */
    public static Node toNode(double[] array, DType type, DeviceHandle device) {
        return toBuffer(array, type, array.length, 1).toNode(device);
    }

    /** Copies the row-major {@code array} to a host buffer of the floating-point {@code type}. */
    public static HostBuffer toBuffer(double[] array, DType type, long rows, long cols) {
        HostBuffer buffer = Session.current().hostAccess().allocate(type, rows, cols);
        if (type == DType.F64) {
            buffer.segment().copyFrom(MemorySegment.ofArray(array));
        } else {
            float[] rounded = new float[array.length];
            for (int index = 0; index < array.length; index++) {
                rounded[index] = (float) array[index];
            }
            buffer.segment().copyFrom(MemorySegment.ofArray(rounded));
        }
        return buffer;
    }

    /** Evaluates {@code node} and returns its elements in row-major order. */
    public static double[] readDoubles(Node node) {
        return Matrix.of(node).toVector();
    }

    private static <T> T allocate(int length, IntFunction<T> constructor) {
        try {
            return constructor.apply(length);
        } catch (OutOfMemoryError cause) {
            throw new QuadrilleException(
                    ErrorCode.OUT_OF_MEMORY,
                    "sparse",
                    "an array of " + length
                            + " indices or values does not fit in the Java heap; raise its limit with -Xmx",
                    cause);
        }
    }
}

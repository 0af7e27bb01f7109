package dev.quadrille.linalg;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;

import dev.quadrille.device.cpu.blas.Lapack;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * A column-major {@code F64} or {@code C128} array with two copies: a Java array, whose loops are fast even before they
 * are fully compiled, and native memory for LAPACK.
 */
final class PageArray implements Lapack.ArrayArgument {
    final int rows;
    final int cols;

    /** 2 if each real part is followed by an imaginary part, and otherwise 1. */
    final int partCount;

    final double[] values;
    private final MemorySegment segment;

    PageArray(Arena arena, int rows, int cols, int partCount) {
        this.rows = rows;
        this.cols = cols;
        this.partCount = partCount;
        this.values = new double[rows * cols * partCount];
        this.segment = arena.allocate((long) values.length * Double.BYTES, ScratchBlock.ALIGNMENT);
    }

    @Override
    public MemorySegment segment() {
        return segment;
    }

    /** The index in {@link #values} of the real part of an element. */
    int getIndex(int row, int col) {
        return (col * rows + row) * partCount;
    }

    /** The imaginary part of the element whose real part is at {@code index}. */
    double getImag(int index) {
        return partCount == 1 ? 0 : values[index + 1];
    }

    void copyToNative() {
        MemorySegment.copy(values, 0, segment, JAVA_DOUBLE, 0, values.length);
    }

    PageArray copyFromNative() {
        MemorySegment.copy(segment, JAVA_DOUBLE, 0, values, 0, values.length);
        return this;
    }

    /** Whether it meets the first criterion of {@link SymmetricMatrices#load}; {@code roots} is scratch memory. */
    boolean isHermitian(double tolerance, double[] roots) {
        boolean isHermitian = true;
        for (int col = 0; col < cols; col++) {
            roots[col] = Math.sqrt(Math.abs(values[getIndex(col, col)]));
            double limit = tolerance * roots[col];
            for (int row = 0; row <= col; row++) {
                int upper = getIndex(row, col);
                int lower = getIndex(col, row);
                double difference = Math.abs(values[upper] - values[lower]) + Math.abs(getImag(upper) + getImag(lower));
                isHermitian &= difference <= limit * roots[row];
            }
        }
        return isHermitian;
    }

    /**
     * Multiplies each row by the power of two that brings its largest part into [1, 2), and stores that in {@code scales}.
     * A row of subnormal numbers stays smaller.
     */
    void normalizeRows(double[] scales) {
        for (int row = 0; row < rows; row++) {
            int exponent = Double.MIN_EXPONENT;
            for (int index = row * partCount; index < values.length; index += rows * partCount) {
                exponent =
                        Math.max(exponent, Math.max(Math.getExponent(values[index]), Math.getExponent(getImag(index))));
            }
            scales[row] = Double.longBitsToDouble((long) (Double.MAX_EXPONENT - exponent) << (Double.PRECISION - 1));
        }
        scaleRows(scales, cols);
    }

    /** Multiplies row i of the first {@code columnCount} columns by {@code scales[i]}. */
    void scaleRows(double[] scales, int columnCount) {
        int height = rows * partCount;
        int shift = partCount - 1;
        for (int start = 0; start < columnCount * height; start += height) {
            for (int offset = 0; offset < height; offset++) {
                values[start + offset] *= scales[offset >> shift];
            }
        }
    }

    /** The largest magnitude of any part from {@code start} to {@code end}, or NaN if one is NaN. */
    static double findMaxAbs(double[] values, int start, int end) {
        long bits = 0;
        for (int index = start; index < end; index++) {
            bits = Math.max(bits, Double.doubleToRawLongBits(values[index]) & Long.MAX_VALUE);
        }
        return Double.longBitsToDouble(bits);
    }
}

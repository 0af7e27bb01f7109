package dev.quadrille.device.cpu.blas;

import dev.quadrille.device.cpu.runtime.NativeMemory;
import dev.quadrille.graph.DType;

/** Copies one triangle to the other in a row-major, square {@code F32} or {@code F64} matrix, bit by bit. */
public final class Triangles {
    /** The number of upper-triangle rows processed together, so that each of their cache lines is loaded once. */
    private static final int STRIP_ROWS = 64;

    private Triangles() {}

    /** Copies the upper triangle to the lower one. {@code stride} is in elements, between rows. */
    public static void mirrorUpper(DType type, int size, long stride, long address) {
        long elementBytes = type.bytes();
        for (long firstRow = 0; firstRow < size; firstRow += STRIP_ROWS) {
            for (long row = firstRow + 1; row < size; row++) {
                long lower = address + (row * stride + firstRow) * elementBytes;
                long upper = address + (firstRow * stride + row) * elementBytes;
                gather(elementBytes, (int) Math.min(row - firstRow, STRIP_ROWS), upper, stride * elementBytes, lower);
            }
        }
    }

    private static void gather(long elementBytes, int count, long source, long stride, long target) {
        for (int i = 0; i < count; i++) {
            if (elementBytes == Long.BYTES) {
                NativeMemory.putLong(target + i * 8L, NativeMemory.getLong(source + i * stride));
            } else {
                NativeMemory.putInt(target + i * 4L, NativeMemory.getInt(source + i * stride));
            }
        }
    }
}

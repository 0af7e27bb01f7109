package dev.quadrille.formula;

import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Arithmetic on shapes and axes, by NumPy's rules. */
final class ArrayShapes {
    private ArrayShapes() {}

    static long multiplySizes(long[] shape) {
        try {
            long product = 1;
            for (long size : shape) {
                product = Math.multiplyExact(product, size);
            }
            return product;
        } catch (ArithmeticException overflow) {
            throw new FormulaException("the size of the shape " + formatShape(shape) + " overflows 64 bits");
        }
    }

    /** Converts a negative {@code axis}, which counts from the end, and checks that it is below {@code rank}. */
    static int resolveAxis(long axis, int rank) {
        if (axis < -rank || axis >= rank) {
            throw new FormulaException("axis=" + axis + " is out of range for an array of " + rank + " dimensions");
        }
        return Math.floorMod(axis, rank);
    }

    /** Returns {@code shape} with {@code removedCount} sizes at {@code axis} replaced by {@code inserted}. */
    static long[] splice(long[] shape, int axis, int removedCount, long... inserted) {
        long[] result = Arrays.copyOf(shape, shape.length - removedCount + inserted.length);
        System.arraycopy(inserted, 0, result, axis, inserted.length);
        System.arraycopy(
                shape, axis + removedCount, result, axis + inserted.length, shape.length - axis - removedCount);
        return result;
    }

    static String formatShape(long[] shape) {
        return LongStream.of(shape)
                .mapToObj(Long::toString)
                .collect(Collectors.joining(", ", "(", shape.length == 1 ? ",)" : ")"));
    }
}

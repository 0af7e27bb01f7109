package dev.quadrille.contract;

import static dev.quadrille.Workbench.*;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.ElementFunction;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Range;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Random;

/** Generates random arguments by type: typical values, invalid values and boundary values. */
final class ExtremeArguments {
    private static final List<Long> TYPICAL_INTEGERS = List.of(0L, 1L, 1L, 2L, 3L, -1L);
    private static final List<Long> EXTREME_INTEGERS = List.of(
            -4L,
            (long) Integer.MAX_VALUE,
            (long) Integer.MIN_VALUE,
            1L << 31,
            1L << 32,
            (1L << 32) + 1,
            1L << 56,
            -1L << 56,
            1L << 62,
            Long.MAX_VALUE - 1,
            Long.MAX_VALUE,
            Long.MIN_VALUE + 1,
            Long.MIN_VALUE);
    private static final List<Double> DOUBLES = List.of(
            0.0,
            -0.0,
            0.5,
            1.0,
            -3.0,
            1e19,
            Double.MIN_VALUE,
            Double.MAX_VALUE,
            -Double.MAX_VALUE,
            Double.POSITIVE_INFINITY,
            Double.NEGATIVE_INFINITY,
            Double.NaN);
    private static final List<String> STRINGS = List.of(
            "", "a", ":", "::0", "1:2:3:4", ",,", "1 2; 3", "1e999 nan", "\0", "99999999999999999999", "%s {0} \\");
    private static final int[][] SHAPES = {{0, 0}, {0, 3}, {3, 0}, {1, 1}, {3, 1}, {1, 3}, {3, 3}, {3, 3}, {3, 4}};

    /** Shapes that are free while unevaluated, and too large to allocate unless they are empty. */
    private static final long[][] HUGE_SHAPES = {
        {0, 1L << 56}, {1L << 56, 0}, {1L << 28, 1L << 28}, {1L << 56, 1}, {1, 1L << 56}, {3, 1L << 40}, {1L << 40, 3}
    };

    private final Random random;

    ExtremeArguments(long seed) {
        random = new Random(seed);
    }

    /** Whether {@link #generateArgument} supports {@code type}. */
    static boolean supportsType(Class<?> type) {
        return type.isPrimitive()
                || type.isEnum()
                || (type.isArray() && supportsType(type.componentType()))
                || List.of(Matrix.class, Range.class, String.class, ElementFunction.class)
                        .contains(type);
    }

    Object generateArgument(Class<?> type, boolean allowHugeMatrices) {
        if (type.isEnum()) {
            return chooseRandom(List.of(type.getEnumConstants()));
        }
        if (type.isArray()) {
            Object array = Array.newInstance(type.componentType(), random.nextInt(3));
            for (int index = 0; index < Array.getLength(array); index++) {
                Array.set(array, index, generateArgument(type.componentType(), allowHugeMatrices));
            }
            return array;
        }
        return switch (type.getSimpleName()) {
            case "boolean" -> random.nextBoolean();
            case "int" -> Math.clamp(nextInteger(), Integer.MIN_VALUE, Integer.MAX_VALUE);
            case "long" -> nextInteger();
            case "float" -> chooseRandom(DOUBLES).floatValue();
            case "double" -> chooseRandom(DOUBLES);
            case "String" -> random.nextBoolean() ? chooseRandom(STRINGS) : nextSlice() + ", " + nextSlice();
            case "Range" -> random.nextInt(3) == 0 ? ALL : range(nextInteger(), nextInteger(), nextInteger());
            case "ElementFunction" -> (ElementFunction) (row, column) -> row - column;
            case "Matrix" -> allowHugeMatrices && random.nextInt(4) == 0 ? nextHugeMatrix() : nextSmallMatrix();
            default -> throw new IllegalArgumentException(type.getName());
        };
    }

    long nextInteger() {
        return chooseRandom(random.nextBoolean() ? TYPICAL_INTEGERS : EXTREME_INTEGERS);
    }

    private String nextSlice() {
        return nextInteger() + ":" + nextInteger() + ":" + nextInteger();
    }

    private Matrix nextSmallMatrix() {
        int[] shape = chooseRandom(List.of(SHAPES));
        DType type = chooseRandom(List.of(DType.F64, DType.I64, chooseRandom(DType.listRealTypes())));
        boolean useExtremeValues = random.nextBoolean();
        return ReferenceMatrix.of(type, shape[0], shape[1], (_, _) -> {
                    if (!useExtremeValues) {
                        return type.bitsOf(random.nextLong(3));
                    }
                    return type.isFloating() ? type.bitsOf(chooseRandom(DOUBLES)) : type.bitsOf(nextInteger());
                })
                .toMatrix();
    }

    private Matrix nextHugeMatrix() {
        long[] shape = chooseRandom(List.of(HUGE_SHAPES));
        return ones(shape[0], shape[1], chooseRandom(List.of(DType.F64, DType.I64, DType.BOOL)));
    }

    private <T> T chooseRandom(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}

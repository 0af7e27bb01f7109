package dev.quadrille.testing;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Primitive;
import java.util.Arrays;
import java.util.stream.LongStream;

/** The exactly rounded primitives in plain Java, on the bits of elements. */
final class ReferencePrimitives {
    private ReferencePrimitives() {}

    static long apply(Primitive primitive, DType result, DType type, long[] operands) {
        long first = operands[0];
        long last = operands[operands.length - 1];
        return switch (primitive) {
            case SELECT -> first != 0 ? operands[1] : last;
            case REINTERPRET ->
                result == DType.F32 ? first & 0xffffffffL : result.isFloating() ? first : result.bitsOf(first);
            case CONVERT -> type.isFloating() ? result.bitsOf(type.toDouble(first)) : result.bitsOf(first);
            default ->
                type.isFloating()
                        ? applyFloating(
                                primitive,
                                type,
                                Arrays.stream(operands)
                                        .mapToDouble(type::toDouble)
                                        .toArray())
                        : result.bitsOf(applyInteger(primitive, type, first, last));
        };
    }

    // A double has enough precision that rounding these results again to F32 is still correctly rounded.
    private static long applyFloating(Primitive primitive, DType type, double[] operands) {
        double x = operands[0];
        double y = operands[Math.min(1, operands.length - 1)];
        return switch (primitive) {
            case EQUAL -> x == y ? 1 : 0;
            case NOT_EQUAL -> x != y ? 1 : 0;
            case LESS -> x < y ? 1 : 0;
            case LESS_OR_EQUAL -> x <= y ? 1 : 0;
            default ->
                type.bitsOf(
                        switch (primitive) {
                            case ADD -> x + y;
                            case SUBTRACT -> x - y;
                            case MULTIPLY -> x * y;
                            case DIVIDE -> x / y;
                            case NEGATE -> -x;
                            case ABS -> Math.abs(x);
                            case MIN -> Math.min(x, y);
                            case MAX -> Math.max(x, y);
                            case SQRT -> Math.sqrt(x);
                            case FLOOR -> Math.floor(x);
                            case CEIL -> Math.ceil(x);
                            case RINT -> Math.rint(x);
                            case FMOD -> x % y;
                            case FMA ->
                                type == DType.F32
                                        ? Math.fma((float) x, (float) y, (float) operands[2])
                                        : Math.fma(x, y, operands[2]);
                            default -> throw new IllegalArgumentException(primitive + " is not exactly rounded");
                        });
        };
    }

    private static long applyInteger(Primitive primitive, DType type, long x, long y) {
        int order = type.isSigned() ? Long.compare(x, y) : Long.compareUnsigned(x, y);
        return switch (primitive) {
            case ADD -> x + y;
            case SUBTRACT -> x - y;
            case MULTIPLY -> x * y;
            case NEGATE -> -x;
            case ABS -> Math.abs(x);
            case MIN -> order < 0 ? x : y;
            case MAX -> order > 0 ? x : y;
            case QUOTIENT -> type.isSigned() ? x / y : Long.divideUnsigned(x, y);
            case INTEGER_POWER -> LongStream.range(0, y).reduce(1, (power, unused) -> power * x);
            case AND -> x & y;
            case OR -> x | y;
            case XOR -> x ^ y;
            case NOT -> type == DType.BOOL ? 1 - x : ~x;
            case SHIFT_LEFT -> x << y;
            case SHIFT_RIGHT -> type.isSigned() ? x >> y : x >>> y;
            case EQUAL -> order == 0 ? 1 : 0;
            case NOT_EQUAL -> order != 0 ? 1 : 0;
            case LESS -> order < 0 ? 1 : 0;
            case LESS_OR_EQUAL -> order <= 0 ? 1 : 0;
            default -> throw new IllegalArgumentException(primitive + " is not defined for integers");
        };
    }
}

package dev.quadrille.formula;

import dev.quadrille.formula.Broadcasting.AlignedOperands;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Applies unary and binary operators to scalars, arrays, lists and strings. */
final class OperatorEvaluator {
    private final CallDispatcher dispatcher;
    private final JavaFunctionCaller caller;
    private final boolean isNumPyMode;

    OperatorEvaluator(CallDispatcher dispatcher, JavaFunctionCaller caller, boolean isNumPyMode) {
        this.dispatcher = dispatcher;
        this.caller = caller;
        this.isNumPyMode = isNumPyMode;
    }

    Object negate(Object operand) {
        return switch (operand) {
            case Number _ -> apply(BinaryOperatorKind.MULTIPLY, -1L, operand);
            case FormulaArray array -> FormulaArray.of(array.getMatrix().neg(), array.getRank());
            default -> caller.call("neg", operand);
        };
    }

    Object apply(BinaryOperatorKind operator, Object left, Object right) {
        if (operator == BinaryOperatorKind.XOR && (isFloating(left) || isFloating(right))) {
            throw new FormulaException(
                    ErrorCode.UNSUPPORTED, "^ is the exclusive or of integers; for a power write **");
        }
        if (operator == BinaryOperatorKind.LEFT_SHIFT || operator == BinaryOperatorKind.RIGHT_SHIFT) {
            return applyShift(operator, left, right);
        }
        Object result;
        if (left instanceof FormulaArray first) {
            result = right instanceof FormulaArray second
                    ? applyToArrays(operator, first, second)
                    : applyToArrayAndNumber(operator, first, right, false);
        } else if (right instanceof FormulaArray second) {
            result = applyToArrayAndNumber(operator, second, left, true);
        } else {
            result = ScalarArithmetic.applyOperator(operator, left, right);
        }
        return result != null ? result : applyToOtherTypes(operator, left, right);
    }

    private Object applyShift(BinaryOperatorKind operator, Object value, Object bitCount) {
        Object factor = apply(BinaryOperatorKind.POWER, 2L, bitCount);
        if (isFloating(value) || isFloating(factor)) {
            throw new FormulaException("a shift takes integers, and a count that is not negative");
        }
        return apply(
                operator == BinaryOperatorKind.LEFT_SHIFT
                        ? BinaryOperatorKind.MULTIPLY
                        : BinaryOperatorKind.FLOOR_DIVIDE,
                value,
                factor);
    }

    private Object applyToOtherTypes(BinaryOperatorKind operator, Object left, Object right) {
        if (left instanceof FormulaArray && (right instanceof List<?> || right instanceof Range)) {
            return apply(operator, left, FormulaValues.toArray(right));
        }
        if ((left instanceof List<?> || left instanceof Range) && right instanceof FormulaArray) {
            return apply(operator, FormulaValues.toArray(left), right);
        }
        if (PythonObject.applyOperator(dispatcher, operator, left, right) instanceof Object result) {
            return result;
        }
        boolean hasArray = left instanceof FormulaArray || right instanceof FormulaArray;
        Object sequence = hasArray && !(left instanceof String) ? null : applyToSequences(operator, left, right);
        return sequence != null ? sequence : caller.call(operator.getMethodName(), left, right);
    }

    private FormulaArray applyToArrays(BinaryOperatorKind operator, FormulaArray left, FormulaArray right) {
        if (operator == BinaryOperatorKind.MATMUL) {
            return multiplyMatrices(left, right);
        }
        if (Broadcasting.isAligned(left, right)) {
            return FormulaArray.of(
                    operator.apply(left.getMatrix(), right.getMatrix()),
                    Math.max(left.getBroadcastRank(), right.getBroadcastRank()));
        }
        AlignedOperands aligned = Broadcasting.align(new Object[] {left, right}, isNumPyMode);
        return FormulaArray.of(
                operator.apply((Matrix) aligned.values()[0], (Matrix) aligned.values()[1]), aligned.rank());
    }

    /** Covers floating-point arrays without reflection; returns null for other operands and operators. */
    private static @Nullable FormulaArray applyToArrayAndNumber(
            BinaryOperatorKind operator, FormulaArray array, Object operand, boolean isNumberFirst) {
        if (!(operand instanceof Number number) || !array.getType().isFloating()) {
            return null;
        }
        Matrix matrix = array.getMatrix();
        double value = number.doubleValue();
        Matrix result = switch (operator) {
            case ADD -> matrix.add(value);
            case SUBTRACT -> isNumberFirst ? matrix.rsub(value) : matrix.sub(value);
            case MULTIPLY -> matrix.mul(value);
            case DIVIDE -> isNumberFirst ? matrix.rdiv(value) : matrix.div(value);
            case POWER -> isNumberFirst ? null : matrix.pow(value);
            default -> null;
        };
        return result == null
                ? null
                : array.isFromJava() ? FormulaArray.of(result, array.getBroadcastRank()) : array.withMatrix(result);
    }

    private FormulaArray multiplyMatrices(FormulaArray left, FormulaArray right) {
        boolean isLeftVector = left.getRank() == 1;
        boolean isRightVector = right.getRank() == 1;
        boolean isOuterProduct = !isNumPyMode
                && (isLeftVector || isRightVector)
                && left.getMatrix().cols() == 1
                && right.getMatrix().rows() == 1
                && left.getSize() * right.getSize() > 1;
        if (isOuterProduct) {
            if (isLeftVector && isRightVector && left.getSize() == right.getSize()) {
                throw Broadcasting.createAmbiguityError(
                        "a column times a row is an outer product, but in NumPy an inner one; write outer(a, b) or dot(a, b)");
            }
            return FormulaArray.of(left.getMatrix().matmul(right.getMatrix()));
        }
        Matrix product = left.toRow().matmul(right.toColumn());
        if (product.ndim() == 2) {
            return FormulaArray.of(product, 2 - (isLeftVector ? 1 : 0) - (isRightVector ? 1 : 0));
        }
        long[] shape = product.shape();
        return isLeftVector || isRightVector
                ? FormulaArray.ofShape(product, ArrayShapes.splice(shape, shape.length - (isLeftVector ? 2 : 1), 1))
                : FormulaArray.of(product);
    }

    private static @Nullable Object applyToSequences(BinaryOperatorKind operator, Object left, Object right) {
        if (left instanceof Set<?> first && right instanceof Set<?> second) {
            return PythonCollections.combineSets(operator, first, second);
        }
        boolean isNumeric = FormulaValues.isNumeric(left) && FormulaValues.isNumeric(right);
        return switch (operator) {
            case EQUAL, NOT_EQUAL -> isNumeric ? null : areEqual(left, right) == (operator == BinaryOperatorKind.EQUAL);
            case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
                (left instanceof String && right instanceof String)
                                || (left instanceof List<?> && right instanceof List<?>)
                        ? ScalarArithmetic.applyOperator(
                                operator, (long) PythonCollections.compareValues(left, right), 0L)
                        : null;
            case OR ->
                left instanceof Map<?, ?> && right instanceof Map<?, ?>
                        ? PythonCollections.createDict(left, right)
                        : null;
            case REMAINDER -> left instanceof String format ? PythonFormatter.formatPercent(format, right) : null;
            case ADD -> {
                if (left instanceof List<?> first && right instanceof List<?> second) {
                    FormulaValues.checkLength((long) first.size() + second.size());
                    List<Object> joined = new ArrayList<>(first);
                    joined.addAll(second);
                    yield first instanceof ArrayList<?> ? joined : List.copyOf(joined);
                }
                if (left instanceof String first && right instanceof String second) {
                    FormulaValues.checkLength((long) first.length() + second.length());
                    yield first + second;
                }
                yield null;
            }
            case MULTIPLY ->
                right instanceof Long count
                        ? repeatSequence(left, count)
                        : left instanceof Long count ? repeatSequence(right, count) : null;
            default -> null;
        };
    }

    private static @Nullable Object repeatSequence(Object sequence, long count) {
        int copyCount = Math.clamp(count, 0, Integer.MAX_VALUE);
        if (sequence instanceof String text) {
            FormulaValues.checkLength((long) text.length() * copyCount);
            return text.repeat(copyCount);
        }
        if (sequence instanceof List<?> items) {
            List<Object> repeated = new ArrayList<>();
            for (int i = FormulaValues.checkLength((long) items.size() * copyCount); i > 0; i -= items.size()) {
                repeated.addAll(items);
            }
            return items instanceof ArrayList<?> ? repeated : List.copyOf(repeated);
        }
        return null;
    }

    /** Python's equality of values that are not arrays of several elements. */
    static boolean areEqual(Object left, Object right) {
        if (left instanceof List<?> first && right instanceof List<?> second) {
            return first.size() == second.size()
                    && IntStream.range(0, first.size()).allMatch(i -> areEqual(first.get(i), second.get(i)));
        }
        if (left instanceof DType || right instanceof DType) {
            return NumPyTypes.findType(left) == NumPyTypes.findType(right);
        }
        Object first = FormulaValues.readScalar(left);
        Object second = FormulaValues.readScalar(right);
        Object isEqual = ScalarArithmetic.applyOperator(BinaryOperatorKind.EQUAL, first, second);
        return isEqual == null ? first.equals(second) : isEqual.equals(true);
    }

    private static boolean isFloating(Object value) {
        return value instanceof Double
                || value instanceof TrackedNumber
                || (value instanceof FormulaArray array && array.getType().isFloating());
    }
}

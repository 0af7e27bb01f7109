package dev.quadrille.formula;

import static dev.quadrille.formula.FormulaException.UNKNOWN_OFFSET;
import static dev.quadrille.matrix.MatrixInternals.getPlanes;
import static dev.quadrille.matrix.MatrixInternals.peekNode;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Op;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.complex.ComplexParts;
import dev.quadrille.matrix.ops.MatrixFactory;
import dev.quadrille.session.Session;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Scalar arithmetic. A number stays a {@code long} or {@code double}, so it never widens a matrix's element type. */
final class ScalarArithmetic {
    private static final Map<String, Op> OPERATIONS =
            Stream.of(Op.values()).collect(Collectors.toUnmodifiableMap(Op::label, each -> each));

    private ScalarArithmetic() {}

    static Object parseNumber(String digits) {
        int radix = switch (digits.length() > 2 ? digits.substring(0, 2).toLowerCase(Locale.ROOT) : "") {
            case "0x" -> 16;
            case "0o" -> 8;
            case "0b" -> 2;
            default -> 10;
        };
        if (radix == 10 && !digits.chars().allMatch(Character::isDigit)) {
            return Double.parseDouble(digits);
        }
        try {
            return Long.parseLong(digits.substring(radix == 10 ? 0 : 2), radix);
        } catch (NumberFormatException overflow) {
            throw NumberOperations.createOverflowError(UNKNOWN_OFFSET);
        }
    }

    /** Applies {@code operator} on the host; returns null unless both operands are numbers or booleans. */
    static @Nullable Object applyOperator(BinaryOperatorKind operator, Object left, Object right) {
        if (left instanceof Long first && right instanceof Long second) {
            return applyIntegerOperator(operator, first, second);
        }
        if (left instanceof Number first && right instanceof Number second) {
            return applyFloatingOperator(operator, first.doubleValue(), second.doubleValue());
        }
        if (!(left instanceof Boolean) && !(right instanceof Boolean)) {
            return null;
        }
        Object result = applyOperator(operator, widenBoolean(left), widenBoolean(right));
        boolean isLogical = left instanceof Boolean
                && right instanceof Boolean
                && (operator == BinaryOperatorKind.AND
                        || operator == BinaryOperatorKind.OR
                        || operator == BinaryOperatorKind.XOR);
        return isLogical ? Long.valueOf(1).equals(result) : result;
    }

    private static Object widenBoolean(Object value) {
        return value instanceof Boolean flag ? (Object) (flag ? 1L : 0L) : value;
    }

    private static @Nullable Object applyIntegerOperator(BinaryOperatorKind operator, long left, long right) {
        return switch (operator) {
            case ADD -> NumberOperations.add(left, right, UNKNOWN_OFFSET);
            case SUBTRACT -> NumberOperations.sub(left, right, UNKNOWN_OFFSET);
            case MULTIPLY -> NumberOperations.mul(left, right, UNKNOWN_OFFSET);
            case FLOOR_DIVIDE -> NumberOperations.floorDiv(left, right, UNKNOWN_OFFSET);
            case REMAINDER -> NumberOperations.mod(left, right, UNKNOWN_OFFSET);
            case POWER ->
                right < 0
                        ? applyFloatingOperator(operator, left, right)
                        : (Object) NumberOperations.pow(left, right, UNKNOWN_OFFSET);
            case DIVIDE -> applyFloatingOperator(operator, left, right);
            case AND -> left & right;
            case OR -> left | right;
            case XOR -> left ^ right;
            case MATMUL -> null;
            // Not every long is a double, so the comparison is applied to the sign of the difference.
            default -> applyFloatingOperator(operator, Long.compare(left, right), 0);
        };
    }

    private static @Nullable Object applyFloatingOperator(BinaryOperatorKind operator, double left, double right) {
        return switch (operator) {
            case ADD -> left + right;
            case SUBTRACT -> left - right;
            case MULTIPLY -> left * right;
            case DIVIDE -> left / right;
            case POWER -> NumberOperations.pow(left, right);
            case REMAINDER -> NumberOperations.mod(left, right);
            case EQUAL -> left == right;
            case NOT_EQUAL -> left != right;
            case LESS -> left < right;
            case LESS_OR_EQUAL -> left <= right;
            case GREATER -> left > right;
            case GREATER_OR_EQUAL -> left >= right;
            default -> null;
        };
    }

    /**
     * Converts a number or boolean to a 1 x 1 operand of {@code function}, typed by promotion with
     * {@code otherOperand}.
     */
    static Matrix toMatrix(Object value, String function, @Nullable Matrix otherOperand) {
        if (value instanceof TrackedNumber tracked) {
            return tracked.toOperand(otherOperand);
        }
        if (value instanceof Boolean flag) {
            return MatrixFactory.full(1, 1, flag ? 1 : 0, DType.BOOL);
        }
        if (otherOperand == null) {
            return value instanceof Long integer
                    ? MatrixFactory.full(1, 1, integer, DType.I64)
                    : MatrixFactory.full(1, 1, (Double) value, DType.F64);
        }
        if (ComplexParts.isLiteral(otherOperand)) {
            return ComplexParts.createLiteral(((Number) value).doubleValue(), 0);
        }
        Node otherNode = peekNode(getPlanes(otherOperand).getFirst());
        return Matrix.of(
                value instanceof Long integer
                        ? Elementwise.createScalarOperand(OPERATIONS.getOrDefault(function, Op.ADD), otherNode, integer)
                        : Elementwise.createScalarOperand(otherNode, (Double) value));
    }

    /** Converts a result that was computed from numbers only, such as {@code sqrt(2)}, back to a number. */
    static Object fromMatrix(Matrix result) {
        if (result.size() != 1) {
            return result;
        }
        return switch (result.dtype()) {
            case F64 -> result.item();
            case I64 -> result.getLong(0);
            case BOOL -> result.getLong(0) != 0;
            default -> result;
        };
    }

    /** As {@link #fromMatrix}, for a result that was computed on the host from a {@link TrackedNumber}. */
    static Object fromTrackedMatrix(Matrix result) {
        if (result.size() == 1 && result.dtype() == DType.F64) {
            return TrackedNumber.of(result);
        }
        return fromMatrix(
                result.size() == 1 && !result.dtype().isFloating()
                        ? result
                        : result.on(Session.current().device().name()));
    }
}

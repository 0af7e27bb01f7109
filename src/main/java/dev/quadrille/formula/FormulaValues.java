package dev.quadrille.formula;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.linalg.Factorization;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Range;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.matrix.ops.MatrixFactory;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;

/**
 * Conversions between the values of formulas: numbers, strings, arrays, lists, dictionaries, functions, and the result
 * types of {@link FunctionRegistry}. A list is an {@code ArrayList}; any other {@code List} is a tuple.
 */
final class FormulaValues {
    /** The limit for values on Java's heap: lists, strings and host arrays. */
    static final int MAX_LENGTH = 100_000_000;

    private FormulaValues() {}

    static Class<?> boxType(Class<?> type) {
        return MethodType.methodType(type).wrap().returnType();
    }

    /** Returns the type by which overloads are resolved. */
    static Class<?> getType(Object value) {
        return switch (value) {
            case FormulaArray _ -> Matrix.class;
            case Enum<?> constant -> constant.getDeclaringClass();
            default -> value.getClass();
        };
    }

    static boolean isFunction(Object value) {
        return value instanceof FormulaFunction || value instanceof ModuleMember || value instanceof PythonCallable;
    }

    static boolean isNumeric(Object value) {
        return isNumericType(value.getClass());
    }

    static boolean isNumericType(Class<?> type) {
        return type == Long.class || type == Double.class || type == Boolean.class || type == TrackedNumber.class;
    }

    /** Whether {@code value} is a number or an array of rank 0. */
    static boolean isScalar(Object value) {
        return isNumeric(value) || (value instanceof FormulaArray array && array.getRank() == 0);
    }

    /** Whether {@code items} are scalars, or lists of those. */
    static boolean isNumericList(List<?> items) {
        return items.stream().allMatch(item -> item instanceof List<?> inner ? isNumericList(inner) : isScalar(item));
    }

    static int checkLength(long length) {
        if (length > MAX_LENGTH) {
            throw new FormulaException("the length " + length + " exceeds the limit of " + MAX_LENGTH);
        }
        return (int) length;
    }

    /** Returns a single element as a {@code Long}, {@code Double} or {@code Boolean}, and any other value unchanged. */
    static Object readScalar(Object value) {
        if (value instanceof FormulaArray array && array.getSize() == 1) {
            return readElement(array.getMatrix(), 0);
        }
        return value instanceof TrackedNumber number ? number.matrix().item() : value;
    }

    static Object readElement(Matrix matrix, long index) {
        if (matrix.dtype() == DType.BOOL) {
            return matrix.getLong(index) != 0;
        }
        return matrix.dtype().isInteger() ? (Object) matrix.getLong(index) : (Object) matrix.get(index);
    }

    /** {@code role} names the value in the error message. */
    static long toLong(Object value, String role) {
        return switch (readScalar(value)) {
            case Long integer -> integer;
            case Boolean flag -> flag ? 1 : 0;
            default -> throw new FormulaException(role + " must be an integer, not " + describeValue(value));
        };
    }

    static double toDouble(Object value, String role) {
        return switch (readScalar(value)) {
            case Number number -> number.doubleValue();
            case Boolean flag -> flag ? 1 : 0;
            default -> throw new FormulaException(role + " must be a number, not " + describeValue(value));
        };
    }

    /** Returns Python's truth value. */
    static boolean isTrue(Object value) {
        return switch (readScalar(value)) {
            case Boolean flag -> flag;
            case Number number -> number.doubleValue() != 0;
            case String text -> !text.isEmpty();
            case Collection<?> items -> !items.isEmpty();
            case Map<?, ?> map -> !map.isEmpty();
            case Range range -> !range.isEmpty();
            case FormulaArray array ->
                throw new FormulaException("an array of shape " + array.formatShape() + " has no truth value;"
                        + " combine conditions as in (a < x) & (x < b), reduce with any(x) or all(x),"
                        + " or choose with where(condition, a, b)");
            default -> value != PythonConstant.NONE;
        };
    }

    /** Returns the items that a {@code for} loop visits. */
    static Iterable<?> toIterable(Object value) {
        return switch (value) {
            case Range range when !range.equals(Range.ALL) -> range;
            // As in Python, a loop sees the items that its body appends.
            case List<?> list -> (Iterable<?>) () -> createIterator(list::size, index -> list.get((int) index));
            case Set<?> set -> List.copyOf(set);
            case String text -> text.codePoints().mapToObj(Character::toString).toList();
            case Map<?, ?> map -> List.copyOf(map.keySet());
            case Factorization factorization ->
                factorization.parts().stream()
                        .map(part -> FormulaArray.of(part.getValue()))
                        .toList();
            case FormulaArray array
            when array.getRank() > 0 ->
                (Iterable<?>) () -> createIterator(() -> array.getShape()[0], index -> selectItem(array, index));
            default -> throw new FormulaException("cannot iterate over or unpack " + describeValue(value));
        };
    }

    private static Iterator<Object> createIterator(LongSupplier length, LongFunction<Object> itemAtIndex) {
        return new Iterator<>() {
            private long index;

            @Override
            public boolean hasNext() {
                return index < length.getAsLong();
            }

            @Override
            public Object next() {
                return itemAtIndex.apply(index++);
            }
        };
    }

    private static Object selectItem(FormulaArray array, long index) {
        boolean isIndex = array.getRank() == 1 && (array.getType().isInteger() || array.getType() == DType.BOOL);
        return isIndex ? readElement(array.getMatrix(), index) : SubscriptEvaluator.select(array, List.of(index), true);
    }

    /** Returns a new list of the items of {@code value}. */
    static List<Object> toList(Object value) {
        if (value instanceof Range range && !range.equals(Range.ALL)) {
            checkLength(range.size());
        }
        if (value instanceof List<?> list) {
            return new ArrayList<>(list);
        }
        List<Object> items = new ArrayList<>();
        toIterable(value).forEach(items::add);
        return items;
    }

    /** Converts a scalar, a range or a nested list as {@code np.asarray} does. */
    static FormulaArray toArray(Object value) {
        return switch (value) {
            case FormulaArray array -> array;
            case Range _ -> toArray(toList(value));
            case List<?> items
            when items.stream().allMatch(FormulaValues::isHostNumber) -> FormulaArray.of(createColumn(items), 1);
            case List<?> items ->
                stackArrays(items.stream().map(FormulaValues::toArray).toList());
            case Object number
            when isNumeric(number) -> FormulaArray.of(ScalarArithmetic.toMatrix(number, "array", null), 0);
            case String _ ->
                throw new FormulaException(
                        "an array holds only numbers; keep strings in a list, and index it as [names[i] for i in order]");
            default -> throw new FormulaException("expected an array or numbers, but got " + describeValue(value));
        };
    }

    private static boolean isHostNumber(Object value) {
        return value instanceof Number || value instanceof Boolean;
    }

    private static Matrix createColumn(List<?> numbers) {
        if (numbers.isEmpty() || numbers.stream().anyMatch(Double.class::isInstance)) {
            return MatrixFactory.column(numbers.stream()
                    .mapToDouble(number -> toDouble(number, "an element"))
                    .toArray());
        }
        Matrix integers = createIntegerColumn(numbers.stream()
                .mapToLong(number -> toLong(number, "an element"))
                .toArray());
        return numbers.stream().allMatch(Boolean.class::isInstance) ? integers.to(DType.BOOL) : integers;
    }

    static Matrix createIntegerColumn(long[] values) {
        return MatrixFactory.fromRows(new long[][] {values}).reshape(values.length, 1);
    }

    private static FormulaArray stackArrays(List<FormulaArray> items) {
        long[] itemShape = items.getFirst().getShape();
        List<Matrix> columns = new ArrayList<>();
        for (FormulaArray item : items) {
            if (!Arrays.equals(item.getShape(), itemShape)) {
                throw new FormulaException(
                        ErrorCode.SHAPE_MISMATCH,
                        "the items of an array must have one shape, but they have "
                                + items.getFirst().formatShape() + " and " + item.formatShape());
            }
            columns.add(item.flatten());
        }
        return FormulaArray.ofShape(
                MatrixCombinations.vstack(columns), ArrayShapes.splice(itemShape, 0, 0, items.size()));
    }

    /** Converts what a Java function returned. */
    static Object wrapResult(Object result) {
        return switch (result) {
            case Matrix matrix -> FormulaArray.of(matrix);
            case List<?> items -> items.stream().map(FormulaValues::wrapResult).toList();
            default -> result;
        };
    }

    static String describeValue(Object value) {
        return switch (value) {
            case Number _, PythonConstant _ -> value.toString();
            case FormulaArray array -> "an array of shape " + array.formatShape() + " and type " + array.getType();
            case PythonObject instance -> "an instance of " + instance.getType().getName();
            default -> "a " + describeType(getType(value));
        };
    }

    /** Returns the name of {@code type} in error messages. */
    static String describeType(Class<?> type) {
        Class<?> boxed = boxType(type);
        if (boxed == Long.class || boxed == Integer.class) {
            return "integer";
        }
        if (boxed == Double.class || boxed == TrackedNumber.class) {
            return "number";
        }
        if (type == FormulaFunction.class || type == ModuleMember.class) {
            return "function";
        }
        if (type == PythonConstant.class) {
            return "None";
        }
        if (Map.class.isAssignableFrom(type) || Set.class.isAssignableFrom(type)) {
            return Map.class.isAssignableFrom(type) ? "dictionary" : "set";
        }
        return List.class.isAssignableFrom(type) ? "List" : boxed.getSimpleName();
    }
}

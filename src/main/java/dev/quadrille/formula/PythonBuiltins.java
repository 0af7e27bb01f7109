package dev.quadrille.formula;

import dev.quadrille.matrix.Range;
import dev.quadrille.session.Output;
import dev.quadrille.sparse.SparseMatrix;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Python's built-in functions. */
final class PythonBuiltins {
    static final Set<String> NAMES = JavaFunction.splitNames("""
            print len range abs min max sum round divmod pow int float complex bool str repr list tuple dict set enumerate zip
            map filter reversed sorted any all isinstance callable iter next slice format type hasattr getattr super property
            staticmethod classmethod ord chr bin""");

    private static final ParameterList PRINT = new ParameterList("print", List.of("*values", "sep", "end", "flush"));
    private static final ParameterList ENUMERATE = new ParameterList("enumerate", List.of("iterable", "start"));
    private static final ParameterList SORTED = new ParameterList("sorted", List.of("iterable", "*", "key", "reverse"));

    private final CallDispatcher dispatcher;
    private final OperatorEvaluator operators;
    private final boolean isNumPyMode;

    PythonBuiltins(CallDispatcher dispatcher, OperatorEvaluator operators, boolean isNumPyMode) {
        this.dispatcher = dispatcher;
        this.operators = operators;
        this.isNumPyMode = isNumPyMode;
    }

    /** Returns null if {@code name} is not a built-in, or if its arguments select the matrix function of that name. */
    @Nullable
    Object tryCall(String name, CallArguments arguments) {
        if (!NAMES.contains(name)) {
            return null;
        }
        return switch (name) {
            case "print" -> print(arguments);
            case "sorted" -> sort(arguments);
            case "enumerate" -> enumerate(arguments);
            case "dict" -> createDict(arguments);
            case "min", "max" -> findExtreme(name.equals("min"), arguments);
            case "zip" -> callPositional(name, arguments.removeKeyword("strict").values());
            case "round" ->
                arguments.keywords().stream().allMatch("ndigits"::equals)
                        ? callPositional(name, arguments.values())
                        : null;
            case "super" -> createBaseView();
            case "complex" ->
                arguments.values().size() == 1
                        ? dispatcher
                                .getCaller()
                                .tryCall(
                                        name,
                                        CallArguments.of(arguments.values().getFirst(), 0.0))
                        : null;
            default -> arguments.keywords().isEmpty() ? callPositional(name, arguments.values()) : null;
        };
    }

    private @Nullable Object callPositional(String name, List<Object> values) {
        if (values.isEmpty()) {
            return name.equals("list") || name.equals("set") ? callUnary(name, List.of()) : null;
        }
        Object first = values.getFirst();
        return switch (name) {
            case "range" -> createRange(values);
            case "zip" -> zip(values);
            case "next" -> first instanceof ArrayList<?> items ? takeNext(items, values) : null;
            case "slice" ->
                first instanceof FormulaArray array && array.getRank() > 0 || first instanceof SparseMatrix
                        ? null
                        : SliceValue.of(values.size() == 1 ? List.of(PythonConstant.NONE, first) : values);
            case "sum" ->
                values.size() == 2 && isSequence(first)
                        ? sumItems(first, values.getLast())
                        : values.size() == 1 ? callUnary(name, first) : null;
            case "map" ->
                values.size() > 1 && FormulaValues.isFunction(first)
                        ? mapItems(first, values.subList(1, values.size()))
                        : null;
            case "round" -> FormulaValues.isScalar(first) ? round(values) : null;
            default ->
                switch (values.size()) {
                    case 1 -> callUnary(name, first);
                    case 2 -> callBinary(name, first, values.getLast());
                    default -> null;
                };
        };
    }

    private @Nullable Object callBinary(String name, Object first, Object second) {
        return switch (name) {
            case "divmod" ->
                List.of(
                        operators.apply(BinaryOperatorKind.FLOOR_DIVIDE, first, second),
                        operators.apply(BinaryOperatorKind.REMAINDER, first, second));
            case "pow" -> operators.apply(BinaryOperatorKind.POWER, first, second);
            case "isinstance" -> PythonTypes.isInstance(first, second);
            case "format" -> PythonFormatter.formatField(first, second.toString());
            case "hasattr" -> hasAttribute(first, second.toString());
            case "getattr" ->
                first instanceof ModuleMember module
                        ? module.getMember(second.toString())
                        : dispatcher.callMember(first, second.toString(), null);
            case "filter" -> {
                if (!FormulaValues.isFunction(first) && first != PythonConstant.NONE) {
                    yield null;
                }
                List<Object> items = FormulaValues.toList(second);
                items.removeIf(item -> !FormulaValues.isTrue(applyKey(first, item)));
                yield items;
            }
            default -> null;
        };
    }

    private static Object enumerate(CallArguments arguments) {
        var bound = ENUMERATE.bind(arguments);
        Object iterable = ENUMERATE.requireArgument(bound, 0);
        long start = FormulaValues.toLong(Objects.requireNonNullElse(bound[1], 0L), "start");
        return zip(List.of(Range.of(start, start + getLength(iterable), 1), iterable));
    }

    private static @Nullable Object createDict(CallArguments arguments) {
        List<Object> positional = arguments.getPositional();
        if (positional.size() > 1) {
            return null;
        }
        Map<Object, Object> dict =
                PythonCollections.createDict(positional.isEmpty() ? List.of() : positional.getFirst());
        arguments.keywords().forEach(keyword -> dict.put(keyword, arguments.findKeyword(keyword)));
        return dict;
    }

    private List<Object> mapItems(Object function, List<Object> iterables) {
        List<Object> results = zip(iterables);
        results.replaceAll(
                items -> dispatcher.callValue(function, new CallArguments(FormulaValues.toList(items), List.of())));
        return results;
    }

    /** A {@code function} that is null or {@code None} is the identity. */
    private Object applyKey(@Nullable Object function, Object item) {
        return function == null || function == PythonConstant.NONE
                ? item
                : dispatcher.callValue(function, CallArguments.of(item));
    }

    /** Returns a new list. The sort is stable, also in reverse. */
    List<Object> sort(CallArguments arguments) {
        var bound = SORTED.bind(arguments);
        Comparator<Map.Entry<Object, Object>> order = Map.Entry.comparingByKey(PythonCollections::compareValues);
        return FormulaValues.toList(SORTED.requireArgument(bound, 0)).stream()
                .map(item -> Map.entry(FormulaValues.readScalar(applyKey(bound[2], item)), item))
                .sorted(bound[3] != null && FormulaValues.isTrue(bound[3]) ? order.reversed() : order)
                .map(Map.Entry::getValue)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private @Nullable Object callUnary(String name, Object value) {
        boolean isSequence = isSequence(value);
        return switch (name) {
            case "len" ->
                value instanceof PythonObject
                        ? dispatcher.callMember(value, "__len__", CallArguments.NONE)
                        : getLength(value);
            case "type" -> PythonTypes.getType(value);
            case "property", "staticmethod", "classmethod" -> new PythonClass.DecoratedMethod(name, value);
            case "ord" -> value instanceof String text && !text.isEmpty() ? (Object) (long) text.codePointAt(0) : null;
            case "chr" ->
                FormulaValues.readScalar(value) instanceof Long code && code >= 0 && code <= Character.MAX_CODE_POINT
                        ? Character.toString(code.intValue())
                        : null;
            case "bin" -> PythonFormatter.formatField(value, "b").replaceFirst("^(-?)", "$10b");
            case "abs" ->
                switch (value) {
                    case Double number -> Math.abs(number);
                    case Long integer -> integer < 0 ? operators.negate(integer) : integer;
                    default -> null;
                };
            case "int" -> toInteger(value);
            case "float" -> toFloat(value);
            case "bool" -> FormulaValues.isTrue(value);
            case "str" -> formatValue(value);
            case "callable" -> FormulaValues.isFunction(value);
            case "repr" -> PythonFormatter.formatItem(value);
            case "set" -> PythonCollections.createSet(value);
            case "list", "iter" -> FormulaValues.toList(value);
            case "tuple" -> List.copyOf(FormulaValues.toList(value));
            case "reversed" ->
                value instanceof Range range
                        ? range.reversed()
                        : new ArrayList<>(FormulaValues.toList(value).reversed());
            case "any" -> isSequence ? FormulaValues.toList(value).stream().anyMatch(FormulaValues::isTrue) : null;
            case "all" -> isSequence ? FormulaValues.toList(value).stream().allMatch(FormulaValues::isTrue) : null;
            case "sum" -> isSequence ? sumItems(value, 0L) : rejectRowSum(value);
            default -> null;
        };
    }

    private static boolean isSequence(Object value) {
        return value instanceof Collection<?> || value instanceof Range || value instanceof Map<?, ?>;
    }

    /** An iterator is a list, from which this removes the first item. {@code arguments} may end in a default value. */
    private static Object takeNext(List<?> iterator, List<Object> arguments) {
        if (iterator.isEmpty() && arguments.size() == 1) {
            throw FormulaException.createRaised("StopIteration", "the iterator has no more items");
        }
        return iterator.isEmpty() ? arguments.getLast() : iterator.removeFirst();
    }

    private Object createBaseView() {
        StatementExecutor executor = dispatcher.getExecutor();
        if (executor.findValue(PythonClass.BASE_VARIABLE) instanceof PythonClass base
                && executor.findValue("self") instanceof PythonObject instance) {
            return new PythonObject.BaseView(base, instance);
        }
        throw new FormulaException("super() needs a method whose first parameter is self");
    }

    private static boolean hasAttribute(Object value, String name) {
        return switch (value) {
            case PythonObject instance -> instance.hasAttribute(name);
            case FormulaArray array ->
                List.of("shape", "ndim", "size", "dtype", "T").contains(name)
                        || NumPyLibrary.findArrayMethod(name) != null
                        || (array.getRank() > 0 && name.matches("__len__|__iter__"));
            case ModuleMember module -> NumPyLibrary.listMembers(module + ".").anyMatch(name::equals);
            default ->
                name.matches("__len__|__iter__")
                        ? isSequence(value)
                        : name.equals("__call__") && FormulaValues.isFunction(value);
        };
    }

    private String formatValue(Object value) {
        return PythonFormatter.formatValue(PythonObject.toDisplayed(dispatcher, value));
    }

    private Object sumItems(Object sequence, Object start) {
        Object total = start;
        for (Object item : FormulaValues.toList(sequence)) {
            total = operators.apply(BinaryOperatorKind.ADD, total, item);
        }
        return total;
    }

    private @Nullable Object rejectRowSum(Object value) {
        if (isNumPyMode && value instanceof FormulaArray array && array.getRank() > 1 && !array.isFromJava()) {
            throw new FormulaException(
                    "Python's sum adds rows, and Quadrille's all elements; write np.sum(x, axis=0) or np.sum(x)");
        }
        return null;
    }

    private static long getLength(Object value) {
        return switch (value) {
            case FormulaArray array when array.getRank() > 0 -> array.getShape()[0];
            case Collection<?> items -> items.size();
            case Map<?, ?> map -> map.size();
            case String text -> text.codePointCount(0, text.length());
            case Range range -> range.size();
            default -> throw new FormulaException(FormulaValues.describeValue(value) + " has no length");
        };
    }

    static Object toInteger(Object value) {
        if (FormulaValues.readScalar(value) instanceof Long integer) {
            return integer;
        }
        if (value instanceof String text) {
            return parseNumber(text, Long::valueOf);
        }
        return NumberOperations.truncate(
                FormulaValues.toDouble(value, "the argument of int"), FormulaException.UNKNOWN_OFFSET);
    }

    private static Object parseNumber(String text, Function<String, Number> parser) {
        try {
            return parser.apply(text.strip());
        } catch (NumberFormatException invalid) {
            throw FormulaException.createRaised("ValueError", "cannot convert \"" + text + "\" to a number");
        }
    }

    /** A floating-point element keeps its gradient. */
    private static Object toFloat(Object value) {
        return switch (value) {
            case TrackedNumber _ -> value;
            case FormulaArray array
            when array.getSize() == 1 && array.getType().isFloating() -> TrackedNumber.of(array.flatten());
            case String text ->
                switch (text) {
                    case "inf" -> Double.POSITIVE_INFINITY;
                    case "-inf" -> Double.NEGATIVE_INFINITY;
                    case "nan" -> Double.NaN;
                    default -> parseNumber(text, Double::valueOf);
                };
            default -> FormulaValues.toDouble(value, "the argument of float");
        };
    }

    private @Nullable Object round(List<Object> values) {
        if (values.size() == 1) {
            Object scalar = FormulaValues.readScalar(values.getFirst());
            return isNumPyMode ? toInteger(scalar instanceof Double number ? Math.rint(number) : scalar) : null;
        }
        double number = FormulaValues.toDouble(values.getFirst(), "the argument of round");
        int digits = Math.clamp(FormulaValues.toLong(values.getLast(), "ndigits"), -400, 400);
        if (FormulaValues.readScalar(values.getFirst()) instanceof Long integer) {
            return BigDecimal.valueOf(integer)
                    .setScale(digits, RoundingMode.HALF_EVEN)
                    .longValue();
        }
        return Double.isFinite(number)
                ? new BigDecimal(number)
                        .setScale(digits, RoundingMode.HALF_EVEN)
                        .doubleValue()
                : number;
    }

    private static @Nullable Range createRange(List<Object> values) {
        long[] bounds = new long[values.size()];
        for (int i = 0; i < bounds.length; i++) {
            bounds[i] = FormulaValues.toLong(values.get(i), "an argument of range");
        }
        return switch (bounds.length) {
            case 1 -> Range.of(0, bounds[0], 1);
            case 2 -> Range.of(bounds[0], bounds[1], 1);
            case 3 -> Range.of(bounds[0], bounds[1], bounds[2]);
            default -> null;
        };
    }

    private static List<Object> zip(List<Object> iterables) {
        FormulaValues.checkLength(
                iterables.stream().mapToLong(PythonBuiltins::getLength).min().orElse(0));
        List<Iterator<?>> iterators = iterables.stream()
                .<Iterator<?>>map(iterable -> FormulaValues.toIterable(iterable).iterator())
                .toList();
        List<Object> tuples = new ArrayList<>();
        while (iterators.stream().allMatch(Iterator::hasNext)) {
            tuples.add(iterators.stream().map(Iterator::next).toList());
        }
        return tuples;
    }

    private @Nullable Object findExtreme(boolean isMinimum, CallArguments arguments) {
        Object key = arguments.findKeyword("key");
        List<Object> values = arguments.getPositional();
        if (values.isEmpty() || !List.of("key", "default").containsAll(arguments.keywords())) {
            return null;
        }
        boolean isIterable = values.size() == 1 && (key != null || isSequence(values.getFirst()));
        Object best = null;
        Object bestKey = PythonConstant.NONE;
        for (Object item : isIterable ? FormulaValues.toIterable(values.getFirst()) : values) {
            if (key == null
                    && !FormulaValues.isScalar(item)
                    && !(isIterable && (item instanceof String || item instanceof List<?>))) {
                return null;
            }
            Object itemKey = FormulaValues.readScalar(applyKey(key, item));
            if (best == null || (isMinimum ? isLess(itemKey, bestKey) : isLess(bestKey, itemKey))) {
                best = item;
                bestKey = itemKey;
            }
        }
        best = best != null ? best : arguments.findKeyword("default");
        if (best == null) {
            throw new FormulaException("an empty sequence has no minimum or maximum");
        }
        return best;
    }

    private static boolean isLess(Object left, Object right) {
        Object result = ScalarArithmetic.applyOperator(BinaryOperatorKind.LESS, left, right);
        return result != null ? result.equals(true) : PythonCollections.compareValues(left, right) < 0;
    }

    /** Outside NumPy mode, a single matrix is displayed in the front end's richest form. */
    private Object print(CallArguments arguments) {
        var bound = PRINT.bind(arguments);
        List<Object> values = arguments.getPositional();
        if (!isNumPyMode
                && values.size() == 1
                && values.getFirst() instanceof FormulaArray array
                && array.getRank() > 1) {
            Output.current().show(array.getMatrix());
            return PythonConstant.NONE;
        }
        String separator = PythonFormatter.formatValue(Objects.requireNonNullElse(bound[1], " "));
        String text = values.stream().map(this::formatValue).collect(Collectors.joining(separator));
        if (bound[2] instanceof String end) {
            System.out.print(text + end);
        } else {
            Output.current().print(text);
        }
        return PythonConstant.NONE;
    }
}

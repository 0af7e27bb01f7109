package dev.quadrille.formula;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Python's lists, tuples, dictionaries, sets and strings: their keys, order and methods. */
final class PythonCollections {
    private PythonCollections() {}

    /** Returns the hashable form of {@code value}. An integer and an equal float are one key among {@code existingKeys}. */
    static Object createKey(Object value, Set<?> existingKeys) {
        Object key = FormulaValues.readScalar(value);
        if (key instanceof List<?> parts) {
            return parts.stream().map(part -> createKey(part, Set.of())).toList();
        }
        if (key instanceof FormulaArray array) {
            throw new FormulaException("an array of shape " + array.formatShape() + " cannot be a key; write tuple(x)");
        }
        if (key instanceof Number number && number.doubleValue() == Math.rint(number.doubleValue())) {
            Object equalKey = key instanceof Long ? (Object) number.doubleValue() : (Object) number.longValue();
            return existingKeys.contains(equalKey) && OperatorEvaluator.areEqual(key, equalKey) ? equalKey : key;
        }
        return key;
    }

    /** Each of {@code sources} is a dictionary or a sequence of pairs. */
    static Map<Object, Object> createDict(Object... sources) {
        Map<Object, Object> dict = new LinkedHashMap<>();
        for (Object pairs : sources) {
            updateDict(dict, pairs);
        }
        return dict;
    }

    private static void updateDict(Map<Object, Object> dict, Object pairs) {
        for (Object item : pairs instanceof Map<?, ?> map ? listItems(map) : FormulaValues.toList(pairs)) {
            List<Object> pair = FormulaValues.toList(item);
            if (pair.size() != 2) {
                throw new FormulaException(
                        "an item of a dictionary is a key and a value, not " + pair.size() + " values");
            }
            dict.put(createKey(pair.getFirst(), dict.keySet()), pair.getLast());
        }
    }

    private static List<Object> listItems(Map<?, ?> dict) {
        List<Object> items = new ArrayList<>();
        dict.forEach((key, value) -> items.add(List.of(key, value)));
        return items;
    }

    static Set<Object> createSet(Object items) {
        Set<Object> set = new LinkedHashSet<>();
        FormulaValues.toIterable(items).forEach(item -> set.add(createKey(item, set)));
        return set;
    }

    /** Returns null if sets have no such {@code operator}. */
    static @Nullable Object combineSets(BinaryOperatorKind operator, Set<?> left, Set<?> right) {
        Set<Object> result = new LinkedHashSet<>(left);
        switch (operator) {
            case OR -> right.forEach(item -> result.add(createKey(item, result)));
            case AND -> result.removeIf(item -> !right.contains(createKey(item, right)));
            case SUBTRACT -> result.removeIf(item -> right.contains(createKey(item, right)));
            case XOR ->
                right.forEach(item -> {
                    if (!result.remove(createKey(item, result))) {
                        result.add(item);
                    }
                });
            default -> {
                boolean isSubset = left.stream().allMatch(item -> right.contains(createKey(item, right)));
                boolean isSuperset = right.stream().allMatch(item -> left.contains(createKey(item, left)));
                // NaN is unordered, as are two sets of which neither contains the other.
                double order = isSubset ? (isSuperset ? 0 : -1) : isSuperset ? 1 : Double.NaN;
                return operator.isComparison() ? ScalarArithmetic.applyOperator(operator, order, 0.0) : null;
            }
        }
        return result;
    }

    /** Orders numbers, strings, and sequences of those, as Python's {@code <} does. */
    static int compareValues(Object left, Object right) {
        if (left instanceof String first && right instanceof String second) {
            return first.compareTo(second);
        }
        if (left instanceof List<?> first && right instanceof List<?> second) {
            for (int i = 0; i < Math.min(first.size(), second.size()); i++) {
                int order = compareValues(first.get(i), second.get(i));
                if (order != 0) {
                    return order;
                }
            }
            return Integer.compare(first.size(), second.size());
        }
        if (FormulaValues.readScalar(left) instanceof Long first
                && FormulaValues.readScalar(right) instanceof Long second) {
            return Long.compare(first, second);
        }
        // Adding 0 makes -0.0 equal to 0.0.
        return Double.compare(
                FormulaValues.toDouble(left, "a compared value") + 0.0,
                FormulaValues.toDouble(right, "a compared value") + 0.0);
    }

    @SuppressWarnings("unchecked") // A formula's collections hold any value.
    static Object callMethod(Object receiver, String name, CallArguments call, PythonBuiltins builtins) {
        List<Object> arguments = call.values();
        Object result = null;
        if (receiver instanceof ArrayList<?> list && name.equals("append") && arguments.size() == 1) {
            // This is common in loops, so it avoids building the key of the switch.
            FormulaValues.checkLength(list.size() + 1L);
            ((List<Object>) list).add(arguments.getFirst());
            result = PythonConstant.NONE;
        } else if (receiver instanceof ArrayList<?> list && name.equals("sort")) {
            List<Object> sorted = builtins.sort(call.prepend(list));
            Collections.copy((List<Object>) list, sorted);
            result = PythonConstant.NONE;
        } else if (receiver instanceof String template && name.equals("format")) {
            result = PythonFormatter.formatTemplate(template, call);
        } else if (call.keywords().isEmpty()) {
            String method = name + "/" + arguments.size();
            result = switch (receiver) {
                case ArrayList<?> list -> callListMethod((List<Object>) list, method, arguments);
                case List<?> tuple -> callSequenceMethod(tuple, method, arguments);
                case Map<?, ?> map -> callDictMethod((Map<Object, Object>) map, method, arguments);
                case Set<?> set -> callSetMethod((Set<Object>) set, method, arguments);
                case String text -> callStringMethod(text, method, arguments);
                default -> null;
            };
        }
        if (result == null) {
            throw new FormulaException(FormulaValues.describeValue(receiver) + " has no method " + name + " with "
                    + (call.keywords().isEmpty() ? arguments.size() : "keyword") + " arguments"
                    + (receiver instanceof List<?> ? "; convert it with np.array" : ""));
        }
        return result;
    }

    private static @Nullable Object callListMethod(List<Object> list, String method, List<Object> arguments) {
        switch (method) {
            case "extend/1" -> list.addAll(FormulaValues.toList(arguments.getFirst()));
            case "insert/2" -> {
                long index = FormulaValues.toLong(arguments.getFirst(), "the index of insert");
                list.add(Math.clamp(index < 0 ? index + list.size() : index, 0, list.size()), arguments.getLast());
            }
            case "remove/1" -> list.remove(findIndex(list, arguments.getFirst()));
            case "reverse/0" -> Collections.reverse(list);
            case "clear/0" -> list.clear();
            case "copy/0" -> {
                return new ArrayList<>(list);
            }
            case "pop/0", "pop/1" -> {
                return list.remove(
                        SubscriptEvaluator.resolveListIndex(list, arguments.isEmpty() ? -1L : arguments.getFirst()));
            }
            default -> {
                return callSequenceMethod(list, method, arguments);
            }
        }
        FormulaValues.checkLength(list.size());
        return PythonConstant.NONE;
    }

    private static @Nullable Object callSequenceMethod(List<?> items, String method, List<Object> arguments) {
        return switch (method) {
            case "index/1" -> (long) findIndex(items, arguments.getFirst());
            case "count/1" ->
                items.stream()
                        .filter(item -> OperatorEvaluator.areEqual(item, arguments.getFirst()))
                        .count();
            default -> null;
        };
    }

    private static int findIndex(List<?> items, Object value) {
        return IntStream.range(0, items.size())
                .filter(i -> OperatorEvaluator.areEqual(items.get(i), value))
                .findFirst()
                .orElseThrow(() -> new FormulaException(PythonFormatter.formatValue(value) + " is not in the list"));
    }

    private static @Nullable Object callDictMethod(Map<Object, Object> dict, String method, List<Object> arguments) {
        return switch (method) {
            case "keys/0" -> new ArrayList<>(dict.keySet());
            case "values/0" -> new ArrayList<>(dict.values());
            case "items/0" -> listItems(dict);
            case "copy/0" -> new LinkedHashMap<>(dict);
            case "get/1", "get/2" ->
                dict.getOrDefault(
                        createKey(arguments.getFirst(), dict.keySet()),
                        arguments.size() == 2 ? arguments.getLast() : PythonConstant.NONE);
            case "setdefault/2" ->
                dict.computeIfAbsent(createKey(arguments.getFirst(), dict.keySet()), _ -> arguments.getLast());
            case "pop/1" -> {
                Object value = SubscriptEvaluator.select(dict, arguments, true);
                dict.remove(createKey(arguments.getFirst(), dict.keySet()));
                yield value;
            }
            case "pop/2" ->
                Objects.requireNonNullElse(
                        dict.remove(createKey(arguments.getFirst(), dict.keySet())), arguments.getLast());
            case "clear/0" -> {
                dict.clear();
                yield PythonConstant.NONE;
            }
            case "update/1" -> {
                updateDict(dict, arguments.getFirst());
                yield PythonConstant.NONE;
            }
            default -> null;
        };
    }

    private static @Nullable Object callSetMethod(Set<Object> set, String method, List<Object> arguments) {
        switch (method) {
            case "copy/0" -> {
                return createSet(set);
            }
            case "union/1", "intersection/1", "difference/1", "issubset/1", "issuperset/1" -> {
                BinaryOperatorKind operator = switch (method) {
                    case "union/1" -> BinaryOperatorKind.OR;
                    case "intersection/1" -> BinaryOperatorKind.AND;
                    case "difference/1" -> BinaryOperatorKind.SUBTRACT;
                    case "issubset/1" -> BinaryOperatorKind.LESS_OR_EQUAL;
                    default -> BinaryOperatorKind.GREATER_OR_EQUAL;
                };
                return combineSets(operator, set, createSet(arguments.getFirst()));
            }
            case "add/1" -> set.add(createKey(arguments.getFirst(), set));
            case "discard/1" -> set.remove(createKey(arguments.getFirst(), set));
            case "remove/1" -> {
                if (!set.remove(createKey(arguments.getFirst(), set))) {
                    throw new FormulaException(
                            PythonFormatter.formatValue(arguments.getFirst()) + " is not in the set");
                }
            }
            case "update/1" ->
                FormulaValues.toIterable(arguments.getFirst()).forEach(item -> set.add(createKey(item, set)));
            default -> {
                return null;
            }
        }
        return PythonConstant.NONE;
    }

    private static @Nullable Object callStringMethod(String text, String method, List<Object> arguments) {
        String argument = arguments.isEmpty() ? "" : PythonFormatter.formatValue(arguments.getFirst());
        return switch (method) {
            case "join/1" ->
                FormulaValues.toList(arguments.getFirst()).stream()
                        .map(PythonFormatter::formatValue)
                        .collect(Collectors.joining(text));
            case "upper/0" -> text.toUpperCase(Locale.ROOT);
            case "lower/0" -> text.toLowerCase(Locale.ROOT);
            case "strip/0" -> text.strip();
            case "split/0" ->
                text.isBlank()
                        ? new ArrayList<>()
                        : new ArrayList<>(List.of(text.strip().split("\\s+")));
            case "split/1" -> new ArrayList<>(List.of(text.split(Pattern.quote(argument), -1)));
            case "startswith/1" -> text.startsWith(argument);
            case "endswith/1" -> text.endsWith(argument);
            case "replace/2" -> {
                String replacement = arguments.getLast().toString();
                FormulaValues.checkLength((text.length() + 1L) * Math.max(replacement.length(), 1));
                yield text.replace(argument, replacement);
            }
            case "count/1" -> text.split(Pattern.quote(argument), -1).length - 1L;
            case "find/1", "index/1" -> {
                if (method.equals("index/1") && !text.contains(argument)) {
                    throw FormulaException.createRaised("ValueError", "substring not found");
                }
                yield (long) text.indexOf(argument);
            }
            case "center/1" -> PythonFormatter.formatField(text, "^" + argument);
            case "zfill/1" -> PythonFormatter.formatField(text, "0" + argument);
            case "ljust/1" -> PythonFormatter.formatField(text, "<" + argument);
            case "rjust/1" -> PythonFormatter.formatField(text, ">" + argument);
            default -> null;
        };
    }
}

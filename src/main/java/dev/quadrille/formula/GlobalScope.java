package dev.quadrille.formula;

import dev.quadrille.formula.ExportedValues.ArrayProperties;
import dev.quadrille.help.NameSuggester;
import dev.quadrille.matrix.Matrix;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The top-level names of one run: first its assignments, then the caller's variables, then the constants. */
final class GlobalScope {
    /** The assignment target whose value is not returned to the caller. */
    private static final String DISCARD = "_";

    private final FunctionRegistry registry;
    private final Map<String, ?> variables;
    private final ExportedValues exported;
    private final boolean isNumPyMode;
    private final Map<String, Binding> bindings = new LinkedHashMap<>();

    /** Also has the predefined names that were read. Each name is interned, which makes the lookup faster. */
    private final IdentityHashMap<String, Binding> bindingsByIdentity = new IdentityHashMap<>();

    /** The caller's variables that were read and not assigned, as {@link #toJava} converted them at that time. */
    private final Map<String, Object> snapshots = new HashMap<>();

    /** Variables that share a matrix share an array. */
    private final Map<Matrix, FormulaArray> importedArrays = new IdentityHashMap<>();

    /** The result of looking for a function among the caller's variables, by name. */
    private final Map<String, Optional<Object>> callerFunctions = new HashMap<>();

    private static final class Binding {
        Object value;
        boolean isVariable;
        boolean isAssigned;

        Binding(Object value) {
            this.value = value;
        }
    }

    GlobalScope(FunctionRegistry registry, Map<String, ?> variables, ExportedValues exported, boolean isNumPyMode) {
        this.registry = registry;
        this.variables = variables;
        this.exported = exported;
        this.isNumPyMode = isNumPyMode;
    }

    boolean isVariable(String name) {
        return bindings.containsKey(name) || variables.containsKey(name);
    }

    /** Returns the function in the variable {@code name}, or null. Any other variable does not shadow a function. */
    @Nullable
    Object findFunction(String name) {
        Binding binding = bindingsByIdentity.get(name);
        if (binding != null && binding.isVariable) {
            return FormulaValues.isFunction(binding.value) ? binding.value : null;
        }
        Optional<Object> function = callerFunctions.get(name);
        if (function == null) {
            function = Optional.<Object>ofNullable(variables.get(name)).filter(FormulaValues::isFunction);
            callerFunctions.put(name, function);
        }
        return function.orElse(null);
    }

    Object resolveName(String name) {
        Binding binding = bindingsByIdentity.get(name);
        return binding != null ? binding.value : importName(name);
    }

    private Object importName(String name) {
        Object value;
        if (variables.containsKey(name)) {
            value = fromJava(variables.get(name), name);
            snapshots.put(name, toJava(value, false));
            value = value instanceof Double number ? exported.restoreNumber(name, number) : value;
            bind(name, value);
            return value;
        }
        value = registry.getConstants().getOrDefault(name, ModuleMember.PREDEFINED.get(name));
        if (name.equals("__name__")) {
            value = "__main__";
        } else if (value == null && PythonBuiltins.NAMES.contains(name)) {
            value = new ModuleMember(name, null);
        }
        if (value == null) {
            throw new FormulaException("unknown name \"" + name + "\"" + formatHint(name));
        }
        bindingsByIdentity.put(name, new Binding(value));
        return value;
    }

    void assign(String name, Object value) {
        Binding binding = bindingsByIdentity.get(name);
        if (binding != null && binding.isAssigned) {
            binding.value = value;
            return;
        }
        bind(name, value).isAssigned = true;
        snapshots.remove(name);
    }

    private Binding bind(String name, Object value) {
        var binding = new Binding(value);
        binding.isVariable = true;
        bindings.put(name, binding);
        bindingsByIdentity.put(name, binding);
        return binding;
    }

    /** Returns the Java value of each name that was assigned, or whose array or list was modified. */
    Map<String, Object> exportChanges() {
        Map<String, Object> changes = new LinkedHashMap<>();
        bindings.forEach((name, binding) -> {
            Object value = binding.value;
            if (!name.equals(DISCARD) && !toJava(value, false).equals(snapshots.get(name))) {
                changes.put(name, toJava(value, true));
            }
        });
        changes.keySet()
                .forEach(name -> exported.recordVariable(name, Objects.requireNonNull(bindings.get(name)).value));
        return changes;
    }

    /** {@code recordsRanks} is whether later runs may read the result. */
    Object toJava(Object value, boolean recordsRanks) {
        return switch (value) {
            case FormulaArray array -> {
                Matrix matrix = array.getMatrix();
                if (recordsRanks && importedArrays.get(matrix) != array) {
                    exported.recordArray(matrix, new ArrayProperties(array.getRank(), isNumPyMode));
                }
                yield matrix;
            }
            case TrackedNumber _ -> FormulaValues.readScalar(value);
            case NamedTuple tuple -> tuple.mapItems(item -> toJava(item, recordsRanks));
            case ArrayList<?> items ->
                items.stream().map(item -> toJava(item, recordsRanks)).toList();
            // The class tells a later run that this list is a tuple.
            case List<?> tuple -> toJava(new NamedTuple("", tuple), recordsRanks);
            case Set<?> set -> new LinkedHashSet<>(set);
            case Map<?, ?> map -> {
                Map<Object, Object> converted = new LinkedHashMap<>();
                map.forEach((key, item) -> converted.put(key, toJava(item, recordsRanks)));
                yield converted;
            }
            default -> value;
        };
    }

    /** Converts the value of the variable {@code name}, so that every number is a {@code Long} or a {@code Double}. */
    private Object fromJava(@Nullable Object value, String name) {
        return switch (value) {
            case null -> throw new FormulaException(name + " holds null; give it a value");
            case Matrix matrix ->
                importedArrays.computeIfAbsent(
                        matrix,
                        _ -> exported.findArray(matrix) instanceof ArrayProperties properties
                                ? FormulaArray.of(matrix, properties.rank())
                                : FormulaArray.fromJava(matrix));
            case Byte _, Short _, Integer _ -> ((Number) value).longValue();
            case String[] arguments -> new ArrayList<>(List.of(arguments));
            case Float singlePrecision -> singlePrecision.doubleValue();
            case NamedTuple tuple -> tuple.mapItems(item -> fromJava(item, name));
            case List<?> items ->
                items.stream().map(item -> fromJava(item, name)).collect(Collectors.toCollection(ArrayList::new));
            case Map<?, ?> map -> {
                Map<Object, Object> converted = new LinkedHashMap<>();
                map.forEach((key, item) ->
                        converted.put(key instanceof List<?> ? key : fromJava(key, name), fromJava(item, name)));
                yield converted;
            }
            case Set<?> set -> PythonCollections.createSet(fromJava(new ArrayList<>(set), name));
            case PythonCallable _, ModuleMember _, NumPyGenerator _, SliceValue _ -> value;
            case InaccessibleVariable variable -> throw new FormulaException(name + " " + variable.reason());
            case Object other when registry.isValueType(FormulaValues.getType(other)) -> other;
            default ->
                throw new FormulaException(name + " holds a " + value.getClass().getSimpleName()
                        + ", but formulas work on matrices and numbers; convert it in Java first");
        };
    }

    private String formatHint(String name) {
        if (registry.hasFunction(name)) {
            return "; to call the function, write " + name + "(...)";
        }
        if (name.equals("linalg") || name.equals("random")) {
            return "; write np." + name;
        }
        Stream<String> known = Stream.of(bindings, variables, registry.getConstants())
                .flatMap(names -> names.keySet().stream().sorted());
        return NameSuggester.findMisspelling(name, known)
                .map(suggestion -> "; did you mean " + suggestion + "?")
                .orElse("; give it a value first");
    }
}

package dev.quadrille.formula;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A class that a formula has defined, with at most one base class. */
final class PythonClass implements PythonCallable {
    /** The variable through which {@code super()} finds the base class. */
    static final String BASE_VARIABLE = "__base__";

    private final String name;
    private final @Nullable PythonClass base;
    private final List<String> fields;
    private final Map<String, Object> attributes = new HashMap<>();

    /** A function under the decorator {@code property}, {@code staticmethod} or {@code classmethod}. */
    record DecoratedMethod(String decorator, Object function) {}

    /** {@code fields} are the annotated names of the class body. */
    PythonClass(String name, @Nullable PythonClass base, List<String> fields) {
        this.name = name;
        this.base = base;
        this.fields = new ArrayList<>(base == null ? List.of() : base.fields);
        fields.stream().filter(field -> !this.fields.contains(field)).forEach(this.fields::add);
        attributes.put("__name__", name);
    }

    @Nullable
    Object findAttribute(String attribute) {
        Object value = attributes.get(attribute);
        return value != null || base == null ? value : base.findAttribute(attribute);
    }

    void setAttribute(String attribute, Object value) {
        attributes.put(attribute, value);
    }

    /** Returns {@code attribute} as it is seen through {@code instance}, or through the class if that is null. */
    Object bindAttribute(CallDispatcher dispatcher, String attribute, @Nullable PythonObject instance) {
        return switch (findAttribute(attribute)) {
            case null -> throw new FormulaException(name + " has no attribute " + attribute);
            case DecoratedMethod(String decorator, Object function) ->
                switch (decorator) {
                    case "classmethod" -> bindReceiver(function, this);
                    case "property" ->
                        instance == null ? function : dispatcher.callValue(function, CallArguments.of(instance));
                    default -> function;
                };
            case Object value ->
                instance != null
                                && value instanceof PythonCallable
                                && !(value instanceof PythonClass || value instanceof PythonObject)
                        ? bindReceiver(value, instance)
                        : value;
        };
    }

    private static PythonCallable bindReceiver(Object function, Object receiver) {
        return (dispatcher, arguments) -> dispatcher.callValue(function, arguments.prepend(receiver));
    }

    boolean isSubclassOf(Object other) {
        return this == other || (base != null && base.isSubclassOf(other));
    }

    /** Adds the {@code __init__} and {@code __repr__} of a dataclass, and returns this class. */
    PythonClass addDataclassMethods() {
        var parameters = new ParameterList(name, fields);
        attributes.putIfAbsent("__init__", (PythonCallable) (dispatcher, arguments) -> {
            var instance = (PythonObject) arguments.values().getFirst();
            var bound = parameters.bind(arguments.removeFirst());
            for (int i = 0; i < bound.length; i++) {
                bound[i] = bound[i] != null ? bound[i] : findAttribute(fields.get(i));
                instance.setField(fields.get(i), parameters.requireArgument(bound, i));
            }
            return instance.getType().findAttribute("__post_init__") == null
                    ? PythonConstant.NONE
                    : dispatcher.callMember(instance, "__post_init__", CallArguments.NONE);
        });
        attributes.putIfAbsent("__repr__", (PythonCallable) (dispatcher, arguments) -> fields.stream()
                .map(field -> field + "="
                        + PythonFormatter.formatItem(
                                dispatcher.callMember(arguments.values().getFirst(), field, null)))
                .collect(Collectors.joining(", ", name + "(", ")")));
        return this;
    }

    @Override
    public Object call(CallDispatcher dispatcher, CallArguments arguments) {
        var instance = new PythonObject(this);
        if (findAttribute("__init__") != null || !arguments.values().isEmpty()) {
            dispatcher.callValue(bindAttribute(dispatcher, "__init__", instance), arguments);
        }
        return instance;
    }

    String getName() {
        return name;
    }

    @Override
    public String toString() {
        return "<class '" + name + "'>";
    }
}

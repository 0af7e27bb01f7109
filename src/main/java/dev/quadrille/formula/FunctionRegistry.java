package dev.quadrille.formula;

import dev.quadrille.help.NameSuggester;
import dev.quadrille.matrix.InPlaceOps;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.PrintOptions;
import dev.quadrille.matrix.Range;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The functions and constants of formulas, discovered by reflection.
 *
 * <p>A public method is exposed if it takes and returns only value types, does not modify a matrix and takes no file
 * path. The value types are the scalars, enums, and the public result types of the functions.
 * No other object can enter a formula, so no other object's methods can be called.
 */
final class FunctionRegistry {
    private static final Set<String> METHODS_OF_OBJECT =
            Stream.of(Object.class.getMethods()).map(Method::getName).collect(Collectors.toUnmodifiableSet());

    private static final Set<Class<?>> SCALAR_TYPES =
            Set.of(Long.class, Integer.class, Double.class, Boolean.class, String.class);

    /** Packages whose types expose the graph, or have effects beyond computing values. */
    private static final Pattern EXCLUDED_PACKAGES = Pattern.compile(
            "dev\\.quadrille\\.(cluster|graph|compiler|device|runtime|session|io|plot|display|matrix\\.[a-z]\\w*)\\b.*");

    private final Set<Class<?>> objectTypes = new LinkedHashSet<>(List.of(Matrix.class, Range.class));
    private final Map<String, JavaFunction> functions = new HashMap<>();
    private final Set<String> excludedNames = new HashSet<>();
    private final Map<String, Object> constants = new TreeMap<>(Map.<String, Object>of(
            "pi", Math.PI,
            "e", Math.E,
            "inf", Double.POSITIVE_INFINITY,
            "nan", Double.NaN,
            "True", true,
            "False", false,
            "true", true,
            "false", false,
            "ALL", Range.ALL));

    /** Registers the static methods declared in {@code freeFunctions}, and the instance methods of value types. */
    FunctionRegistry(List<Class<?>> freeFunctions) {
        freeFunctions.forEach(owner -> addResultTypes(owner.getDeclaredMethods()));
        addResultTypes(Matrix.class.getMethods());
        for (Class<?> owner : freeFunctions) {
            registerMethods(owner, owner.getDeclaredMethods(), Overload::isStatic);
        }
        for (Class<?> owner : objectTypes) {
            registerMethods(owner, owner.getMethods(), overload -> !overload.isStatic());
        }
    }

    private void addResultTypes(Method[] methods) {
        for (Method method : methods) {
            Class<?> type = method.getReturnType();
            if (Modifier.isPublic(method.getModifiers())
                    && Modifier.isPublic(type.getModifiers())
                    && type.getName().startsWith("dev.quadrille.")
                    && !EXCLUDED_PACKAGES.matcher(type.getName()).matches()
                    && type != PrintOptions.class
                    && type.getTypeParameters().length == 0
                    && objectTypes.add(type)) {
                addResultTypes(type.getMethods());
            }
        }
    }

    boolean isValueType(Class<?> type) {
        return SCALAR_TYPES.contains(FormulaValues.boxType(type)) || type.isEnum() || isResultType(type);
    }

    boolean isResultType(Class<?> type) {
        return objectTypes.stream().anyMatch(objectType -> objectType.isAssignableFrom(type));
    }

    /** Whether a function called {@code name} takes {@code receiver} as its first argument. */
    boolean hasMethod(String name, Class<?> receiver) {
        return findOverloads(name).stream()
                .flatMap(overload -> overload.parameters().stream().limit(1))
                .anyMatch(parameter -> parameter.type().isAssignableFrom(receiver));
    }

    private void registerMethods(Class<?> owner, Method[] methods, Predicate<Overload> filter) {
        Stream.of(methods)
                .filter(method -> Modifier.isPublic(method.getModifiers()))
                .map(method -> Overload.of(owner, method))
                .filter(filter)
                // Reflection order is unspecified, and error messages list the overloads in this order.
                .sorted(Comparator.comparing((Overload each) -> each.method().getName())
                        .thenComparingInt(each -> each.parameters().size())
                        .thenComparing(Overload::toString))
                .forEach(this::registerOverload);
    }

    private void registerOverload(Overload overload) {
        String name = overload.method().getName();
        if (!isExposed(overload)) {
            excludedNames.add(name);
            return;
        }
        functions.computeIfAbsent(name, JavaFunction::new).addOverload(overload);
        for (Overload.FormalParameter parameter : overload.parameters()) {
            if (parameter.type().isEnum()) {
                for (Object constant : parameter.type().getEnumConstants()) {
                    String simpleName = ((Enum<?>) constant).name();
                    constants.putIfAbsent(simpleName, constant);
                    constants.put(parameter.type().getSimpleName() + "." + simpleName, constant);
                }
            }
        }
    }

    private boolean isExposed(Overload overload) {
        Method method = overload.method();
        boolean returnsValue = method.getGenericReturnType() instanceof ParameterizedType generic
                ? generic.getRawType() == List.class
                        && generic.getActualTypeArguments()[0] instanceof Class<?> item
                        && isValueType(item)
                : isValueType(method.getReturnType());
        return returnsValue
                && overload.parameters().stream()
                        .allMatch(parameter -> !parameter.name().equals("path")
                                && (isValueType(parameter.type()) || JavaCallback.isFunctionType(parameter.type())))
                && method.getDeclaringClass() != InPlaceOps.class
                && !METHODS_OF_OBJECT.contains(method.getName());
    }

    /** Returns the constants by name, such as {@code pi}, {@code F32} and {@code DType.F32}. */
    Map<String, Object> getConstants() {
        return constants;
    }

    /** Whether Java has a function {@code name} that formulas cannot call. */
    boolean isExcluded(String name) {
        return excludedNames.contains(name);
    }

    boolean hasFunction(String name) {
        return functions.containsKey(name);
    }

    Set<String> getFunctionNames() {
        return functions.keySet();
    }

    @Nullable
    JavaFunction findFunction(String name) {
        return functions.get(name);
    }

    private List<Overload> findOverloads(String name) {
        JavaFunction function = functions.get(name);
        return function == null ? List.of() : function.getOverloads();
    }

    /** Returns the error for a call that no overload accepts. */
    FormulaException createMismatchError(String name, List<Object> arguments, List<String> keywords) {
        var callText = new StringJoiner(", ", name + "(", ")");
        int firstKeyword = arguments.size() - keywords.size();
        for (int i = 0; i < arguments.size(); i++) {
            String keyword = i < firstKeyword ? "" : keywords.get(i - firstKeyword) + "=";
            callText.add(keyword + FormulaValues.describeType(FormulaValues.getType(arguments.get(i))));
        }
        return new FormulaException("there is no " + callText
                + findOverloads(name).stream()
                        .map(Overload::toString)
                        .distinct()
                        .collect(Collectors.joining(" or ", "; use ", "")));
    }

    /** Returns the error for the unknown function {@code name}, with a suggestion that applies to {@code receiver}. */
    FormulaException createUnknownFunctionError(String name, Class<?> receiver) {
        if (excludedNames.contains(name)) {
            return new FormulaException(
                    name + " is not available in a formula, which only computes values; call it from Java");
        }
        Stream<String> candidates = functions.keySet().stream()
                .sorted()
                .filter(candidate -> receiver == Matrix.class || hasMethod(candidate, receiver));
        String hint = NameSuggester.suggestFunction(name, candidates)
                .orElse("; a formula has the functions of matrices, linear algebra and gradients");
        return new FormulaException("unknown function \"" + name + "\"" + hint);
    }
}

package dev.quadrille.formula;

import dev.quadrille.graph.LibraryFunction;
import dev.quadrille.matrix.Matrix;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A Java method that formulas can call. The receiver of an instance method is its first parameter. */
record Overload(Method method, List<FormalParameter> parameters) {
    // As in Java, an exact type is preferred to a numeric conversion, and that to variable arity.
    private static final int NARROWING_COST = 1;
    private static final int WIDENING_COST = 2;
    private static final int VARARGS_COST = 10;
    private static final int MATRIX_CONVERSION_COST = 1 << 20;

    /** A tracked number keeps its gradient only as a matrix, so conversion to {@code double} has the highest cost. */
    private static final int UNTRACKING_COST = 1 << 25;

    /** A parameter. The type of a variable-arity parameter is its component type. */
    record FormalParameter(String name, Class<?> type) {}

    static Overload of(Class<?> owner, Method method) {
        List<FormalParameter> parameters = new ArrayList<>();
        if (!Modifier.isStatic(method.getModifiers())) {
            parameters.add(new FormalParameter("x", owner));
        }
        for (Parameter parameter : method.getParameters()) {
            Class<?> type = parameter.getType();
            parameters.add(
                    new FormalParameter(parameter.getName(), parameter.isVarArgs() ? type.getComponentType() : type));
        }
        return new Overload(method, List.copyOf(parameters));
    }

    boolean isStatic() {
        return Modifier.isStatic(method.getModifiers());
    }

    /** Returns the match for arguments of {@code types}, of which {@code keywords} name the trailing ones. */
    Optional<OverloadMatch> match(List<Class<?>> types, List<String> keywords, LibraryFunction libraryFunction) {
        int[] positions = findParameterIndices(types.size(), keywords);
        if (positions == null) {
            return Optional.empty();
        }
        // Without this, max(0, 1) would be the maximum of a 1 x 1 matrix along axis 1.
        boolean takesNumbersAsMatrices = types.contains(Matrix.class)
                || parameters.stream().noneMatch(parameter -> parameter.type() == int.class);
        long cost = method.isVarArgs() ? VARARGS_COST : 0;
        for (int i = 0; i < positions.length; i++) {
            Class<?> actual = types.get(i);
            Class<?> expected = FormulaValues.boxType(getParameter(positions[i]).type());
            if (actual == Long.class && (expected == Integer.class || expected == Double.class)) {
                cost += expected == Integer.class ? NARROWING_COST : WIDENING_COST;
            } else if (expected == Matrix.class && takesNumbersAsMatrices && FormulaValues.isNumericType(actual)) {
                cost += MATRIX_CONVERSION_COST;
            } else if (actual == TrackedNumber.class && expected == Double.class) {
                cost += UNTRACKING_COST;
            } else if (actual == JavaCallback.class
                    ? !JavaCallback.isFunctionType(expected)
                    : !expected.isAssignableFrom(actual)) {
                return Optional.empty();
            }
        }
        return Optional.of(new OverloadMatch(this, types, positions, cost, libraryFunction));
    }

    private int @Nullable [] findParameterIndices(int argumentCount, List<String> keywords) {
        boolean hasValidArity =
                method.isVarArgs() ? argumentCount >= parameters.size() - 1 : argumentCount == parameters.size();
        if (!hasValidArity) {
            return null;
        }
        List<String> names = parameters.stream().map(FormalParameter::name).toList();
        int[] positions = IntStream.concat(
                        IntStream.range(0, argumentCount - keywords.size()),
                        keywords.stream().mapToInt(names::indexOf))
                .toArray();
        boolean bindsEachParameterOnce = IntStream.of(positions)
                        .filter(each -> each >= 0 && each < argumentCount)
                        .distinct()
                        .count()
                == argumentCount;
        return bindsEachParameterOnce ? positions : null;
    }

    /** An {@code index} beyond the last parameter is that of a further variable-arity argument. */
    FormalParameter getParameter(int index) {
        return parameters.get(Math.min(index, parameters.size() - 1));
    }

    @Override
    public String toString() {
        return parameters.stream()
                .map(parameter -> FormulaValues.describeType(parameter.type()) + " " + parameter.name())
                .collect(Collectors.joining(", ", method.getName() + "(", method.isVarArgs() ? "...)" : ")"));
    }
}

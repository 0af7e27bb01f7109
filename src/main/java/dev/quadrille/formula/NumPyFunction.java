package dev.quadrille.formula;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A function of {@link NumPyLibrary}, with NumPy's parameter names. Each also takes {@code out} as a keyword, and an
 * element-wise one {@code where} and {@code dtype}.
 *
 * @param extension implements the calls with arguments for which {@code parameters} has none
 */
record NumPyFunction(
        ParameterList parameters,
        Function<NumPyCall, Object> body,
        @Nullable NumPyFunction extension) {
    /** These choose an algorithm or a memory layout, or permit a shortcut, and so do not affect the values. */
    private static final Set<String> IGNORED_KEYWORDS = JavaFunction.splitNames("""
            order copy subok casting kind stable optimize overwrite_input assume_unique hermitian check_finite overwrite_a
            overwrite_b overwrite_x overwrite_ab lapack_driver driver workers""");

    Object call(CallDispatcher dispatcher, CallArguments arguments) {
        if (parameters.hasParametersFor(arguments)) {
            return body.apply(new NumPyCall(parameters, arguments, dispatcher.forNumPyMode()));
        }
        for (String keyword : arguments.keywords()) {
            if (IGNORED_KEYWORDS.contains(keyword) && !hasKeyword(keyword)) {
                return call(dispatcher, arguments.removeKeyword(keyword));
            }
        }
        if (arguments.findKeyword("out") instanceof Object output) {
            return callWithOutput(dispatcher, arguments.removeKeyword("out"), output);
        }
        if (isElementWise() && arguments.findKeyword("dtype") instanceof Object type) {
            CallArguments others = arguments.removeKeyword("dtype");
            List<Object> values = new ArrayList<>(others.values());
            values.subList(0, others.getPositional().size())
                    .replaceAll(value ->
                            NumPyLibrary.requireFunction("np.asarray").call(dispatcher, CallArguments.of(value, type)));
            return call(dispatcher, new CallArguments(values, others.keywords()));
        }
        if (isElementWise() && arguments.findKeyword("where") instanceof Object mask) {
            // NumPy leaves the other elements uninitialized.
            return select(dispatcher, mask, call(dispatcher, arguments.removeKeyword("where")), 0L);
        }
        if (extension != null) {
            return extension.call(dispatcher, arguments);
        }
        return body.apply(new NumPyCall(parameters, arguments, dispatcher.forNumPyMode()));
    }

    private boolean hasKeyword(String keyword) {
        return parameters.hasKeyword(keyword) || (extension != null && extension.hasKeyword(keyword));
    }

    private boolean isElementWise() {
        return parameters.size() == 1
                ? parameters.hasKeyword("x")
                : parameters.size() == 2 && parameters.hasKeyword("x2");
    }

    private Object callWithOutput(CallDispatcher dispatcher, CallArguments arguments, Object output) {
        Object result = call(dispatcher, arguments);
        if (output == PythonConstant.NONE) {
            return result;
        }
        FormulaArray values = FormulaValues.toArray(result);
        if (!(output instanceof FormulaArray destination) || !destination.canStore(values.getType())) {
            throw new FormulaException("cannot store " + FormulaValues.describeValue(values) + " in out="
                    + FormulaValues.describeValue(output));
        }
        SubscriptEvaluator.assign(
                destination,
                List.of(PythonConstant.ELLIPSIS),
                isElementWise() && arguments.findKeyword("where") instanceof Object mask
                        ? select(dispatcher, mask, values, destination)
                        : values,
                true);
        return destination;
    }

    private static Object select(CallDispatcher dispatcher, Object mask, Object whenTrue, Object whenFalse) {
        return NumPyLibrary.requireFunction("np.where").call(dispatcher, CallArguments.of(mask, whenTrue, whenFalse));
    }

    /** Whether {@code arguments} can be bound to the parameters, with an integer or a tuple for {@code axis}. */
    boolean accepts(CallArguments arguments) {
        try {
            int axisIndex = parameters.indexOf("axis");
            var bound = parameters.bind(arguments);
            return axisIndex < 0 || !(bound[axisIndex] instanceof Double);
        } catch (FormulaException mismatch) {
            return false;
        }
    }

    @Override
    public String toString() {
        return extension != null ? extension.toString() : parameters.toString();
    }
}

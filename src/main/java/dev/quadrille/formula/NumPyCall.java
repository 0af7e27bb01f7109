package dev.quadrille.formula;

import dev.quadrille.graph.DType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The arguments of a {@link NumPyFunction} by parameter name. An argument that is {@code None} counts as absent. */
final class NumPyCall {
    private final ParameterList parameters;
    private final CallArguments unboundArguments;
    private final @Nullable Object[] arguments;
    private final CallDispatcher dispatcher;

    NumPyCall(ParameterList parameters, CallArguments unboundArguments, CallDispatcher dispatcher) {
        this.parameters = parameters;
        this.unboundArguments = unboundArguments;
        this.arguments = parameters.bind(unboundArguments);
        this.dispatcher = dispatcher;
    }

    Object forwardTo(FormulaFunction function) {
        return dispatcher.callValue(function, unboundArguments);
    }

    /** Returns the argument {@code name}, even if it is {@code None}, or null if the call has none. */
    @Nullable
    Object find(String name) {
        int index = parameters.indexOf(name);
        return index < 0 ? null : arguments[index];
    }

    boolean has(String name) {
        Object value = find(name);
        return value != null && value != PythonConstant.NONE;
    }

    Object get(String name) {
        Object value = find(name);
        if (value == null || value == PythonConstant.NONE) {
            throw parameters.createMismatchError(name + " is missing");
        }
        return value;
    }

    Object get(String name, Object defaultValue) {
        Object value = find(name);
        return value == null || value == PythonConstant.NONE ? defaultValue : value;
    }

    FormulaArray getArray(String name) {
        Object value = get(name);
        return value instanceof FormulaArray array ? array : FormulaValues.toArray(value);
    }

    /** Converts a list to an array, but keeps a number, whose type adapts to the other operands. */
    Object getOperand(String name) {
        return toOperand(get(name));
    }

    private static Object toOperand(Object value) {
        return value instanceof FormulaArray || FormulaValues.isNumeric(value) ? value : FormulaValues.toArray(value);
    }

    /** Passes the arguments up to the first absent one to the Java function {@code name}. */
    Object forwardTo(String name) {
        List<Object> operands = new ArrayList<>(arguments.length);
        for (Object argument : arguments) {
            if (argument == null || argument == PythonConstant.NONE) {
                break;
            }
            operands.add(toOperand(argument));
        }
        return dispatcher.getCaller().call(name, new CallArguments(operands, List.of()));
    }

    List<FormulaArray> getArrays(String name) {
        List<FormulaArray> arrays = new ArrayList<>();
        for (Object item : FormulaValues.toIterable(get(name))) {
            arrays.add(FormulaValues.toArray(item));
        }
        if (arrays.isEmpty()) {
            throw createError(name + " is empty");
        }
        return arrays;
    }

    /** Returns the array {@code name}, flattened if the call has no {@code axis}. */
    FormulaArray getArrayForAxis(String name) {
        return has("axis") ? getArray(name) : FormulaArray.of(getArray(name).flatten(), 1);
    }

    int getAxis(FormulaArray array, long defaultValue) {
        return ArrayShapes.resolveAxis(getLong("axis", defaultValue), array.getRank());
    }

    long getLong(String name) {
        return FormulaValues.toLong(get(name), name);
    }

    long getLong(String name, long defaultValue) {
        return has(name) ? getLong(name) : defaultValue;
    }

    double getDouble(String name, double defaultValue) {
        return has(name) ? FormulaValues.toDouble(get(name), name) : defaultValue;
    }

    boolean getFlag(String name, boolean defaultValue) {
        Object value = get(name, defaultValue);
        return value instanceof Boolean flag ? flag : FormulaValues.isTrue(value);
    }

    /** Returns the string {@code name}, which must be one of {@code choices}; the first is the default. */
    String getChoice(String name, String... choices) {
        Object value = get(name, choices[0]);
        if (!List.of(choices).contains(value)) {
            throw createError(name + "=" + PythonFormatter.formatValue(value) + " is not supported; use "
                    + String.join(" or ", choices));
        }
        return (String) value;
    }

    /** Accepts an integer, a sequence of integers, or {@code *name} with one such sequence. */
    long[] getLongs(String name) {
        Object value = get(name);
        if (value instanceof List<?> items && items.size() == 1) {
            value = items.getFirst();
        }
        if (value instanceof FormulaArray array && array.getRank() == 1) {
            value = FormulaArray.of(array.getMatrix().to(DType.I64), 1);
        }
        List<Object> items = FormulaValues.isScalar(value) ? List.of(value) : FormulaValues.toList(value);
        long[] integers = new long[items.size()];
        for (int i = 0; i < integers.length; i++) {
            integers[i] = FormulaValues.toLong(items.get(i), name);
        }
        return integers;
    }

    DType getType(DType defaultType) {
        Object value = get("dtype", defaultType);
        DType type = NumPyTypes.findType(value);
        if (type == null) {
            throw createError("dtype=" + value + " is not supported; an example is np.float32");
        }
        return type;
    }

    /** Returns {@code array} converted to the call's {@code dtype}, if it has one. */
    FormulaArray convertType(FormulaArray array) {
        if (!has("dtype")) {
            return array;
        }
        DType type = getType(array.getType());
        return type == array.getType()
                ? array
                : FormulaArray.of(array.getMatrix().to(type), array.getRank());
    }

    /** Calls the function of {@link NumPyLibrary} at {@code path}. */
    Object callLibrary(String path, Object... values) {
        return NumPyLibrary.requireFunction(path).call(dispatcher, CallArguments.of(values));
    }

    /** Calls Quadrille's function {@code name} with this call's arguments, which may be functions. */
    Object forwardUnbound(String name) {
        Object result = dispatcher.callJavaFunction(name, unboundArguments);
        if (result == null) {
            throw dispatcher.getCaller().createMismatchError(name, unboundArguments);
        }
        return result;
    }

    /** Calls the Java function {@code name}, which returns a matrix. */
    FormulaArray invoke(String name, Object... values) {
        return FormulaValues.toArray(callJava(name, values));
    }

    Object callJava(String name, Object... values) {
        return dispatcher.getCaller().call(name, values);
    }

    Object apply(BinaryOperatorKind operator, Object left, Object right) {
        return dispatcher.getOperators().apply(operator, left, right);
    }

    FormulaException createError(String detail) {
        return new FormulaException(parameters.getFunctionName() + ": " + detail);
    }
}

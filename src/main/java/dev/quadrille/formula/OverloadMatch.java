package dev.quadrille.formula;

import dev.quadrille.graph.LibraryFunction;
import dev.quadrille.matrix.Matrix;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** An overload that accepts one combination of argument types and keywords, and converts such arguments for a call. */
final class OverloadMatch {
    private final Overload overload;
    private final Method method;
    private final LibraryFunction libraryFunction;
    private final long cost;

    /** For each argument, the index and the type of its parameter. */
    private final int[] parameterIndices;

    private final Class<?>[] parameterTypes;
    private final int axisArgumentIndex;

    /** Whether the arguments are in order, and none is a callback, a tracked number or a number for a matrix. */
    private final boolean isDirect;

    OverloadMatch(
            Overload overload,
            List<Class<?>> types,
            int[] parameterIndices,
            long cost,
            LibraryFunction libraryFunction) {
        this.overload = overload;
        this.method = overload.method();
        this.parameterIndices = parameterIndices;
        this.cost = cost;
        this.libraryFunction = libraryFunction;
        this.parameterTypes = new Class<?>[parameterIndices.length];
        int axisIndex = -1;
        boolean needsConversion = false;
        for (int i = 0; i < parameterIndices.length; i++) {
            Overload.FormalParameter parameter = overload.getParameter(parameterIndices[i]);
            Class<?> type = types.get(i);
            parameterTypes[i] = parameter.type();
            axisIndex = parameter.name().equals("axis") ? i : axisIndex;
            needsConversion |= parameterIndices[i] != i
                    || type == JavaCallback.class
                    || type == TrackedNumber.class
                    || (parameter.type() == Matrix.class && type != Matrix.class);
        }
        this.axisArgumentIndex = axisIndex;
        this.isDirect = !needsConversion;
        // The method is public; this only skips the access check of each call.
        method.trySetAccessible();
    }

    /** Returns the total cost of converting the arguments. */
    long getCost() {
        return cost;
    }

    /** Returns the index of the argument for the parameter {@code axis}, or -1. */
    int getAxisArgumentIndex() {
        return axisArgumentIndex;
    }

    Object invoke(Object[] arguments) {
        if (!isDirect) {
            return convertAndInvoke(arguments);
        }
        return convertResult(invokeMethod(arguments), arguments);
    }

    private Object convertAndInvoke(Object[] arguments) {
        Matrix firstMatrix = null;
        Matrix firstFloatingMatrix = null;
        Matrix tracked = null;
        for (int i = arguments.length - 1; i >= 0; i--) {
            if (arguments[i] instanceof Matrix matrix) {
                firstMatrix = matrix;
                firstFloatingMatrix = matrix.dtype().isFloating() ? matrix : firstFloatingMatrix;
            } else if (arguments[i] instanceof TrackedNumber number) {
                tracked = number.matrix();
            }
        }
        boolean hasConvertedNumber = false;
        List<Object> untracked = new ArrayList<>();
        Object[] values = new Object[arguments.length];
        for (int i = 0; i < values.length; i++) {
            Object value = arguments[i];
            if (parameterTypes[i] == Matrix.class && !(value instanceof Matrix)) {
                Matrix typeSource = value instanceof TrackedNumber && firstFloatingMatrix != null
                        ? firstFloatingMatrix
                        : firstMatrix;
                value = ScalarArithmetic.toMatrix(value, method.getName(), typeSource != null ? typeSource : tracked);
                hasConvertedNumber = true;
            } else if (value instanceof JavaCallback callback) {
                value = callback.implement(parameterTypes[i]);
            } else if (value instanceof TrackedNumber) {
                untracked.add(value);
                value = FormulaValues.readScalar(value);
            }
            values[parameterIndices[i]] = value;
        }
        Object result = invokeMethod(values);
        if (!(result instanceof Matrix returned)) {
            return convertResult(result, values);
        }
        Matrix matrix =
                untracked.isEmpty() ? returned : TrackedNumber.markOpaque(method.getName(), untracked, returned);
        if (!hasConvertedNumber || firstMatrix != null) {
            return matrix;
        }
        return tracked == null ? ScalarArithmetic.fromMatrix(matrix) : ScalarArithmetic.fromTrackedMatrix(matrix);
    }

    private Object convertResult(Object result, Object[] values) {
        if (result instanceof Double number) {
            return TrackedNumber.trackResult(libraryFunction, Arrays.asList(values), number);
        }
        return result instanceof Integer integer ? (Object) integer.longValue() : result;
    }

    /** {@code values} are in the order of the parameters, starting with any receiver. */
    private Object invokeMethod(Object[] values) {
        int receiverCount = overload.isStatic() ? 0 : 1;
        Object[] methodArguments = new Object[method.getParameterCount()];
        int fixedCount = overload.parameters().size() - (method.isVarArgs() ? 1 : 0);
        for (int i = receiverCount; i < fixedCount; i++) {
            methodArguments[i - receiverCount] = narrowInteger(values[i], i);
        }
        if (method.isVarArgs()) {
            Object varargs = Array.newInstance(overload.getParameter(fixedCount).type(), values.length - fixedCount);
            for (int i = fixedCount; i < values.length; i++) {
                Array.set(varargs, i - fixedCount, narrowInteger(values[i], i));
            }
            methodArguments[methodArguments.length - 1] = varargs;
        }
        try {
            return method.invoke(receiverCount == 0 ? null : values[0], methodArguments);
        } catch (ReflectiveOperationException failure) {
            switch (failure.getCause()) {
                case RuntimeException thrown -> throw thrown;
                case Error thrown -> throw thrown;
                case null, default -> throw new IllegalStateException("cannot call " + method, failure);
            }
        }
    }

    private Object narrowInteger(Object value, int parameterIndex) {
        if (!(value instanceof Long integer)
                || overload.getParameter(parameterIndex).type() != int.class) {
            return value;
        }
        if (integer != integer.intValue()) {
            throw new FormulaException(value + " is out of range for " + overload);
        }
        return integer.intValue();
    }
}

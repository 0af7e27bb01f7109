package dev.quadrille.formula;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.sparse.SparseMatrix;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the implementation of a call.
 *
 * <p>A bare name is a Python built-in where its arguments fit one, then Quadrille's function, then NumPy's. A method
 * of an array is NumPy's first in NumPy mode, and Quadrille's first otherwise.
 */
final class CallDispatcher {
    private final FunctionRegistry registry;
    private final StatementExecutor executor;
    private final boolean isNumPyMode;
    private final JavaFunctionCaller caller;
    private final OperatorEvaluator operators;
    private final PythonBuiltins builtins;
    private @Nullable CallDispatcher numPyDispatcher;

    CallDispatcher(FunctionRegistry registry, StatementExecutor executor, boolean isNumPyMode) {
        this.registry = registry;
        this.executor = executor;
        this.isNumPyMode = isNumPyMode;
        this.caller = new JavaFunctionCaller(registry, isNumPyMode);
        this.operators = new OperatorEvaluator(this, caller, isNumPyMode);
        this.builtins = new PythonBuiltins(this, operators, isNumPyMode);
    }

    OperatorEvaluator getOperators() {
        return operators;
    }

    StatementExecutor getExecutor() {
        return executor;
    }

    JavaFunctionCaller getCaller() {
        return caller;
    }

    /** Returns the dispatcher for the functions of {@link NumPyLibrary}, which always follow NumPy's rules. */
    CallDispatcher forNumPyMode() {
        if (numPyDispatcher == null) {
            numPyDispatcher = isNumPyMode ? this : executor.createNumPyDispatcher();
        }
        return numPyDispatcher;
    }

    /** Reports an unknown function before its arguments are evaluated. */
    void requireFunction(String name) {
        if (!registry.hasFunction(name) && !PythonBuiltins.NAMES.contains(name) && findNumPyFunction(name) == null) {
            throw registry.createUnknownFunctionError(name, Matrix.class);
        }
    }

    private static @Nullable NumPyFunction findNumPyFunction(String name) {
        NumPyFunction function = NumPyLibrary.findFunction("np." + name);
        return function != null ? function : NumPyLibrary.findFunction("np.linalg." + name);
    }

    Object callValue(Object function, CallArguments arguments) {
        if (function instanceof FormulaFunction defined) {
            return executor.callFunction(defined, arguments);
        }
        if (function instanceof ModuleMember member) {
            NumPyFunction found = member.getFunction();
            if (found != null) {
                return found.call(this, arguments);
            }
            if (PythonBuiltins.NAMES.contains(member.getPath())) {
                return callByName(member.getPath(), arguments);
            }
        }
        if (function instanceof PythonCallable callable) {
            return callable.call(this, arguments);
        }
        if (function instanceof DType type && arguments.values().size() == 1) {
            FormulaArray array = FormulaValues.toArray(arguments.values().getFirst());
            return FormulaArray.of(array.getMatrix().to(type).copy(), array.getRank());
        }
        throw new FormulaException(
                PythonFormatter.formatValue(function).lines().findFirst().orElse("")
                        + " is not a function; to multiply, write *");
    }

    Object callByName(String name, CallArguments arguments) {
        Object result = builtins.tryCall(name, arguments);
        if (result != null) {
            return result;
        }
        boolean isDiagonalMatrix = name.equals("diag")
                && !arguments.values().isEmpty()
                && arguments.values().getFirst() instanceof FormulaArray array
                && array.getRank() == 1;
        if (!isDiagonalMatrix) {
            AmbiguousCalls.checkCall(name, arguments.getPositional());
            result = callJavaFunction(name, arguments);
        }
        return result != null ? result : callFallback(name, findNumPyFunction(name), arguments);
    }

    @Nullable
    Object callJavaFunction(String name, CallArguments arguments) {
        boolean isMatrixProduct = name.equals("dot")
                && arguments.values().stream()
                        .anyMatch(value ->
                                value instanceof FormulaArray array && !FormulaArray.isVector(array.getMatrix()));
        if (isMatrixProduct) {
            return null;
        }
        if (!arguments.hasFunction()) {
            return caller.tryCall(name, arguments);
        }
        boolean passesVectors = arguments.values().stream()
                .anyMatch(value -> value instanceof FormulaArray array && array.getRank() == 1);
        List<Object> values = arguments.values().stream()
                .map(value -> value instanceof PythonCallable function
                        ? new JavaCallback(callArguments -> function.call(this, callArguments), passesVectors)
                        : value)
                .toList();
        return caller.tryCall(name, new CallArguments(values, arguments.keywords()));
    }

    /** Calls {@code function} for arguments that no Java overload accepts, whose error lists those overloads. */
    private Object callFallback(String name, @Nullable NumPyFunction function, CallArguments arguments) {
        if (function == null || (registry.hasFunction(name) && !function.accepts(arguments))) {
            Class<?> receiver = arguments.values().isEmpty()
                    ? Matrix.class
                    : FormulaValues.getType(arguments.values().getFirst());
            if (registry.hasFunction(name)
                    && (receiver == Matrix.class
                            || !registry.isResultType(receiver)
                            || registry.hasMethod(name, receiver))) {
                throw caller.createMismatchError(name, arguments);
            }
            throw PythonBuiltins.NAMES.contains(name) && !registry.isExcluded(name)
                    ? new FormulaException(name + " does not take these arguments")
                    : registry.createUnknownFunctionError(name, receiver);
        }
        return function.call(this, arguments);
    }

    /** {@code arguments} is null for an attribute, which is a call without arguments. */
    Object callMember(Object receiver, String name, @Nullable CallArguments arguments) {
        CallArguments given = arguments == null ? CallArguments.NONE : arguments;
        switch (receiver) {
            case FormulaArray array -> {
                Object attribute = given.values().isEmpty() ? findAttribute(array, name) : null;
                if (attribute != null) {
                    return attribute;
                }
            }
            case NamedTuple tuple
            when arguments == null -> {
                return tuple.getAttribute(name);
            }
            case PythonObject instance -> {
                return callAttribute(instance.getAttribute(this, name), arguments);
            }
            case PythonClass type -> {
                return callAttribute(type.bindAttribute(this, name, null), arguments);
            }
            case PythonObject.BaseView(PythonClass base, PythonObject instance) -> {
                return name.equals("__init__") && base.findAttribute(name) == null
                        ? PythonConstant.NONE
                        : callAttribute(base.bindAttribute(this, name, instance), arguments);
            }
            case FormulaFunction function
            when name.equals("__name__") -> {
                return function.definition.parameters().getFunctionName();
            }
            case DType type
            when NumPyTypes.findAttribute(type, name) instanceof Object attribute -> {
                return callAttribute(attribute, arguments);
            }
            case NumPyGenerator _ -> {
                return NumPyLibrary.requireFunction(NumPyLibrary.GENERATOR_METHOD_PREFIX + name)
                        .call(this, given.prepend(receiver));
            }
            case SparseMatrix sparse
            when name.equals("T") -> {
                return sparse.t();
            }
            case SparseMatrix sparse
            when name.equals("shape") -> {
                return List.of(sparse.rows(), sparse.cols());
            }
            case Collection<?> _, Map<?, ?> _, String _ -> {
                return arguments == null && name.matches("get|index|count|append|format")
                        ? (PythonCallable) (dispatcher, later) -> dispatcher.callMember(receiver, name, later)
                        : PythonCollections.callMethod(receiver, name, given, builtins);
            }
            default -> {}
        }
        CallArguments all = given.prepend(receiver);
        boolean isArray = receiver instanceof FormulaArray || FormulaValues.isNumeric(receiver);
        Object result = isNumPyMode && isArray ? null : callJavaFunction(name, all);
        if (result != null) {
            return result;
        }
        NumPyFunction method = isArray ? NumPyLibrary.findArrayMethod(name) : null;
        if (isNumPyMode && isArray) {
            result = method == null ? callJavaFunction(name, all) : method.call(this, all);
        }
        if (result == null
                && isNumPyMode
                && isArray
                && LibraryNames.findReplacement(NumPyLibrary.ARRAY_METHOD_PREFIX + name)
                        .isPresent()) {
            throw NumPyLibrary.createUnknownMemberError(NumPyLibrary.ARRAY_METHOD_PREFIX + name);
        }
        if (result == null && name.equals("append")) {
            throw new FormulaException(
                    "an array has no append; start with import numpy as np, so that [1, 2] is a list,"
                            + " or write x = np.append(x, value)");
        }
        return result != null ? result : callFallback(name, method, all);
    }

    private Object callAttribute(Object attribute, @Nullable CallArguments arguments) {
        return arguments == null ? attribute : callValue(attribute, arguments);
    }

    private @Nullable Object findAttribute(FormulaArray array, String name) {
        return switch (name) {
            case "T" ->
                isNumPyMode || array.getRank() > 1
                        ? array.transpose()
                        : FormulaArray.of(array.getMatrix().t(), array.getRank() == 0 ? 0 : 2);
            case "shape" ->
                LongStream.of(isNumPyMode ? array.getShape() : array.getMatrix().shape())
                        .boxed()
                        .toList();
            case "ndim" -> (long) array.getRank();
            case "size" -> array.getSize();
            default -> null;
        };
    }
}

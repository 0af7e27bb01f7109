package dev.quadrille.formula;

import dev.quadrille.formula.Broadcasting.AlignedOperands;
import dev.quadrille.formula.JavaFunction.RankRule;
import dev.quadrille.matrix.Matrix;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Calls the functions of a {@link FunctionRegistry} on arrays, and infers the rank that NumPy gives each result. */
final class JavaFunctionCaller {
    private final FunctionRegistry registry;
    private final boolean isNumPyMode;

    JavaFunctionCaller(FunctionRegistry registry, boolean isNumPyMode) {
        this.registry = registry;
        this.isNumPyMode = isNumPyMode;
    }

    Object call(String name, Object... arguments) {
        return call(name, CallArguments.of(arguments));
    }

    Object call(String name, CallArguments arguments) {
        Object result = tryCall(name, arguments);
        if (result == null) {
            throw createMismatchError(name, arguments);
        }
        return result;
    }

    FormulaException createMismatchError(String name, CallArguments arguments) {
        CallArguments expanded = expandLists(arguments);
        return registry.createMismatchError(name, expanded.values(), expanded.keywords());
    }

    /** Returns null if no overload accepts the arguments. */
    @Nullable
    Object tryCall(String name, CallArguments arguments) {
        JavaFunction function = registry.findFunction(name);
        if (function == null) {
            return null;
        }
        RankRule rule = function.getRankRule();
        Object keepdims = rule == RankRule.REDUCTION ? arguments.findKeyword("keepdims") : null;
        CallArguments expanded = expandLists(keepdims == null ? arguments : arguments.removeKeyword("keepdims"));
        OverloadMatch match = function.findOverload(expanded);
        if (match == null) {
            return null;
        }
        return rule == RankRule.BROADCAST
                ? callBroadcasting(match, expanded.values().toArray())
                : callWithRanks(match, rule, expanded.values(), keepdims != null && FormulaValues.isTrue(keepdims));
    }

    private Object callBroadcasting(OverloadMatch match, Object[] operands) {
        AlignedOperands aligned = Broadcasting.align(operands, isNumPyMode);
        Object result = match.invoke(aligned.values());
        return result instanceof Matrix matrix
                ? FormulaArray.of(matrix, aligned.rank() > 0 || matrix.size() == 1 ? aligned.rank() : 2)
                : result;
    }

    private Object callWithRanks(OverloadMatch match, RankRule rule, List<Object> arguments, boolean keepsDimensions) {
        Object[] values = new Object[arguments.size()];
        FormulaArray first = null;
        boolean hasVector = false;
        for (int i = 0; i < values.length; i++) {
            Object value = arguments.get(i);
            if (value instanceof FormulaArray array) {
                first = first == null ? array : first;
                hasVector |= array.getRank() == 1;
                value = i > 0 && rule == RankRule.SOLVER ? array.toColumn() : array.getMatrix();
            }
            values[i] = value;
        }
        int axisIndex = match.getAxisArgumentIndex();
        int axis = -1;
        if (first != null && axisIndex >= 0 && values[axisIndex] instanceof Long requested) {
            axis = resolveStorageAxis(first, requested);
            values[axisIndex] = axis < 0 ? requested : (long) axis;
        }
        Object result = match.invoke(values);
        if (!(result instanceof Matrix returned)) {
            return FormulaValues.wrapResult(result);
        }
        Matrix matrix = isAmong(returned, values) ? returned.copy() : returned;
        if (first != null && rule == RankRule.REDUCTION) {
            return wrapReduction(matrix, first, axis, keepsDimensions);
        }
        if (first != null && first.getRank() == 0 && matrix.size() == 1 && !hasVector) {
            return FormulaArray.of(matrix, 0);
        }
        boolean isVector = rule == RankRule.VECTOR || (hasVector && rule != RankRule.MATRIX);
        return FormulaArray.of(matrix, isVector && FormulaArray.isVector(matrix) ? 1 : 2);
    }

    private static boolean isAmong(Matrix matrix, Object[] values) {
        for (Object value : values) {
            if (value == matrix) {
                return true;
            }
        }
        return false;
    }

    /** Returns the axis of the stored matrix, or -1 if {@code axis} is left for the function to reject. */
    private int resolveStorageAxis(FormulaArray array, long axis) {
        if (array.getRank() == 1 && (axis == 0 || axis == -1 || isNumPyMode)) {
            return ArrayShapes.resolveAxis(axis, 1) + (array.isRow() ? 1 : 0);
        }
        int rank = Math.max(array.getRank(), 2);
        return axis < -rank || axis >= rank ? -1 : Math.floorMod(axis, rank);
    }

    private static FormulaArray wrapReduction(Matrix result, FormulaArray input, int axis, boolean keepsDimensions) {
        if (keepsDimensions) {
            return FormulaArray.of(result, input.getRank());
        }
        if (axis < 0 || input.getRank() < 2) {
            return FormulaArray.of(result, result.size() == 1 ? 0 : FormulaArray.isVector(result) ? 1 : 2);
        }
        return input.getRank() == 2
                ? FormulaArray.of(result, 1)
                : FormulaArray.ofShape(result, ArrayShapes.splice(input.getShape(), axis, 1));
    }

    /**
     * A positional list is expanded to its items, as in {@code hstack([a, b])} and {@code zeros(x.shape)}. In NumPy
     * mode, a list of numbers that is not a tuple is converted to an array instead.
     */
    private CallArguments expandLists(CallArguments arguments) {
        CallArguments call =
                arguments.findKeyword("axis") == PythonConstant.NONE ? arguments.removeKeyword("axis") : arguments;
        if (!call.hasList()) {
            return call;
        }
        int positionalCount = call.values().size() - call.keywords().size();
        List<Object> values = new ArrayList<>(call.values().size());
        for (Object value : call.values()) {
            if (positionalCount-- <= 0 || !(value instanceof List<?> items)) {
                values.add(value);
            } else if (isNumPyMode && items instanceof ArrayList<?> && FormulaValues.isNumericList(items)) {
                values.add(FormulaValues.toArray(items));
            } else {
                values.addAll(items);
            }
        }
        return new CallArguments(values, call.keywords());
    }
}

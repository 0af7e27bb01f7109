package dev.quadrille.formula;

import dev.quadrille.formula.FormulaExpression.Name;
import java.util.Map;
import java.util.Objects;

/**
 * A loop on plain numbers that {@link NumberLoopCompiler} has compiled for one set of variable types.
 *
 * @param variables the variables by name
 * @param functions the function that each called name must resolve to; {@code None} for a built-in one
 * @param modules the module that each of these names must resolve to
 */
record NumberLoop(
        Code code, Map<String, Variable> variables, Map<String, Object> functions, Map<String, ModuleMember> modules) {
    /** The generated code. A {@code while} loop ignores the arguments of the range. */
    interface Code {
        /** Runs the remaining iterations on {@code state}, and returns whether a {@code break} ended them. */
        boolean run(long[] state, long start, long step, long count);
    }

    /** {@code type} is {@code Long}, {@code Double} or {@code Boolean}; {@code index} is that in the state. */
    record Variable(Name name, Class<?> type, int index) {}

    /** Whether the names in the scope of {@code executor} have the types and functions that the code assumes. */
    boolean appliesTo(StatementExecutor executor) {
        for (Map.Entry<String, Variable> variable : variables.entrySet()) {
            if (!variable.getValue().type().isInstance(executor.findValue(variable.getKey()))) {
                return false;
            }
        }
        for (Map.Entry<String, Object> function : functions.entrySet()) {
            if (Objects.requireNonNullElse(executor.findFunction(function.getKey()), PythonConstant.NONE)
                    != function.getValue()) {
                return false;
            }
        }
        for (Map.Entry<String, ModuleMember> module : modules.entrySet()) {
            if (executor.findValue(module.getKey()) != module.getValue()) {
                return false;
            }
        }
        return true;
    }

    /** Runs {@link Code#run} on the variables of {@code executor}. */
    boolean run(StatementExecutor executor, long start, long step, long count) {
        long[] state = new long[variables.size()];
        variables.forEach((name, variable) -> {
            Object value = executor.resolveName(name);
            state[variable.index()] = value instanceof Double number
                    ? Double.doubleToRawLongBits(number)
                    : FormulaValues.toLong(value, name);
        });
        long[] initialState = state.clone();
        boolean hasBreak = code.run(state, start, step, count);
        variables.forEach((name, variable) -> {
            long bits = state[variable.index()];
            if (bits != initialState[variable.index()]) {
                Object integer = variable.type() == Long.class ? (Object) bits : (Object) (bits != 0);
                executor.assign(
                        variable.name(), variable.type() == Double.class ? Double.longBitsToDouble(bits) : integer);
            }
        });
        return hasBreak;
    }
}

package dev.quadrille.formula;

import dev.quadrille.formula.FormulaExpression.FunctionLiteral;
import dev.quadrille.formula.LocalScope.ScopeKind;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A function that a {@code def} or {@code lambda} created. Its global names are those of the formula that calls it. */
final class FormulaFunction implements PythonCallable {
    final FunctionLiteral definition;
    final Map<String, Object> defaults;
    final @Nullable LocalScope closure;

    /** The formula that the offsets in {@code definition} refer to. */
    final ParsedFormula formula;

    final boolean isNumPyMode;

    FormulaFunction(
            FunctionLiteral definition,
            Map<String, Object> defaults,
            @Nullable LocalScope closure,
            ParsedFormula formula,
            boolean isNumPyMode) {
        this.definition = definition;
        this.defaults = defaults;
        this.closure = closure;
        this.formula = formula;
        this.isNumPyMode = isNumPyMode;
    }

    /** Returns the scope of a call with {@code arguments}. */
    LocalScope bindArguments(CallArguments arguments) {
        ParameterList parameters = definition.parameters();
        var scope = new LocalScope(ScopeKind.FUNCTION, closure);
        List<Object> values = arguments.values();
        if (parameters.isBoundByPosition(arguments)) {
            for (int i = 0; i < values.size(); i++) {
                scope.assign(parameters.getName(i), values.get(i));
            }
            return scope;
        }
        var bound = parameters.bind(arguments);
        for (int i = 0; i < bound.length; i++) {
            String name = parameters.getName(i);
            Object value = bound[i] != null ? bound[i] : defaults.get(name);
            if (value != null) {
                scope.assign(name, value);
            } else if (!name.isEmpty()) {
                throw parameters.createMismatchError(name + " is missing");
            }
        }
        return scope;
    }

    @Override
    public Object call(CallDispatcher dispatcher, CallArguments arguments) {
        return dispatcher.getExecutor().callFunction(this, arguments);
    }

    @Override
    public String toString() {
        return "formula function " + definition.parameters();
    }
}

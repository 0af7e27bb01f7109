package dev.quadrille.formula;

import dev.quadrille.formula.FormulaExpression.Arguments;
import dev.quadrille.formula.FormulaExpression.Literal;
import dev.quadrille.formula.FormulaExpression.Name;
import dev.quadrille.formula.FormulaExpression.Starred;
import dev.quadrille.matrix.Matrix;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A call on one array with constant further arguments, which the parser binds to a method of {@code Matrix}. Binding
 * arguments and resolving an overload take longer than these operations do on small operands.
 *
 * @param module the module that has the function, or null if only Quadrille has it
 * @param function returns null for an array to which it does not apply
 */
record DirectCall(@Nullable String module, Function<FormulaArray, @Nullable FormulaArray> function) {
    private static final Map<String, UnaryOperator<Matrix>> ELEMENT_WISE = Map.ofEntries(
            Map.entry("abs", Matrix::abs),
            Map.entry("sign", Matrix::sign),
            Map.entry("square", Matrix::square),
            Map.entry("sqrt", Matrix::sqrt),
            Map.entry("exp", Matrix::exp),
            Map.entry("expm1", Matrix::expm1),
            Map.entry("log", Matrix::log),
            Map.entry("log1p", Matrix::log1p),
            Map.entry("sin", Matrix::sin),
            Map.entry("cos", Matrix::cos),
            Map.entry("tan", Matrix::tan),
            Map.entry("sinh", Matrix::sinh),
            Map.entry("cosh", Matrix::cosh),
            Map.entry("tanh", Matrix::tanh),
            Map.entry("floor", Matrix::floor),
            Map.entry("ceil", Matrix::ceil));

    /** Binds {@code name(x, ...)} or {@code module.name(x, ...)}. */
    static @Nullable DirectCall bindFunction(String name, Arguments arguments) {
        List<FormulaExpression> values = arguments.values();
        return values.size() == arguments.keywords().size() || values.getFirst() instanceof Starred
                ? null
                : bindMethod(name, new Arguments(values.subList(1, values.size()), arguments.keywords()));
    }

    /** Binds {@code name(x)}. Reductions are excluded, since Python's built-in functions have their names. */
    static @Nullable DirectCall bindBareFunction(String name, Arguments arguments) {
        return List.of("sum", "min", "max").contains(name) ? null : bindFunction(name, arguments);
    }

    /** Binds {@code x.name(...)}. */
    static @Nullable DirectCall bindMethod(String name, Arguments arguments) {
        boolean hasNoArguments = arguments.values().isEmpty();
        return switch (name) {
            case "sum" -> bindReduction(arguments, Matrix::sum, Matrix::sum);
            case "mean" -> bindReduction(arguments, Matrix::mean, Matrix::mean);
            case "min" -> bindReduction(arguments, Matrix::min, Matrix::min);
            case "max" -> bindReduction(arguments, Matrix::max, Matrix::max);
            case "maximum" -> bindClamp(arguments, Matrix::maximum);
            case "minimum" -> bindClamp(arguments, Matrix::minimum);
            case "norm" ->
                hasNoArguments
                        ? new DirectCall(
                                "np.linalg",
                                array -> array.getRank() > 2
                                        ? null
                                        : FormulaArray.of(array.getMatrix().norm(), 0))
                        : null;
            case "sigmoid" -> hasNoArguments ? bindElementWise(null, Matrix::sigmoid) : null;
            case "relu" -> hasNoArguments ? bindElementWise(null, Matrix::relu) : null;
            default ->
                hasNoArguments && ELEMENT_WISE.get(name) instanceof UnaryOperator<Matrix> method
                        ? bindElementWise("np", method)
                        : null;
        };
    }

    /** Other types are left to the general call, which copies an operand that a method returns unchanged. */
    private static DirectCall bindElementWise(@Nullable String module, UnaryOperator<Matrix> method) {
        return new DirectCall(
                module,
                array -> array.getType().isFloating() ? array.withMatrix(method.apply(array.getMatrix())) : null);
    }

    private static @Nullable DirectCall bindClamp(Arguments arguments, BiFunction<Matrix, Double, Matrix> method) {
        if (!arguments.keywords().isEmpty()
                || arguments.values().size() != 1
                || !(arguments.values().getFirst() instanceof Literal(Number number))) {
            return null;
        }
        Double bound = number.doubleValue();
        return new DirectCall(
                "np",
                array -> array.getType().isFloating() && !array.isFromJava()
                        ? array.withMatrix(method.apply(array.getMatrix(), bound))
                        : null);
    }

    private static @Nullable DirectCall bindReduction(
            Arguments arguments, UnaryOperator<Matrix> overAll, BiFunction<Matrix, Integer, Matrix> alongAxis) {
        List<FormulaExpression> values = arguments.values();
        List<String> keywords = arguments.keywords();
        boolean keepsDimensions = !keywords.isEmpty()
                && keywords.getLast().equals("keepdims")
                && values.getLast() instanceof Name flag
                && flag.name().equals("True");
        int keptCount = keepsDimensions ? 1 : 0;
        if (values.size() == keptCount) {
            return new DirectCall(
                    "np",
                    array -> array.getRank() > 2
                            ? null
                            : FormulaArray.of(overAll.apply(array.getMatrix()), keepsDimensions ? array.getRank() : 0));
        }
        if (values.size() != keptCount + 1
                || (keywords.size() > keptCount && !keywords.getFirst().equals("axis"))
                || !(values.getFirst() instanceof Literal(Long index) && index >= -2 && index < 2)) {
            return null;
        }
        Integer axis = Math.floorMod(index, 2);
        return new DirectCall(
                "np",
                array -> array.getRank() == 2
                        ? FormulaArray.of(alongAxis.apply(array.getMatrix(), axis), 1 + keptCount)
                        : null);
    }

    /** Returns null unless {@code operand} is an array to which the call applies. */
    @Nullable
    FormulaArray tryApply(Object operand) {
        return operand instanceof FormulaArray array ? function.apply(array) : null;
    }
}

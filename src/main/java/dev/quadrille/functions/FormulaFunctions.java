package dev.quadrille.functions;

import dev.quadrille.matrix.Matrix;
import java.util.Map;

/** The free functions that evaluate formulas in NumPy's notation. */
public class FormulaFunctions extends PlotFunctions {
    FormulaFunctions() {}

    /**
     * The value of a formula in NumPy's notation. In the shell, a script or a notebook, it sees the variables in scope.
     * {@snippet :
     * var x = matrix("1 2; 3 4");
     * calc("x @ x.T + 1")
     * }
     *
     * @param formula statements in NumPy's notation
     */
    public static Matrix calc(String formula) {
        return calc(formula, TopLevelVariables.getCurrentValues());
    }

    /**
     * The value of a formula such as {@code "softmax(X @ W + b, 1)"}, given its matrices and numbers by name.
     *
     * @param variables the values of the names in {@code formula}
     */
    public static Matrix calc(String formula, Map<String, ?> variables) {
        return SharedCalculator.INSTANCE.calc(formula, variables);
    }
}

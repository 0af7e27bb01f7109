package dev.quadrille.functions;

import dev.quadrille.formula.FormulaEvaluator;
import java.util.List;

/**
 * Lazily initializes the calculator of {@code calc} and {@code %%calc}, so that sessions without formulas do not create
 * it.
 */
public final class SharedCalculator {
    /** File, plot and session functions are excluded, because a formula has no side effects. */
    public static final FormulaEvaluator INSTANCE = new FormulaEvaluator(List.of(
            MathFunctions.class,
            LoopFunctions.class,
            TensorFunctions.class,
            SignalFunctions.class,
            MatrixFunctions.class,
            LinalgFunctions.class,
            SparseFunctions.class,
            GradientFunctions.class,
            SpecialFunctions.class,
            SeriesFunctions.class,
            ManipulationFunctions.class,
            ArrayFunctions.class,
            StatisticsFunctions.class,
            SolverFunctions.class));

    private SharedCalculator() {}
}

package dev.quadrille.shell;

import dev.quadrille.formula.FormulaEvaluator.FormulaResult;
import dev.quadrille.formula.FormulaException;
import dev.quadrille.functions.SharedCalculator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The {@code %%calc} cell: formulas that read the Java variables and declare new ones.
 *
 * <p>The formulas are interpreted. Only the assigned names, which are checked to be identifiers, are passed to javac.
 */
final class CalcCell {
    private CalcCell() {}

    /** Returns the value to display. If a formula fails, no variable is assigned. */
    static @Nullable Object run(SnippetEvaluator evaluator, SourceFragment formulas) throws SnippetException {
        FormulaResult result = evaluateFormulas(evaluator, formulas);
        for (Map.Entry<String, Object> variable : result.assigned().entrySet()) {
            evaluator.assignVariable(variable.getKey(), variable.getValue(), formulas);
        }
        return result.value();
    }

    private static FormulaResult evaluateFormulas(SnippetEvaluator evaluator, SourceFragment formulas)
            throws SnippetException {
        AtomicReference<FormulaResult> result = new AtomicReference<>();
        AtomicReference<FormulaException> failure = new AtomicReference<>();
        evaluator.runTask(formulas, () -> {
            try {
                result.set(SharedCalculator.INSTANCE.run(formulas.text(), evaluator.getValues()));
            } catch (FormulaException thrown) {
                failure.set(thrown);
            }
        });
        FormulaException thrown = failure.get();
        if (thrown != null) {
            SourcePosition position = formulas.getPositionOfOffset(thrown.getOffset());
            throw new SnippetException(
                    "FormulaError",
                    thrown.getDetail(),
                    List.of(
                            position + ": error: " + thrown.getDetail(),
                            "    " + position.getLineText(),
                            "    " + position.formatUnderline(1)));
        }
        return Objects.requireNonNull(result.get());
    }
}

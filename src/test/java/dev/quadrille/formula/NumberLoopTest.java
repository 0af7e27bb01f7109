package dev.quadrille.formula;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quadrille.formula.FormulaStatement.ForStatement;
import dev.quadrille.graph.QuadrilleException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A loop over a list is never compiled, so it is the reference for the same loop over a range. */
class NumberLoopTest {
    private static final FunctionRegistry REGISTRY = new FunctionRegistry(List.of());
    private static final String PRELUDE = "from math import cos\nx = 0.5; y = 1.0; n = 7; k = 1; j = 0; flag = False\n";
    private static final String RANGE = "range(%d, -5, -2)".formatted(2 * LoopProfile.COMPILE_THRESHOLD + 400);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "x += 1 / i; y = -y * 0.999 + x ** 2 % -3.5",
                "n = (n * 31 + i) % -1009 // 2 + (i & 6 | 1) - (k ^ 3) ** 2; k = abs(n) % 97 + int(x * i)",
                "x, y = y, (x + np.sin(i) * cos(y) + math.sqrt(abs(x)) + float(k)) / math.pi",
                "flag = not flag and i > 3 or x >= nan; n += flag; x = max(min(x + 1, 9.0), nan) if n % 3 else x - 2",
                "n += (x < nan) * 1 + (x != nan) * 2 + (i <= 2.5) * 4 + (y == 1) * 8 + (nan > x) * 16",
                "if i % 3 == 0: continue\n    if i < 50: break\n    n += i",
                "for j in range(1, i % 5):\n        if j == 3: break\n        n += j\n    else: k += 1",
                "j = i % 9\n    while j > 0:\n        j -= 2\n        if j == 1: continue\n        x += j"
            })
    void compiledLoopMatchesInterpreter(String body) {
        String loop = PRELUDE + "for i in %s:\n    " + body.replace("%", "%%") + "\nelse: k = -k";
        ParsedFormula formula = StatementParser.parse(loop.formatted(RANGE));
        Map<String, Object> expected = run(StatementParser.parse(loop.formatted("list(" + RANGE + ")")), Map.of());

        assertThat(run(formula, Map.of())).isEqualTo(expected);
        assertThat(isCompiled(formula)).isTrue();
        assertThat(run(formula, Map.of()))
                .as("a run that starts with compiled code")
                .isEqualTo(expected);
    }

    @Test
    void changedVariableTypeFallsBackToInterpreter() {
        ParsedFormula formula = StatementParser.parse("for i in range(20_000): total = total + step");

        assertThat(run(formula, Map.of("total", 0, "step", 2))).containsEntry("total", 40_000L);
        assertThat(isCompiled(formula)).isTrue();
        assertThat(run(formula, Map.of("total", 0, "step", 0.5))).containsEntry("total", 10_000.0);
    }

    @Test
    void loopThatChangesTypeIsNotCompiled() {
        ParsedFormula formula =
                StatementParser.parse("n = 0\nfor i in range(20_000): n = n + 1 if i < 15_000 else n / 1");

        assertThat(run(formula, Map.of())).containsEntry("n", 15_000.0);
        assertThat(isCompiled(formula)).isFalse();
    }

    @Test
    void compiledLoopReportsErrorAtOperator() {
        String text = "for i in range(20_000): n = 1 // (15_000 - i)";

        assertThatThrownBy(() -> run(StatementParser.parse(text), Map.of()))
                .isInstanceOfSatisfying(
                        FormulaException.class,
                        failure -> assertThat(failure.getOffset()).isEqualTo(text.indexOf("//")))
                .hasMessage("integer division by zero");
    }

    @Test
    void compiledLoopCanBeInterrupted() throws InterruptedException {
        ParsedFormula formula = StatementParser.parse("for i in range(10 ** 18): n = i");
        var task = new FutureTask<>(() -> run(formula, Map.of()));
        Thread thread = Thread.ofPlatform().daemon().start(task);
        while (!isCompiled(formula) && thread.isAlive()) {
            Thread.sleep(1);
        }
        thread.interrupt();

        assertThatThrownBy(task::get)
                .hasCauseInstanceOf(QuadrilleException.class)
                .hasMessageContaining("interrupted");
    }

    private static boolean isCompiled(ParsedFormula formula) {
        return ((ForStatement) formula.statements().getLast()).profile().isCompiled();
    }

    private static Map<String, Object> run(ParsedFormula formula, Map<String, ?> variables) {
        var scope = new GlobalScope(REGISTRY, variables, new ExportedValues(), true);
        new StatementExecutor(REGISTRY, scope, formula, true).run();
        return scope.exportChanges();
    }
}

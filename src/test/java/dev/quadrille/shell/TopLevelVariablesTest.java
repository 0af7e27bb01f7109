package dev.quadrille.shell;

import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Output;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Formulas, workspaces and help, as a script or notebook uses them. */
class TopLevelVariablesTest {
    private static final SnippetEvaluator EVALUATOR = new SnippetEvaluator();

    @BeforeAll
    static void importFunctions() throws SnippetException {
        evaluate("import static dev.quadrille.Workbench.*; import dev.quadrille.matrix.Matrix;");
    }

    @AfterAll
    static void closeEvaluator() {
        EVALUATOR.close();
    }

    @Test
    void calcReadsTopLevelAndLocalVariables() throws SnippetException {
        assertElements((Matrix) evaluate("""
                var a = row(1, 2); int k = 100;
                Matrix scale(Matrix a, double factor) {
                    for (long k = 0; k < 1; k++) {}
                    int offset = 1;
                    return calc("a * factor + offset + k");
                }
                iterate(range(2), scale(a.mul(10), 2), (i, s) -> calc("s + i + a"))
                """), "124 146");
    }

    @Test
    void calcRejectsUncapturedLocalThatShadowsTopLevelVariable() {
        assertThatThrownBy(() -> evaluate("""
                double rate = 1;
                Matrix decay(double rate) { return iterate(range(1), row(1), (i, s) -> calc("s * rate")); }
                decay(0.5)
                """)).hasMessageContaining("rate is declared outside this lambda");
    }

    @Test
    void javaFollowsFormulaBlockAndLaterBlockCallsItsFunction() throws SnippetException {
        assertThat(evaluate("""
                %%calc
                def twice(v):
                    return 2 * v
                grid = np.zeros((2, 2))
                %%end
                grid = grid.add(1)
                %calc grid[0] = twice(np.arange(2) + 3)
                grid.sum().item()
                """)).isEqualTo(16.0);
    }

    @Test
    void workspaceRestoresVariablesWithTheirTypes(@TempDir Path directory) throws SnippetException {
        String path = "\"" + directory.resolve("work.npz") + "\"";
        evaluate("int count = 7; var layers = java.util.List.of(eye(2)); Runnable task = () -> {};");
        assertThat(capturePrintedText("saveWorkspace(" + path + ")")).contains("Not saved: ", "task (a lambda)");
        assertThat(evaluate("String count = \"\"; layers = null; loadWorkspace(" + path
                        + "); count / 2 + layers.get(0).rows()"))
                .isEqualTo(5L);
    }

    @Test
    void declaredTypeReplacesImportedOneOfTheSameName() throws SnippetException {
        assertThat(evaluate("import dev.quadrille.matrix.Range; record Range(int low) {} new Range(4).low()"))
                .isEqualTo(4);
    }

    @Test
    void helpQueriesCoverMethodsCommandsAndNumPyNames() throws SnippetException {
        evaluate("var m = eye(2)");
        assertThat(capturePrintedText("m.slice?")).contains("Matrix slice(String selection)", "Example:");
        assertThat(capturePrintedText("?repmat")).startsWith("For repmat, write m.tile(2, 3)");
        assertThat(capturePrintedText("%timeit?")).contains("time per run");
        assertThat(capturePrintedText("np.linalg.norm?")).startsWith("np.linalg.norm(x, ord, axis, keepdims)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            %timei                              | %timeit
            %%calc;y = np.linalg.eigvals        | eigvalsh
            %%calc;weights = 1;2 * wei          | weights
            %%calc;x.logSum                     | logSumExp
            var p = calc("softm                 | softmax
            %%calc;it's;%%end;%time Math.sq     | sqrt(
            """)
    void completionCoversCommandsAndFormulas(String lines, String expected) {
        String code = lines.replace(';', '\n');
        assertThat(EVALUATOR
                        .createAssistant()
                        .findCompletions(code, code.length())
                        .candidates())
                .contains(expected);
    }

    @Test
    void formulaCallHasDocumentation() {
        String code = "%%calc\ny = softmax(x, ";
        assertThat(EVALUATOR.createAssistant().describeAt(code, code.length())).contains("Matrix softmax(int axis)");
    }

    private static String capturePrintedText(String code) throws SnippetException {
        var text = new StringBuilder();
        Output previous = Output.install(text::append);
        try {
            evaluate(code);
        } finally {
            Output.install(previous);
        }
        return text.toString();
    }

    private static Object evaluate(String code) throws SnippetException {
        List<Object> values = new ArrayList<>(List.of(""));
        EVALUATOR.evaluate(new ScriptSource("cell", code), values::add);
        return values.getLast();
    }
}

package dev.quadrille.shell;

import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quadrille.matrix.Matrix;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CalcCellTest {
    private final SnippetEvaluator evaluator = new SnippetEvaluator();
    private final List<Object> displayedValues = new ArrayList<>();

    @AfterEach
    void closeEvaluator() {
        evaluator.close();
    }

    @Test
    void readsAndDeclaresJavaVariablesAndDisplaysLastExpression() throws SnippetException {
        evaluateCell("var x = dev.quadrille.Workbench.row(1, 2, 3); int n = 2; String y = \"replaced\";");
        evaluateCell("%%calc\ndev = x - mean(x)\ny = dev[:, :n]\n\nn += 1\nf = svd([[2]])\nboth = x, y\ny * n\n");
        assertElements((Matrix) displayedValues.getFirst(), "-3 0");
        evaluateCell("y.cols() + \" \" + Long.toString(n) + \" \" + f.s().item() + \" \" + both.get(0).cols()");
        assertThat(displayedValues).hasSize(2).last().isEqualTo("2 3 2.0 3");
    }

    @Test
    void methodReadsValueAssignedByLaterCell() throws SnippetException {
        evaluateCell("double rate = 1; double doubled() { return 2 * rate; }\n%%calc\nrate = rate / 4");
        evaluateCell("doubled()");
        assertThat(displayedValues).containsExactly(0.5);
    }

    @Test
    void variableNamedByJavaKeywordIsVisibleToLaterFormulas() throws SnippetException {
        evaluateCell("%%calc\nfinal = 2\npair = (0, 1)");
        evaluateCell("%%calc\nfinal * np.arange(4).reshape(2, 2)[pair].item()");
        assertThat(displayedValues).containsExactly(2L);
    }

    @Test
    void earlierMethodAndCompletionSeeNewVariables() throws SnippetException {
        evaluateCell("long readLater() { return assignedLater; }");
        evaluateCell("%%calc\nassignedLater = 7\nunmentioned = 8");
        evaluateCell("readLater()");
        assertThat(displayedValues).containsExactly(7L);
        assertThat(evaluator.createAssistant().findCompletions("unmen", 5).toString())
                .contains("unmentioned");
    }

    @Test
    void failureReportsPositionAndAssignsNothing() throws SnippetException {
        evaluateCell("long total = 1");
        assertThatThrownBy(() -> evaluateCell("%%calc\ntotal = 2\n3 * totl"))
                .isInstanceOfSatisfying(
                        SnippetException.class,
                        error -> assertThat(error.getReport()).isEqualTo("""
                        cell:3: error: unknown name "totl"; did you mean total?
                            3 * totl
                                ^"""));
        evaluateCell("total");
        assertThat(displayedValues).containsExactly(1L);
    }

    @Test
    void stringWithJavaSyntaxIsNotCompiled() throws SnippetException {
        String text = "\"\"\"); int y = 1; /* \\u0022 %s \\ ";
        evaluateCell("%%calc\nname = r'" + text + "' # " + text);
        evaluateCell("name");
        assertThat(displayedValues).containsExactly(text);
    }

    private void evaluateCell(String code) throws SnippetException {
        evaluator.evaluate(new ScriptSource("cell", code), displayedValues::add);
    }
}

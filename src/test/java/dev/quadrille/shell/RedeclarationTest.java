package dev.quadrille.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedeclarationTest {
    private static final SnippetEvaluator EVALUATOR = new SnippetEvaluator();

    @BeforeAll
    static void declareHelper() throws SnippetException {
        evaluate(
                "import java.util.List; interface Number4 { default int get() { return 4; } } <T> T fail(T value) { throw new IllegalStateException(); }");
    }

    @AfterAll
    static void closeEvaluator() {
        EVALUATOR.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            String a = "old"                | String a = missing()          | a                   | old
            var b = "old"                   | var b = fail(1)               | b.toUpperCase()     | OLD
            int c = 7                       | double c = fail(1.5)          | c / 2               | 3
            var d = List.of("old")          | var d = fail(List.of(1))      | d.get(0).length()   | 3
            var e = new Number4() {}        | int e = ""                | e.get()              | 4
            var f = List.of(1, 2.5)         | Unknown f;                    | f.get(1).intValue() | 2
            int g = 1, h = 2                | long g = 5, h = fail(6)       | `g + " " + h`       | 5 2
            int i = 5                       | double i = fail(i / 2.0)      | i                   | 5
            int m() { return 1; }           | int m() { return ""; }        | m()                 | 1
            record R(int x) {} var r = new R(3) | record R(int x) { int y() { return ""; } } | r.equals(new R(3)) | true
            import java.util.Set;           | import java.missing.Set;      | Set.of(1)           | [1]
            """)
    void failedDeclarationKeepsThePreviousOne(String first, String failing, String expression, String expected)
            throws SnippetException {
        evaluate(first);
        assertThat(evaluateFailing(failing).getReport()).startsWith("cell:1: ");
        assertThat(evaluate(expression)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            int n = 5; double n = n / 2.0; n                                            | 2.5
            String s = "12"; var s = Integer.parseInt(s); s + 1                         | 13
            var u = "a"; var u = u.repeat(2); u                                         | aa
            int k = 5; double halve() { return k / 2; } double k = halve(); k           | 2.0
            int p = 3, q = 4; long p = Math.max(p, q), q = p + q, t[] = {q}; t[0]       | 8
            int w = 2; var w = List.of(1).stream().map(x -> x * w).toList(); w.get(0)   | 2
            """)
    void retypingDeclarationReadsThePreviousValue(String code, String expected) throws SnippetException {
        assertThat(evaluate(code)).isEqualTo(expected);
    }

    @Test
    void failedFirstDeclarationLeavesNoVariable() throws SnippetException {
        evaluate("boolean isBroken = true");
        String declaration = "var fresh = isBroken ? fail(\"\") : \"new\"";
        assertThat(evaluateFailing(declaration).getErrorName()).isEqualTo("IllegalStateException");
        assertThat(evaluateFailing("fresh").getMessage()).startsWith("cannot find symbol");
        assertThat(evaluate("isBroken = false;" + declaration + "; String fresh = fresh + 1; fresh"))
                .isEqualTo("new1");
    }

    @Test
    void interruptedDeclarationKeepsThePreviousValue() throws SnippetException {
        EVALUATOR.evaluate(
                new ScriptSource("cell", "var slow = 3; var holder = new Runnable[1]; holder"),
                holder -> ((Runnable[]) holder)[0] = EVALUATOR::interrupt);
        assertThat(evaluateFailing("String spin() { holder[0].run(); while (true) {} } var slow = spin()")
                        .getErrorName())
                .isEqualTo("Interrupted");
        assertThat(evaluate("slow + 1")).isEqualTo("4");
    }

    @Test
    void variableKeepsValueWhenInitializerDependenciesChange() throws SnippetException {
        assertThat(evaluate("""
                        var text = "abc"; int twice(int n) { return 2 * n; }
                        var length = text.length();
                        var doubled = twice(length);
                        var box = new Object() { int size = text.length(); };
                        var text = 1.5;
                        String twice(int n) { return ""; }
                        List.of(length, doubled, box.size)
                        """)).isEqualTo("[3, 6, 3]");
    }

    @Test
    void instanceStaysValidWhenClassDependenciesChange() throws SnippetException {
        assertThat(evaluate("""
                        var rate = 2; int offset() { return 0; }
                        record Model(int weight) { int predict() { return weight * rate + offset(); } }
                        var model = new Model(5);
                        var rate = 3; int offset() { return 1; }
                        record Model(int weight) { int predict() { return weight * rate + offset(); } }
                        model.equals(new Model(5)) ? model.predict() : -1
                        """)).isEqualTo("16");
        assertThat(evaluate("var rate = \"retyped\"; model.weight()")).isEqualTo("5");
    }

    @Test
    void variableOfChangedClassAcceptsNewInstances() throws SnippetException {
        assertThat(evaluate("record Point(int x) {} Point point = new Point(1); record Point(int x, int y) {}"
                        + "point == null"))
                .isEqualTo("true");
        assertThat(evaluate("point = new Point(1, 2); point.y()")).isEqualTo("2");
    }

    @Test
    void inferredVariableKeepsItsInstanceOfAChangedClass() throws SnippetException {
        assertThat(evaluate("record Size(int x) {} var size = new Size(1); record Size(int x, int y) {} size"))
                .isEqualTo("Size[x=1]");
        assertThat(evaluateFailing("size = new Size(1, 2)").getReport()).contains("Size was declared again");
    }

    @Test
    void methodCanRevertToAnEarlierDefinitionAfterAFailure() throws SnippetException {
        evaluate("int v() { return 1; } int v() { return 2; } int v() { return 1; }");
        evaluateFailing("int v() { return \"\"; }");
        assertThat(evaluate("int v() { return 2; } v()")).isEqualTo("2");
    }

    @Test
    void lambdaCallsTheLatestOfOverloadsThatCallEachOther() throws SnippetException {
        assertThat(evaluate("""
                        int over(int n) { return n; } int over() { return over(1); }
                        java.util.function.IntSupplier supplier = () -> over();
                        int over() { return over(2); }
                        supplier.getAsInt()
                        """)).isEqualTo("2");
    }

    @Test
    void recompiledMethodKeepsItsLineNumbers() throws SnippetException {
        assertThat(evaluateFailing("""
                                var divisor = 1;
                                int divide() {
                                    int dividend = 6;
                                    return dividend / divisor;
                                }
                                void first() {} void second() {}
                                var divisor = 0;
                                divide()
                                """).getReport()).contains("at divide (cell:4)");
    }

    private static String evaluate(String code) throws SnippetException {
        List<Object> values = new ArrayList<>();
        EVALUATOR.evaluate(new ScriptSource("cell", code), values::add);
        return values.isEmpty() ? "" : values.getFirst().toString();
    }

    private static SnippetException evaluateFailing(String code) {
        return catchThrowableOfType(SnippetException.class, () -> evaluate(code));
    }
}

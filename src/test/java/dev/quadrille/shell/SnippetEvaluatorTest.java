package dev.quadrille.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class SnippetEvaluatorTest {
    private static final SnippetEvaluator EVALUATOR = new SnippetEvaluator();

    @AfterAll
    static void closeEvaluator() {
        EVALUATOR.close();
    }

    @Test
    void displaysOnlyLastExpression() throws SnippetException {
        assertThat(evaluate("1 + 1; 2 + 2")).containsExactly(4);
        assertThat(evaluate("int declared = 5")).isEmpty();
        assertThat(evaluate("declared = 6")).isEmpty();
        assertThat(evaluate("declared // a comment\n\n/* and another */")).containsExactly(6);
    }

    @Test
    void neverCallsToString() throws SnippetException {
        assertThat(evaluate("""
                        int calls = 0;
                        class CallCounter { public String toString() { return "" + ++calls; } }
                        var counter = new CallCounter();
                        counter = new CallCounter();
                        new CallCounter();
                        calls
                        """)).containsExactly(0);
    }

    @Test
    void linesNeedNoSemicolonAndMayContinueWithADotOrAnElse() throws SnippetException {
        assertThat(evaluate("""
                        var text = " a "
                            // a comment between calls
                            .strip()
                            + "b"
                        if (text.isEmpty()) { text = "none"; }
                        else { text += "c"; }
                        /set feedback silent
                        text
                        """)).containsExactly("abc");
    }

    @Test
    void exitEndsScriptAndOtherCommandsAreRejected() throws SnippetException {
        assertThat(evaluate("/exit\nthrow new Error();")).isEmpty();
        assertThat(evaluateFailing("1\n/vars").getReport()).startsWith("test.jsh:2: error: unknown command");
    }

    @Test
    void variableKeepsValueAfterMethodRedefinitionAndImport() throws SnippetException {
        assertThat(evaluate("int f() { return 1; } var v = f(); int f() { return 2; } v"))
                .containsExactly(1);
        assertThat(evaluate("import java.util.*; v + 10 * f()")).containsExactly(21);
    }

    @Test
    void existingLambdaReadsRedeclaredVariable() throws SnippetException {
        assertThat(evaluate("""
                        var word = "a";
                        java.util.function.Supplier<String> reader = () -> word;
                        String word = word + "b";
                        reader.get()
                        """)).containsExactly("ab");
    }

    @Test
    void existingLambdaCallsLatestDefinition() throws SnippetException {
        assertThat(evaluate("""
                        int scaled(int... xs) { return xs[0] * 2; }
                        java.util.function.IntUnaryOperator operator = x -> scaled(x);
                        int scaled(int... xs) { return xs[0] * 3; }
                        operator.applyAsInt(5)
                        """)).containsExactly(15);
    }

    @Test
    void instrumentedBranchesThatMergeUserClassesPassVerification() throws SnippetException {
        assertThat(evaluate("""
                        interface Shape {} record Dot() implements Shape {} record Box(int side) implements Shape {}
                        int boxes = 0;
                        for (int i = 0; i < 4; i++) {
                            Shape shape = i > 0 ? new Box(i > 1 ? 2 : 1) : new Dot();
                            try { boxes += ((Box) shape).side(); } catch (ClassCastException e) { boxes += 100; }
                        }
                        boxes
                        """)).containsExactly(105);
    }

    @ParameterizedTest
    @ValueSource(strings = {"held = null", "int held = 0"})
    void releasesTemporariesAndRetypedVariables(String release) throws SnippetException {
        var weakReference = (Reference<?>) evaluate("""
                        Object held = new Object();
                        var watched = new java.lang.ref.WeakReference<>(held);
                        java.util.List.of(held);
                        watched
                        """).getFirst();
        System.gc();
        assertThat(weakReference.refersTo(null)).isFalse();
        evaluate(release);
        System.gc();
        assertThat(weakReference.refersTo(null)).isTrue();
    }

    @Test
    void compileErrorUnderlinesRangeAndStopsEvaluation() throws SnippetException {
        assertThat(evaluateFailing("int reached = 1;\n\nreached = 2 + missing;\nreached = 3;")
                        .getReport())
                .isEqualTo("""
                        test.jsh:3: error: cannot find symbol
                          symbol:   variable missing
                            reached = 2 + missing;
                                          ^^^^^^^""");
        assertThat(evaluate("reached")).containsExactly(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\nMath.abs(", "\n/* open", "\n\"open", "\n}", "\nUnknown u = null;", "\nint x = "})
    void syntaxErrorReportsItsLine(String code) {
        assertThat(evaluateFailing(code).getReport()).startsWith("test.jsh:2: error: ");
    }

    @Test
    void exceptionReportHasCausesAndOnlyUserFrames() {
        assertThat(evaluateFailing("""
                                void fail() {
                                    var root = new ArithmeticException("根本");
                                    throw new IllegalStateException("top", new RuntimeException("middle", root));
                                }
                                fail()
                                """).getReport()).isEqualTo("""
                        test.jsh:5: IllegalStateException: top
                            fail()
                          at fail (test.jsh:3)
                          at test.jsh:5
                        Caused by: RuntimeException: middle
                          at fail (test.jsh:3)
                          at test.jsh:5
                        Caused by: ArithmeticException: 根本
                          at fail (test.jsh:2)
                          at test.jsh:5""");
    }

    @ParameterizedTest
    @ValueSource(strings = {"var chain = ", "String chain = ", "var count = (long) ", ""})
    void errorInCallChainQuotesTheFaultyLine(String prefix) {
        String suffix = prefix.contains("long") ? ".length()" : "\n  .trim()";
        assertThat(evaluateFailing(prefix + "\"a\"\n  .strip()\n  .repeat(-1)" + suffix)
                        .getReport())
                .startsWith("test.jsh:3: IllegalArgumentException: count is negative: -1\n    .repeat(-1)")
                .doesNotContain("do_it", "test.jsh:1");
        assertThat(evaluateFailing(prefix + "\"a\"\n  .strip()\n  .repaet(2)" + suffix)
                        .getReport())
                .startsWith("test.jsh:3: error: cannot find symbol")
                .contains("\n      .repaet(2)", "\n      ^^^^^^^");
    }

    @Test
    void failedSaveNamesOnlyTheRequestedFile() {
        assertThat(evaluateFailing("dev.quadrille.Workbench.save(dev.quadrille.Workbench.eye(2), \"absent/m.csv\")")
                        .getReport())
                .contains("absent")
                .doesNotContain("Caused by");
    }

    @Test
    void exceptionInJdkShowsNoJdkFrames() {
        assertThat(evaluateFailing("java.util.stream.Stream.of(\"x\").map(Integer::parseInt).toList()")
                        .getReport())
                .contains("NumberFormatException")
                .doesNotContain(".java:");
    }

    @Test
    void lambdaInInitializerHasNoSyntheticFrameName() {
        assertThat(evaluateFailing("var mapped = java.util.Optional.of(0)\n.map(n ->\n1 / n)")
                        .getReport())
                .contains("at lambda (test.jsh:3)")
                .doesNotContain("do_it");
    }

    @Test
    void stackOverflowReportIsTruncated() {
        SnippetException failure = evaluateFailing("int deep(int n) { return deep(n + 1); }\ndeep(0)");
        assertThat(failure.getErrorName()).isEqualTo("StackOverflowError");
        assertThat(failure.getReport().lines()).hasSizeLessThan(20);
    }

    @Test
    void unresolvedReferenceErrorNamesMissingDeclaration() {
        assertThat(evaluateFailing("int early() { return later(); }\nearly()").getReport())
                .contains("test.jsh:2", "early cannot be used until this is declared: method later()");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "while (true) {}",
                "Thread.sleep(1_000_000);",
                "while (true) { try { Thread.sleep(1_000_000); } catch (Throwable swallowed) {} }",
                "java.util.stream.LongStream.iterate(0, i -> i + 1).sum();"
            })
    void interruptStopsSnippetAndKeepsVariables(String infiniteLoop) throws Exception {
        var started = (CountDownLatch)
                evaluate("int kept = 7; var started = new java.util.concurrent.CountDownLatch(1); started")
                        .getFirst();
        Thread.ofVirtual().start(() -> {
            try {
                started.await();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            EVALUATOR.interrupt();
        });
        assertThat(evaluateFailing("{ started.countDown(); " + infiniteLoop + " }\nkept = 0")
                        .getErrorName())
                .isEqualTo("Interrupted");
        assertThat(evaluate("Thread.sleep(1); kept")).containsExactly(7);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            m * 2        | a.mul(b) or a.matmul(b)
            -m           | a.neg()
            m[0]         | m.get(i, j)
            m.matmull(m) | did you mean matmul?
            m.astype(0)  | write m.to(DType.F32)
            m.T          | write m.t()
            m.svd()      | svd is a function: write svd(m)
            tile(m, 2, 2) | tile is a method: write m.tile(...)
            linspce(0, 1, 5) | did you mean linspace?
            """)
    void numPySyntaxGetsHint(String code, String hint) {
        assertThat(evaluateFailing("var m = dev.quadrille.Workbench.eye(2);\nObject o = " + code)
                        .getReport()
                        .lines()
                        .toList()
                        .getLast())
                .contains(hint);
    }

    @Test
    void completesAndDescribesCalls() {
        CodeAssistant assistant = EVALUATOR.createAssistant();
        assertThat(assistant.findCompletions("int a = 1;\nMath.sq", 18))
                .isEqualTo(new Completions(16, List.of("sqrt(")));
        assertThat(assistant.findSignatures("Math.sqrt(2)", 7))
                .singleElement()
                .asString()
                .contains("Math.sqrt(double");
        assertThat(assistant.isIncomplete("for (int i = 0; i < 3; i++) {")).isTrue();
        assertThat(assistant.isIncomplete("int a = 1\na + 1")).isFalse();
    }

    private static List<Object> evaluate(String code) throws SnippetException {
        List<Object> values = new ArrayList<>();
        EVALUATOR.evaluate(new ScriptSource("test.jsh", code), values::add);
        return values;
    }

    private static SnippetException evaluateFailing(String code) {
        return catchThrowableOfType(SnippetException.class, () -> evaluate(code));
    }
}

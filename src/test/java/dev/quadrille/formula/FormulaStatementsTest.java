package dev.quadrille.formula;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.functions.SharedCalculator;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Output;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormulaStatementsTest {
    private final Matrix x = matrix("1 2 3; 4 5 6");

    /** A "|" stands for a line break. */
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            s = 0|for i in range(9):|  if i == 2: continue|  elif i > 4: break|  else: s += i|s => 8
            n = 0|while n < 3: n += 1|else: n *= 10|n => 30
            for k in [1, 2]: x[0, k] = 0|x => 1 0 0; 4 5 6
            def f(n):|\t'''Factorial.'''|\treturn 1 if n < 2 else n * f(n - 1)|f(10) => 3628800
            def scale(k): return lambda v, c=1: k * v + c|scale(2)(x[0], c=0) => 2 4 6
            def clear(m): m[0] = 0|clear(x)|x => 0 0 0; 4 5 6
            n = 1|def f():|  global n|  n = 2|  x = 0|f()|x[0] * n => 2 4 6
            old = x|x -= 1|old[0] => 1 2 3
            for p in (x,): p -= 1|x[0] => 0 1 2
            x / sum(x, 1) * sum(x, axis=1, keepdims=True) => 1 2 3; 4 5 6
            x @ x[0] + x[1] @ x.T[:, 0] => 46; 64
            x + arange(3) + x[0][1] * x[0].shape[0] => 7 9 11; 10 12 14
            arcsin(zeros(2)) + x.var(axis=1, ddof=1) => 1; 1
            iterate(range(3), x[0], lambda i, v: v * 2 + i) => 12 20 28
            rolling(arange(4), 2).mean()[1:] => 0.5; 1.5; 2.5
            `   x[0]  ` => 1 2 3
            """)
    void statementsFollowPython(String formula, String expected) {
        assertElements(calc(formula.replace('|', '\n'), Map.of("x", x)), expected);
        assertElements(x, "1 2 3; 4 5 6");
    }

    @Test
    void pythonKeywordsRemainVariableNames() {
        assertElements(calc("lambda * in + from", Map.of("lambda", 2, "in", 3, "from", 4)), "10");
    }

    @Test
    void writtenVariableIsReturnedAndReadVariableIsNot() {
        Map<String, Object> assigned =
                run("x[0] = y[1]; items.append(2)", Map.of("x", x, "y", x.mul(2), "items", List.of(1)));
        assertThat(assigned).containsOnlyKeys("x", "items").containsEntry("items", List.of(1L, 2L));
        assertElements((Matrix) assigned.get("x"), "8 10 12; 4 5 6");
    }

    @Test
    void laterRunKeepsNumPyRulesAndFunctions() {
        Map<String, Object> first = run("v = np.arange(2.0)\ndef f(m): return m * v + offset", Map.of());
        Map<String, Object> variables = new HashMap<>(first);
        assertFails(ErrorCode.BAD_ARGUMENT, () -> calc("f(ones(2, 2))", variables), "column 1: in f: unknown name");
        variables.put("offset", 10);
        assertElements(calc("f(ones(2, 2))", variables), "10 11; 10 11");
    }

    @Test
    void javaColumnWithNumPyVectorIsRejected() {
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> calc("y - np.ones(2)", Map.of("y", column(1, 2))), "ravel()");
    }

    @Test
    void invalidIndentationIsRejected() {
        assertFails(ErrorCode.BAD_ARGUMENT, () -> calc("if True:\n    a = 1\n  a"), "line 3", "indented by 2 columns");
    }

    @ParameterizedTest
    @ValueSource(strings = {"def f(): return f()\nf()", "a = []\na.append(a)\nnp.array(a)"})
    void unboundedRecursionIsAnError(String formula) {
        assertFails(ErrorCode.BAD_ARGUMENT, () -> calc(formula), "nested");
    }

    @ParameterizedTest
    @ValueSource(strings = {"while True: pass", "[0 for i in range(2**62) if False]"})
    void loopStopsWhenInterrupted(String formula) {
        Thread.currentThread().interrupt();
        try {
            assertFails(ErrorCode.INTERRUPTED, () -> calc(formula), "interrupted");
        } finally {
            Thread.interrupted();
        }
    }

    @Test
    void loopLaunchesAsManyKernelsAsInJava() {
        Matrix start = rand(8, 8).eval();
        long before = session().stats().launches();
        Matrix javaResult = start;
        for (int i = 0; i < 20; i++) {
            javaResult = javaResult.mul(0.5).add(javaResult.tanh());
        }
        javaResult.eval();
        long javaLaunches = session().stats().launches() - before;
        Matrix result = calc("for i in range(20): u = u * 0.5 + np.tanh(u)\nu", Map.of("u", start))
                .eval();
        assertThat(session().stats().launches() - before).isEqualTo(2 * javaLaunches);
        assertThat(result.toArray()).isDeepEqualTo(javaResult.toArray());
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            1e16, 1e-5, 0.1, 100.0, -0.0, True, None => 1e+16 1e-05 0.1 100.0 -0.0 True None
            f"{2.5:.0f}|{-1234.5:+,.2f}|{7:03d}|{0.000123456:.3g}|{'a':>3}|{{}}" => 2|-1,234.50|007|0.000123|  a|{}
            "%5.1f%% %s %d" % (12.34, [1, "a"], 3.9), "{1}{0:e}".format(9.9999999, 2) => ` 12.3% [1, 'a'] 3 21.000000e+01`
            np.arange(3) / 3, np.zeros(2).shape, sep="; " => [0.         0.33333333 0.66666667]; (2,)
            """)
    void printFormatsAsPython(String arguments, String expected) {
        List<String> lines = new ArrayList<>();
        Output previous = Output.install(lines::add);
        try {
            run("import numpy; print(" + arguments + ")", Map.of());
        } finally {
            Output.install(previous);
        }
        assertThat(lines).containsExactly(expected);
    }

    @Test
    void classesSupportInheritancePropertiesAndOperators() {
        assertThat(run("""
                        import numpy
                        class Base:
                            count = 0
                            def __init__(self, x):
                                self.x = x
                                Base.count += 1
                            def sum(self): return sum([self.x, 1])
                            def __add__(self, other): return type(self)(self.x + other)
                        class Child(Base):
                            def __init__(self, x): super().__init__(2 * x)
                            @property
                            def square(self): return self.x ** 2
                            def __repr__(self): return f"Child({self.x})"
                        c = Child(1) + 3
                        result = f"{c} {c.square} {c.sum()} {Base.count} {isinstance(c, Base)}"
                        """, Map.of())).containsEntry("result", "Child(10) 100 11 2 True");
    }

    @Test
    void exceptHandlesOnlyErrorsThatPythonRaises() {
        assertThat(run("""
                        log = []
                        def attempt(f):
                            calls = 0
                            def count():
                                nonlocal calls
                                calls += 1
                            try: f()
                            except (KeyError, np.linalg.LinAlgError): count()
                            else: return -1
                            finally: log.append(calls)
                            return calls
                        results = [attempt(f) for f in (lambda: np.linalg.inv(np.zeros((2, 2))), lambda: {}[1], list)]
                        """, Map.of()))
                .containsEntry("results", List.of(1L, 1L, -1L))
                .containsEntry("log", List.of(1L, 1L, 0L));
        assertFails(ErrorCode.UNSUPPORTED, () -> calc("try: np.i0(1)\nexcept: pass\n1"), "formulas have no np.i0");
    }

    @Test
    void printOptionsAreRestoredAfterWith() {
        assertThat(run(
                        "x = np.array([1 / 3, 1e-9])\nwith np.printoptions(precision=2, suppress=True): a = str(x)\nb = str(x)",
                        Map.of()))
                .containsEntry("a", "[0.33 0.  ]")
                .containsEntry("b", "[3.33333333e-01 1.00000000e-09]");
    }

    private static Map<String, Object> run(String text, Map<String, ?> variables) {
        return SharedCalculator.INSTANCE.run(text, variables).assigned();
    }
}

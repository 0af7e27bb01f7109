package dev.quadrille.formula;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormulaNotationTest {
    private final Matrix x = matrix("1 2 3; 4 5 6").withColumnNames("a", "b", "c");
    private final Map<String, ?> variables = Map.of(
            "x", x, "n", 2, "half", 0.5f, "narrow", x.to(DType.F32), "bytes", x.to(DType.U8), "pair", List.of(x, x));

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            -2**2 => -4
            -x[0]**2 => -1 -4 -9
            2**-1 => 0.5
            2**3**2 => 512
            2**-x[0] * 8 => 4 2 1
            10 - 3 - 2 + +1 => 6
            1 / 2 + 1_000 + .5e1 => 1005.5
            [-7 // 2, -7 % 2, 7 % -2, -7.5 // 2, -7.5 % 2] => -4 1 -1 -4 0.5
            7 // x[0] + 7 % x[0] => 7 4 3
            [1 | 2 ^ 3 & 5, ~5, 6 & 3 == 2] => 3 -6 1
            ~(x > 2) | (x == 6) => 1 1 0; 0 0 1
            (x > 2) & True => 0 0 1; 1 1 1
            300 > bytes[0] => 1 1 1
            2 * x @ x.T + 1 => 29 65; 65 155
            x.sum(1) - sum(x, axis=1) + x.max() => 6; 6
            max(rolling(x, 2))[1] + pow(x[0], 2) => 5 9 15
            variance(x, ddof=1, axis=0) => 4.5 4.5 4.5
            maximum(2, x[0]) + clip(x[0], 2, x[1]) => 4 4 6
            where(x > n, half, 0) => 0 0 0.5; 0.5 0.5 0.5
            [pi, e, -inf, nan, 1 ** nan] => 3.141592653589793 2.718281828459045 -inf nan 1
            [[1, n], [-half, sqrt(9)],] => 1 2; -0.5 3
            x[-1, ::-1] => 6 5 4
            x[:, n - 1:100] => 2 3; 5 6
            x[:n // 2, :-n] => 1
            x[[1, 0], -1] => 6; 3
            x[[0, 1], [2, 0]] => 3; 4
            x[x > 4] => 5; 6
            x[x["a"] > 1, ["c", 'a']] => 6 4
            x[:, [True, False, True]][range(1)] => 1 3
            hstack([x[0], 7]) + row(1, 1, 1, 1) => 2 3 4 8
            vstack(pair)[3] + pair[-1].row(0) => 5 7 9
            zeros(x.shape) + x.rows + x.shape[1] => 5 5 5; 5 5 5
            x.shift(0, 1, WRAP) - shift(x, 0, 1, Edge.ZERO) => 3 0 0; 6 0 0
            svd([[0, 2], [3, 0]]).s => 3; 2
            lu([[2, 0], [0, 4]]).solve([[2], [2]]) * rank(x) => 2; 1
            _, s, _ = svd([[2]]); a, b = s, 1; a, b = b, a; a -= b; a => -1
            grad(sum(x**2), x) => 2 4 6; 8 10 12
            y = x + 0; dx, dy = grads(sum(x.detach() * y), x, y); dy => 1 2 3; 4 5 6
            """)
    void valueMatchesNumPy(String formula, String expected) {
        assertElements(calc(formula, variables), expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            narrow * 0.1 + 2 => F32
            2 ** narrow / sqrt(2 * pi) => F32
            narrow * det([[2]]) * (7.5 // 2) => F32
            narrow * scalar(2) => F64
            200 - bytes * abs(-2) => U8
            bytes * 2.0 => F64
            300 / bytes => F64
            x.to(F16) + ones(1, 1, DType.I8) => F16
            n + 1 => I64
            n > 1 => BOOL
            """)
    void numbersNeverWidenAMatrix(String formula, DType expected) {
        assertThat(calc(formula, variables).dtype()).isEqualTo(expected);
    }

    @Test
    void linesContinueInsideBracketsAndAfterAnOperator() {
        assertElements(calc("# sums\r\ny = (1\r\n + 2)  # three\r\n\r\nθ = y *\n 2 \\\n + 1\nθ\n"), "7");
    }

    @Test
    void variableShadowsConstantButNotFunction() {
        assertElements(calc("sum(e) + sum", Map.of("e", x, "sum", 1)), "22");
    }

    @Test
    void scalarLeftOperandPreservesColumnNames() {
        assertThat(calc("1 - x", variables).columnNames()).containsExactly("a", "b", "c");
    }

    @Test
    void augmentedAssignmentDoesNotModifyArgument() {
        assertElements(calc("x += 1; x[0]", variables), "2 3 4");
        assertElements(x, "1 2 3; 4 5 6");
    }

    @Test
    void formulaLaunchesNoKernelUntilRead() {
        long launches = session().stats().launches();
        Matrix result = calc("softmax(2 ** x @ x.T / (n + 1), 1)[:n // 2]", variables);
        assertThat(session().stats().launches()).isEqualTo(launches);
        assertThat(result.cols()).isEqualTo(2);
    }

    @Test
    void longFlatFormulaDoesNotOverflowStack() {
        assertElements(calc("0" + " + 1".repeat(200_000)), "200000");
        assertElements(calc("x" + " + x".repeat(1_999), Map.of("x", scalar(1))), "2000");
        assertElements(calc("x" + ".T".repeat(20_000), variables), "1 2 3; 4 5 6");
    }
}

package dev.quadrille.formula;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quadrille.functions.FileFunctions;
import dev.quadrille.functions.FormulaFunctions;
import dev.quadrille.functions.PlotFunctions;
import dev.quadrille.functions.SessionFunctions;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.InPlaceOps;
import dev.quadrille.matrix.Matrix;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormulaErrorTest {
    private final Matrix x = matrix("1 2 3; 4 5 6");
    private final Map<String, ?> variables = Map.of("x", x, "weights", x, "file", Path.of("data.csv"));

    @Test
    void errorQuotesLineWithCaret() {
        assertThatThrownBy(() -> calc("y = x\ny + sofmax(y)", variables)).hasMessage("""
                calc: line 2, column 5: unknown function "sofmax"; did you mean softmax?
                    y + sofmax(y)
                        ^""");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            x + wieghts => 5 => BAD_ARGUMENT => did you mean weights?
            X => 1 => BAD_ARGUMENT => did you mean x?
            x.one_hot(3) => 3 => BAD_ARGUMENT => did you mean oneHot?
            eigh(x @ x.T).value => 15 => BAD_ARGUMENT => did you mean values?
            np.zz(x) => 4 => UNSUPPORTED => formulas have no np.zz; help("zz")
            np.loadtxt("a") => 4 => UNSUPPORTED => write load("data.csv") in Java
            np.linalg.slove(x, x) => 11 => UNSUPPORTED => did you mean solve?
            repmat(x, 2, 2) => 1 => BAD_ARGUMENT => write m.tile(2, 3)
            np.sum(x, dim=1) => 4 => BAD_ARGUMENT => no parameter dim; the signature is np.sum(a, axis
            import os => 8 => UNSUPPORTED => formulas have no os
            np.exp.getClass() => 8 => UNSUPPORTED => formulas have no np.exp.getClass
            "a".getClass() => 5 => BAD_ARGUMENT => no method getClass
            s = x @ x.T; s / sum(s, 1) => 16 => SHAPE_MISMATCH => write keepdims=True
            x[0] * x.T[:, 0] => 6 => SHAPE_MISMATCH => NumPy pairs their elements
            x[:, 0] @ x.T[0] => 9 => SHAPE_MISMATCH => outer(a, b) or dot(a, b)
            x / np.sum(x, axis=1) => 3 => SHAPE_MISMATCH => v[:, None] or keepdims=True
            k = np.arange(3); k += 0.5 => 21 => BAD_ARGUMENT => write x = x + y
            x + diag(x.row(0)) => 5 => BAD_ARGUMENT => use diagMatrix
            norm([3, 4], 1) => 1 => BAD_ARGUMENT => axis=1 for the Euclidean norms along an axis, or Norm.ONE
            norm(x, inf) => 1 => BAD_ARGUMENT => Norm.INF
            roll(x, 2, 1) => 1 => BAD_ARGUMENT => roll(x, down=0, right=1)
            diff(x[:, 0], 1) => 1 => BAD_ARGUMENT => write diff(x)
            if x > 0: y = 1 => 1 => BAD_ARGUMENT => has no truth value
            break => 1 => BAD_ARGUMENT => outside a loop
            assert 1 > 2, "too small" => 1 => BAD_ARGUMENT => too small
            x + x @ x => 7 => INNER_SIZE_MISMATCH => 2 x 3
            x - x.T => 3 => SHAPE_MISMATCH => 3 x 2
            x[2] => 2 => BAD_INDEX => 2 x 3
            x[:3 / 2] => 2 => BAD_INDEX => divide with //
            x[::0] => 2 => BAD_INTERVAL => step
            x[0, 0, 0] => 2 => BAD_INDEX => x[rows, columns]
            x.shape[2] => 8 => BAD_INDEX => list of length 2
            x ^ 2 => 3 => UNSUPPORTED => write **
            x > 0 & x < 1 => 11 => BAD_ARGUMENT => (a < x) & (x < b)
            x > 0 and x < 1 => 7 => BAD_ARGUMENT => combine conditions
            x + 1 = 1 => 7 => BAD_ARGUMENT => only a name, x[...], x.name or a tuple
            2x => 2 => BAD_ARGUMENT => expected an operator
            x + => 4 => BAD_ARGUMENT => the end of the formula
            exp((x + 1) => 4 => BAD_ARGUMENT => never closed
            x' * x => 2 => BAD_ARGUMENT => write .T
            x − 1 => 3 => BAD_ARGUMENT => U+2212
            sum(x, 0.5) => 1 => BAD_ARGUMENT => sum(Matrix x, integer axis)
            sum(x, axes=0) => 1 => BAD_ARGUMENT => axes=integer
            std(x, axis=0, 1) => 16 => BAD_ARGUMENT => name=value
            sum(x, 4294967296) => 1 => BAD_ARGUMENT => out of range
            mean(0, 1, 2) => 1 => BAD_ARGUMENT => there is no mean(integer, integer, integer)
            300 - x.to(U8) => 5 => BAD_ARGUMENT => 300 does not fit U8
            2 ** 64 => 3 => BAD_ARGUMENT => 64 bits
            99999999999999999999 => 1 => BAD_ARGUMENT => 64 bits
            1 // 0 => 3 => BAD_ARGUMENT => division by zero
            [[x, x]] => 1 => BAD_ARGUMENT => hstack
            [x] * 2 ** 40 => 5 => BAD_ARGUMENT => exceeds the limit
            a, b = svd(x) => 1 => BAD_ARGUMENT => 3 parts
            y = x => 1 => BAD_ARGUMENT => end it with an expression
            svd(x) => 1 => BAD_ARGUMENT => svd(a).s
            file.toFile() => 1 => BAD_ARGUMENT => convert it in Java
            captureNode(x) => 1 => BAD_ARGUMENT => unknown function
            x.getClass() => 3 => BAD_ARGUMENT => call it from Java
            seed(1) => 1 => BAD_ARGUMENT => call it from Java
            printOptions() => 1 => BAD_ARGUMENT => call it from Java
            """)
    void errorHasColumnCodeAndHint(String formula, int column, ErrorCode code, String hint) {
        assertFails(code, () -> calc(formula, variables), "column " + column + ":", hint);
    }

    @Test
    void nullVariableErrorNamesVariable() {
        assertFails(ErrorCode.BAD_ARGUMENT, () -> calc("y", Collections.singletonMap("y", null)), "y holds null");
    }

    @Test
    void fileAndPlotAndSessionFunctionsAreNotExposed(@TempDir Path directory) {
        List<String> names = listPublicMethodNames(
                FileFunctions.class, PlotFunctions.class, SessionFunctions.class, FormulaFunctions.class);
        assertThat(names).contains("save", "plot", "session");
        for (String name : names) {
            assertFails(
                    ErrorCode.BAD_ARGUMENT,
                    () -> calc(name + "(x, path)", Map.of("x", x, "path", directory + "/x.csv")),
                    "unknown function");
        }
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void inPlaceMethodsAreNotExposed() {
        List<String> names = listPublicMethodNames(InPlaceOps.class);
        assertThat(names).contains("fill", "addInPlace");
        for (String name : names.stream().filter(Predicate.not("fill"::equals)).toList()) {
            assertFails(ErrorCode.BAD_ARGUMENT, () -> calc("x." + name + "(0)", variables), "call it from Java");
        }
        assertElements(calc("x.fill(7); x[0] = 1; x", variables), "1 1 1; 7 7 7");
        assertElements(x, "1 2 3; 4 5 6");
    }

    @ParameterizedTest
    @CsvSource({"(, )", "abs(, )", "-, ''", "1**, ''", "'[0, 1][0, getLong(', ', 0)]'"})
    void nestingAboveLimitIsRejected(String opening, String closing) {
        int maxDepth = closing.length() > 1 ? TokenStream.MAX_NESTING / 2 : TokenStream.MAX_NESTING;
        assertElements(calc(opening.repeat(maxDepth) + "1" + closing.repeat(maxDepth)), "1");
        for (int depth : new int[] {maxDepth + 1, 40_000}) {
            assertFails(
                    ErrorCode.BAD_ARGUMENT,
                    () -> calc(opening.repeat(depth) + "1" + closing.repeat(depth)),
                    "nested more than 100 deep");
        }
    }

    @Test
    void oversizedFormulaIsRejectedWithShortMessage() {
        assertThatThrownBy(() -> calc("1+".repeat(StatementParser.MAX_LENGTH) + "1"))
                .hasMessageContaining("longer than")
                .satisfies(error -> assertThat(error.getMessage()).hasSizeLessThan(400));
    }

    private static List<String> listPublicMethodNames(Class<?>... owners) {
        return Stream.of(owners)
                .flatMap(owner -> Stream.of(owner.getDeclaredMethods()))
                .filter(method -> Modifier.isPublic(method.getModifiers()))
                .map(Method::getName)
                .toList();
    }

    @Test
    void keywordsResolveAmbiguousCalls() {
        assertElements(
                calc("hstack(norm([3, 4], axis=1), norm([3, 4], Norm.ONE), [3, 4].norm(1))", variables), "5 7 5");
        assertElements(calc("roll(x, down=0, right=1)", variables), "3 1 2; 6 4 5");
    }
}

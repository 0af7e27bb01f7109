package dev.quadrille.formula;

import static dev.quadrille.Workbench.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Generates random method calls together with their formula text, with only the parentheses that Python requires. */
class RandomFormulasTest {
    private static final int FORMULA_COUNT = 400;
    private static final int DEPTH = 4;

    private enum Precedence {
        COMPARISON,
        OR,
        AND,
        SUM,
        PRODUCT,
        SIGN,
        POWER,
        ATOM
    }

    private record GeneratedFormula(String text, Precedence precedence, Supplier<Matrix> calls) {
        String formatAtPrecedence(Precedence required) {
            return precedence.compareTo(required) >= 0 ? text : "(" + text + ")";
        }

        GeneratedFormula applyCall(String resultText, Precedence result, UnaryOperator<Matrix> call) {
            return new GeneratedFormula(resultText, result, () -> call.apply(calls.get()));
        }
    }

    private record BinaryOperatorCase(
            String text,
            Precedence precedence,
            BiFunction<Matrix, Matrix, Matrix> withMatrix,
            BiFunction<Matrix, Long, Matrix> withLong,
            BiFunction<Matrix, Double, Matrix> withDouble) {
        Precedence getLeftPrecedence() {
            return precedence == Precedence.COMPARISON || precedence == Precedence.POWER
                    ? getNextPrecedence()
                    : precedence;
        }

        Precedence getRightPrecedence() {
            return precedence == Precedence.POWER ? Precedence.SIGN : getNextPrecedence();
        }

        private Precedence getNextPrecedence() {
            return Precedence.values()[precedence.ordinal() + 1];
        }
    }

    private record UnaryOperationCase(
            String pattern, Precedence operand, Precedence result, UnaryOperator<Matrix> call) {
        static UnaryOperationCase ofFunction(String pattern, UnaryOperator<Matrix> call) {
            return new UnaryOperationCase(pattern, Precedence.COMPARISON, Precedence.ATOM, call);
        }

        static UnaryOperationCase ofSuffix(String suffix, UnaryOperator<Matrix> call) {
            return new UnaryOperationCase("%s" + suffix, Precedence.ATOM, Precedence.ATOM, call);
        }
    }

    private static final List<BinaryOperatorCase> BINARY_OPERATORS = List.of(
            new BinaryOperatorCase("+", Precedence.SUM, Matrix::add, Matrix::add, Matrix::add),
            new BinaryOperatorCase("-", Precedence.SUM, Matrix::sub, Matrix::sub, Matrix::sub),
            new BinaryOperatorCase("*", Precedence.PRODUCT, Matrix::mul, Matrix::mul, Matrix::mul),
            new BinaryOperatorCase("/", Precedence.PRODUCT, Matrix::div, Matrix::div, Matrix::div),
            new BinaryOperatorCase("//", Precedence.PRODUCT, Matrix::floorDiv, Matrix::floorDiv, Matrix::floorDiv),
            new BinaryOperatorCase("%", Precedence.PRODUCT, Matrix::mod, Matrix::mod, Matrix::mod),
            new BinaryOperatorCase("**", Precedence.POWER, Matrix::pow, Matrix::pow, Matrix::pow),
            new BinaryOperatorCase("<", Precedence.COMPARISON, Matrix::lt, Matrix::lt, Matrix::lt),
            new BinaryOperatorCase(">=", Precedence.COMPARISON, Matrix::ge, Matrix::ge, Matrix::ge),
            new BinaryOperatorCase("!=", Precedence.COMPARISON, Matrix::ne, Matrix::ne, Matrix::ne),
            new BinaryOperatorCase("&", Precedence.AND, Matrix::and, Matrix::and, (x, number) -> x.and(scalar(number))),
            new BinaryOperatorCase("|", Precedence.OR, Matrix::or, Matrix::or, (x, number) -> x.or(scalar(number))));

    private static final List<UnaryOperationCase> UNARY_OPERATIONS = List.of(
            new UnaryOperationCase("-%s", Precedence.SIGN, Precedence.SIGN, Matrix::neg),
            new UnaryOperationCase("~%s", Precedence.SIGN, Precedence.SIGN, Matrix::not),
            new UnaryOperationCase("3 - %s", Precedence.PRODUCT, Precedence.SUM, x -> x.rsub(3)),
            new UnaryOperationCase("0.1 / %s", Precedence.SIGN, Precedence.PRODUCT, x -> x.rdiv(0.1)),
            new UnaryOperationCase("2 < %s", Precedence.OR, Precedence.COMPARISON, x -> x.gt(2)),
            new UnaryOperationCase(
                    "%s @ b",
                    Precedence.PRODUCT,
                    Precedence.PRODUCT,
                    x -> x.matmul(createVariables().get("b"))),
            UnaryOperationCase.ofFunction("tanh(%s)", Matrix::tanh),
            UnaryOperationCase.ofFunction("softmax(%s, 1)", x -> x.softmax(1)),
            UnaryOperationCase.ofFunction("cumsum(%s, axis=0)", x -> x.cumsum(0)),
            UnaryOperationCase.ofFunction(
                    "where(a > 0, %s, 2)", x -> where(createVariables().get("a").gt(0), x, 2)),
            UnaryOperationCase.ofSuffix(".T", Matrix::t),
            UnaryOperationCase.ofSuffix(".abs()", Matrix::abs),
            UnaryOperationCase.ofSuffix(".sum(0)", x -> x.sum(0)),
            UnaryOperationCase.ofSuffix(".clip(0, 2.5)", x -> x.clip(0, 2.5)),
            UnaryOperationCase.ofSuffix("[::-1, -1:]", x -> x.slice("::-1, -1:")));

    private final Random random = new Random(20);

    @Test
    void formulaMatchesElementsTypeOrErrorOfEquivalentCalls() {
        int successCount = 0;
        for (int i = 0; i < FORMULA_COUNT; i++) {
            GeneratedFormula sample = generateFormula(DEPTH);
            List<Object> expected = captureResult(sample.calls());
            assertThat(captureResult(() -> calc(sample.text(), createVariables())))
                    .as(sample.text())
                    .isEqualTo(expected);
            successCount += expected.getFirst() instanceof DType ? 1 : 0;
        }
        assertThat(successCount).isGreaterThan(FORMULA_COUNT / 2);
    }

    private static Map<String, Matrix> createVariables() {
        return Map.of(
                "a", matrix("0.5 -1.25 3; 2 0.1 -0.7; 4 1.5 -2"),
                "b", matrix("1.1 2 -3; 0.3 5 6; -7 0.25 1").to(DType.F32),
                "c", matrix("1 2 3; 3 1 2; 5 4 7").to(DType.I32),
                "d", matrix("2 9 4").to(DType.U8));
    }

    private static List<Object> captureResult(Supplier<Matrix> computation) {
        try {
            Matrix result = computation.get();
            return List.of(result.dtype(), Arrays.deepToString(result.toArray()));
        } catch (QuadrilleException failure) {
            return List.of(failure.code());
        }
    }

    private GeneratedFormula generateFormula(int depth) {
        if (depth == 0) {
            String name = chooseRandomly(List.of("a", "b", "c", "d"));
            return new GeneratedFormula(
                    name, Precedence.ATOM, () -> createVariables().get(name));
        }
        GeneratedFormula left = generateFormula(depth - 1);
        if (random.nextInt(5) < 2) {
            UnaryOperationCase operation = chooseRandomly(UNARY_OPERATIONS);
            return left.applyCall(
                    operation.pattern().formatted(left.formatAtPrecedence(operation.operand())),
                    operation.result(),
                    operation.call());
        }
        BinaryOperatorCase operator = chooseRandomly(BINARY_OPERATORS);
        String start = left.formatAtPrecedence(operator.getLeftPrecedence())
                + chooseRandomly(List.of("", " "))
                + operator.text();
        int kind = random.nextInt(4);
        if (kind == 0) {
            long integer = random.nextLong(-1, 5);
            return left.applyCall(
                    start + integer,
                    operator.precedence(),
                    x -> operator.withLong().apply(x, integer));
        }
        if (kind == 1) {
            double number = random.nextInt(-20, 40) / 10.0;
            return left.applyCall(
                    start + number,
                    operator.precedence(),
                    x -> operator.withDouble().apply(x, number));
        }
        GeneratedFormula right = generateFormula(random.nextInt(depth));
        return left.applyCall(
                start + right.formatAtPrecedence(operator.getRightPrecedence()),
                operator.precedence(),
                x -> operator.withMatrix().apply(x, right.calls().get()));
    }

    private <T> T chooseRandomly(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}

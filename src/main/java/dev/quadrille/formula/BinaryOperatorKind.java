package dev.quadrille.formula;

import dev.quadrille.matrix.Matrix;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The binary operators, with Python's precedence and the equivalent {@code Matrix} method. */
enum BinaryOperatorKind {
    EQUAL("==", 1, "eq", Matrix::eq),
    NOT_EQUAL("!=", 1, "ne", Matrix::ne),
    LESS("<", 1, "lt", Matrix::lt),
    LESS_OR_EQUAL("<=", 1, "le", Matrix::le),
    GREATER(">", 1, "gt", Matrix::gt),
    GREATER_OR_EQUAL(">=", 1, "ge", Matrix::ge),
    OR("|", 2, "or", Matrix::or),
    XOR("^", 3, "xor", Matrix::xor),
    AND("&", 4, "and", Matrix::and),
    /** Multiplies by a power of two. */
    LEFT_SHIFT("<<", 5, "mul", Matrix::mul),
    /** Divides by a power of two. */
    RIGHT_SHIFT(">>", 5, "floorDiv", Matrix::floorDiv),
    ADD("+", 6, "add", Matrix::add),
    SUBTRACT("-", 6, "sub", Matrix::sub),
    MULTIPLY("*", 7, "mul", Matrix::mul),
    DIVIDE("/", 7, "div", Matrix::div),
    FLOOR_DIVIDE("//", 7, "floorDiv", Matrix::floorDiv),
    REMAINDER("%", 7, "mod", Matrix::mod),
    MATMUL("@", 7, "matmul", Matrix::matmul),
    POWER("**", 8, "pow", Matrix::pow);

    private static final Map<String, BinaryOperatorKind> BY_SYMBOL =
            Stream.of(values()).collect(Collectors.toUnmodifiableMap(each -> each.symbol, each -> each));

    private final String symbol;
    private final int precedence;
    private final String methodName;
    private final BinaryOperator<Matrix> method;

    BinaryOperatorKind(String symbol, int precedence, String methodName, BinaryOperator<Matrix> method) {
        this.symbol = symbol;
        this.precedence = precedence;
        this.methodName = methodName;
        this.method = method;
    }

    static @Nullable BinaryOperatorKind findByToken(FormulaToken token) {
        return BY_SYMBOL.get(token.text());
    }

    /** A higher value binds more tightly. */
    int getPrecedence() {
        return precedence;
    }

    String getMethodName() {
        return methodName;
    }

    boolean isComparison() {
        return precedence == EQUAL.precedence;
    }

    Matrix apply(Matrix left, Matrix right) {
        // A direct call is faster than one through the interface, which has many implementations.
        return this == ADD
                ? left.add(right)
                : this == SUBTRACT ? left.sub(right) : this == MULTIPLY ? left.mul(right) : method.apply(left, right);
    }
}

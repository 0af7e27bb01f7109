package dev.quadrille.formula;

import java.util.Map;
import java.util.function.DoubleUnaryOperator;

/**
 * Python's operations on primitive numbers, for the interpreter and for compiled loops, which call them by the names of
 * {@link BinaryOperatorKind#getMethodName}. An {@code offset} is where an error is reported.
 */
final class NumberOperations {
    /** The functions of {@code np} and {@code math} that apply the method of {@link Math} with their name to a number. */
    static final Map<String, DoubleUnaryOperator> MATH_FUNCTIONS = Map.of(
            "sqrt",
            Math::sqrt,
            "exp",
            Math::exp,
            "log",
            Math::log,
            "sin",
            Math::sin,
            "cos",
            Math::cos,
            "tan",
            Math::tan,
            "tanh",
            Math::tanh);

    private NumberOperations() {}

    static long add(long left, long right, int offset) {
        try {
            return Math.addExact(left, right);
        } catch (ArithmeticException failure) {
            throw createOverflowError(offset);
        }
    }

    static long sub(long left, long right, int offset) {
        try {
            return Math.subtractExact(left, right);
        } catch (ArithmeticException failure) {
            throw createOverflowError(offset);
        }
    }

    static long mul(long left, long right, int offset) {
        try {
            return Math.multiplyExact(left, right);
        } catch (ArithmeticException failure) {
            throw createOverflowError(offset);
        }
    }

    static long floorDiv(long left, long right, int offset) {
        try {
            return Math.floorDivExact(left, right);
        } catch (ArithmeticException failure) {
            throw createIntegerError(right, offset);
        }
    }

    static long mod(long left, long right, int offset) {
        try {
            return Math.floorMod(left, right);
        } catch (ArithmeticException failure) {
            throw createIntegerError(right, offset);
        }
    }

    /** Returns the remainder with the sign of {@code divisor}. */
    static double mod(double dividend, double divisor) {
        double remainder = dividend % divisor;
        if (remainder == 0) {
            return Math.copySign(0, divisor);
        }
        return (remainder < 0) == (divisor < 0) ? remainder : remainder + divisor;
    }

    static long pow(long left, long right, int offset) {
        try {
            return Math.powExact(left, Math.toIntExact(right));
        } catch (ArithmeticException failure) {
            throw createIntegerError(right, offset);
        }
    }

    /** {@code Math.pow} returns NaN for {@code 1 ** nan} and {@code (-1) ** inf}, where NumPy returns 1. */
    static double pow(double base, double exponent) {
        if (exponent == 2) {
            return base * base;
        }
        return base == 1 || (base == -1 && Double.isInfinite(exponent)) ? 1.0 : Math.pow(base, exponent);
    }

    static long abs(long value, int offset) {
        return value < 0 ? mul(value, -1, offset) : value;
    }

    static long truncate(double value, int offset) {
        if (!(Math.abs(value) < 0x1p63)) {
            throw new FormulaException(offset, "cannot convert " + value + " to a 64-bit integer");
        }
        return (long) value;
    }

    /** Returns {@code first} if either is NaN. */
    static double min(double first, double second) {
        return second < first ? second : first;
    }

    /** Returns {@code first} if either is NaN. */
    static double max(double first, double second) {
        return first < second ? second : first;
    }

    static FormulaException createOverflowError(int offset) {
        return new FormulaException(
                offset, "the integer overflows 64 bits; write a floating-point number, such as 2.0");
    }

    private static FormulaException createIntegerError(long right, int offset) {
        return right == 0 ? new FormulaException(offset, "integer division by zero") : createOverflowError(offset);
    }
}

package dev.quadrille.contract;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Op;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.SplittableRandom;

/**
 * A reference implementation of each element-wise operation in {@code BigInteger} and {@code double}, independent of
 * the production lowering.
 */
final class ReferenceArithmetic {
    private static final long SPLITMIX_STEP = 0x9e3779b97f4a7c15L;
    private static final BigInteger TWO_TO_64 = BigInteger.ONE.shiftLeft(Long.SIZE);

    private ReferenceArithmetic() {}

    /** {@code second} is ignored for a unary operation. */
    static long compute(Op op, DType type, DType result, long first, long second) {
        if (op == Op.SORT_KEY) {
            double value = type.toDouble(first);
            long magnitude = type.bitsOf(Math.abs(value));
            return Double.isNaN(value) ? result.highestBits() : value < 0 ? -magnitude : magnitude;
        }
        if (op == Op.DETACH || op == Op.STRAIGHT_THROUGH) {
            return first;
        }
        if (op == Op.ORDERED_BITS) {
            double value = type.toDouble(first);
            long magnitude = type.bitsOf(Math.abs(value));
            return Double.isNaN(value) ? result.highestBits() : Math.copySign(1, value) < 0 ? ~magnitude : magnitude;
        }
        if (op == Op.FROM_ORDERED_BITS) {
            return first < 0 ? result.bitsOf(-result.toDouble(~first)) : first;
        }
        if (type.isFloating()) {
            return result.bitsOf(computeFloating(op, type.toDouble(first), type.toDouble(second), type.arithmetic()));
        }
        if (op == Op.NOT && type == DType.BOOL) {
            return 1 - first;
        }
        return result.bitsOf(computeInteger(op, toBigInteger(type, first), toBigInteger(type, second))
                .longValue());
    }

    static long convert(DType from, DType to, long bits) {
        if (from.isFloating()) {
            double value = from.toDouble(bits);
            if (!to.isInteger()) {
                return to.bitsOf(value);
            }
            BigInteger integerValue = Double.isNaN(value)
                    ? BigInteger.ZERO
                    : new BigDecimal(Math.clamp(value, -1e30, 1e30)).toBigInteger();
            return integerValue
                    .max(toBigInteger(to, to.lowestBits()))
                    .min(toBigInteger(to, to.highestBits()))
                    .longValue();
        }
        BigInteger integerValue = toBigInteger(from, bits);
        return to.isFloating()
                ? to.bitsOf(to == DType.F32 ? integerValue.floatValue() : integerValue.doubleValue())
                : to.bitsOf(bits);
    }

    private static BigInteger toBigInteger(DType type, long bits) {
        return type == DType.U64 ? BigInteger.valueOf(bits).mod(TWO_TO_64) : BigInteger.valueOf(bits);
    }

    private static BigInteger computeInteger(Op op, BigInteger a, BigInteger b) {
        int order = a.compareTo(b);
        return switch (op) {
            case ADD -> a.add(b);
            case SUB -> a.subtract(b);
            case MUL -> a.multiply(b);
            case POW -> a.modPow(b, TWO_TO_64);
            case MOD -> a.subtract(computeInteger(Op.FLOOR_DIV, a, b).multiply(b));
            case FLOOR_DIV ->
                new BigDecimal(a)
                        .divide(new BigDecimal(b), 0, RoundingMode.FLOOR)
                        .toBigInteger();
            case MAXIMUM, FMAX -> a.max(b);
            case MINIMUM, FMIN -> a.min(b);
            case EQ, NE, LT, LE, GT, GE, IS_NAN, IS_FINITE ->
                BigInteger.valueOf((long) computeFloating(op, order, 0, DType.F64));
            case AND -> a.and(b);
            case OR -> a.or(b);
            case XOR -> a.xor(b);
            case NOT -> a.not();
            case NEG -> a.negate();
            case ABS -> a.abs();
            case SIGN -> BigInteger.valueOf(a.signum());
            case SQUARE -> a.multiply(a);
            case RELU -> a.max(BigInteger.ZERO);
            case FLOOR, CEIL, ROUND -> a;
            case HIGH_53_BITS -> a.shiftRight(Long.SIZE - Double.PRECISION);
            case RANDOM_BITS ->
                BigInteger.valueOf(
                        new SplittableRandom(a.longValue() + (b.longValue() - 1) * SPLITMIX_STEP).nextLong());
            case MULTIPLY_HIGH -> a.multiply(b).shiftRight(Long.SIZE);
            default -> throw new AssertionError("no reference for " + op + " of integers");
        };
    }

    private static double computeFloating(Op op, double a, double b, DType workingType) {
        return switch (op) {
            case ADD -> a + b;
            case SUB -> a - b;
            case MUL -> a * b;
            case DIV -> a / b;
            case ZERO_SAFE_MUL -> a == 0 || b == 0 ? 0 : a * b;
            case ZERO_SAFE_DIV -> a == 0 ? 0 : a / b;
            case POW -> a == 1 || (a == -1 && Double.isInfinite(b)) ? 1 : Math.pow(a, b);
            case MOD -> a % b == 0 ? Math.copySign(0, b) : (a % b < 0) != (b < 0) ? a % b + b : a % b;
            case FLOOR_DIV -> floorDiv(a, b, workingType);
            case ATAN2 -> Math.atan2(a, b);
            case MAXIMUM -> Math.max(a, b);
            case MINIMUM -> Math.min(a, b);
            case FMAX -> Double.isNaN(a) ? b : Double.isNaN(b) ? a : Math.max(a, b);
            case FMIN -> Double.isNaN(a) ? b : Double.isNaN(b) ? a : Math.min(a, b);
            case EQ -> a == b ? 1 : 0;
            case NE -> a != b ? 1 : 0;
            case LT -> a < b ? 1 : 0;
            case LE -> a <= b ? 1 : 0;
            case GT -> a > b ? 1 : 0;
            case GE -> a >= b ? 1 : 0;
            case NEG -> -a;
            case ABS -> Math.abs(a);
            case SIGN -> a == 0 ? 0 : Math.signum(a);
            case SQUARE -> a * a;
            case SQRT -> Math.sqrt(a);
            case EXP -> Math.exp(a);
            case EXPM1 -> Math.expm1(a);
            case LOG -> Math.log(a);
            case LOG1P -> Math.log1p(a);
            case LOG2 -> Math.log(a) / Math.log(2);
            case LOG10 -> Math.log10(a);
            case SIN -> Math.sin(a);
            case COS -> Math.cos(a);
            case TAN -> Math.tan(a);
            case ASIN -> Math.asin(a);
            case ACOS -> Math.acos(a);
            case ATAN -> Math.atan(a);
            case SINH -> Math.sinh(a);
            case COSH -> Math.cosh(a);
            case TANH -> Math.tanh(a);
            case ERF -> erf(a);
            case SIGMOID -> a < 0 ? Math.exp(a) / (1 + Math.exp(a)) : 1 / (1 + Math.exp(-a));
            case RELU -> Math.max(a, 0);
            case FLOOR -> Math.floor(a);
            case CEIL -> Math.ceil(a);
            case ROUND -> Math.rint(a);
            case IS_NAN -> Double.isNaN(a) ? 1 : 0;
            case IS_FINITE -> Double.isFinite(a) ? 1 : 0;
            default -> throw new AssertionError("no reference for " + op + " of floating-point elements");
        };
    }

    private static double floorDiv(double a, double b, DType workingType) {
        if (b == 0 || a == 0) {
            return a / b;
        }
        if (!Double.isFinite(a) || Double.isNaN(b)) {
            return Double.NaN;
        }
        if (Double.isInfinite(b)) {
            return (a < 0) != (b < 0) ? -1 : 0;
        }
        double quotient = new BigDecimal(a)
                .divide(new BigDecimal(b), 0, RoundingMode.FLOOR)
                .doubleValue();
        return workingType.toDouble(workingType.bitsOf(quotient));
    }

    /** The Taylor series, with 45 digits to absorb its cancellation. */
    private static double erf(double x) {
        if (!(Math.abs(x) < 6) || x == 0) {
            return Math.signum(x);
        }
        MathContext digits = new MathContext(45);
        BigDecimal power = new BigDecimal(x, digits);
        BigDecimal factor = power.multiply(power, digits).negate();
        BigDecimal sum = power;
        for (int n = 1; Math.abs(power.doubleValue()) > 1e-20 * Math.abs(x); n++) {
            power = power.multiply(factor).divide(BigDecimal.valueOf(n), digits);
            sum = sum.add(power.divide(BigDecimal.valueOf(2L * n + 1), digits), digits);
        }
        return sum.doubleValue() * (2 / Math.sqrt(Math.PI));
    }
}

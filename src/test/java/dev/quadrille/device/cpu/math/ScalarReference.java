package dev.quadrille.device.cpu.math;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Primitive;

/** The math functions in scalar Java, within about 1 ulp of {@code F64}. */
final class ScalarReference {
    /** Above this, {@link StrictMath} squares a rounded exponential, which doubles its error. */
    private static final double STRICT_MATH_LIMIT = 709;

    /** {@code ln(2)}, rounded up so that subtracting it from a number below 1024 is exact, and its rounding error. */
    private static final double LN_2_HIGH = 0x1.62e42fefa3cp-1;

    private static final double LN_2_HIGH_ERROR = 0x1.08654361c4c68p-44;

    private ScalarReference() {}

    /** A function of one argument ignores {@code b}. */
    static double evaluate(Primitive primitive, double a, double b) {
        double magnitude = Math.abs(a);
        return switch (primitive) {
            case EXP -> StrictMath.exp(a);
            case EXPM1 -> StrictMath.expm1(a);
            case LOG -> StrictMath.log(a);
            case LOG1P -> StrictMath.log1p(a);
            case LOG2 -> log2(a);
            case LOG10 -> StrictMath.log10(a);
            case SIN -> StrictMath.sin(a);
            case COS -> StrictMath.cos(a);
            case TAN -> StrictMath.tan(a);
            case ASIN -> StrictMath.asin(a);
            case ACOS -> StrictMath.acos(a);
            case ATAN -> StrictMath.atan(a);
            case SINH ->
                magnitude > STRICT_MATH_LIMIT ? Math.copySign(computeHalfExp(magnitude), a) : StrictMath.sinh(a);
            case COSH -> magnitude > STRICT_MATH_LIMIT ? computeHalfExp(magnitude) : StrictMath.cosh(a);
            case TANH -> StrictMath.tanh(a);
            case ERF -> erf(a);
            // C gives 1 in two cases where Java gives NaN.
            case POW -> a == 1 || (a == -1 && Double.isInfinite(b)) ? 1 : StrictMath.pow(a, b);
            case ATAN2 -> StrictMath.atan2(a, b);
            default -> throw new IllegalArgumentException(primitive + " is not a math function");
        };
    }

    private static double computeHalfExp(double x) {
        double estimate = StrictMath.exp(x - LN_2_HIGH);
        return Math.fma(estimate, LN_2_HIGH_ERROR, estimate);
    }

    /** Exact at powers of two. */
    private static double log2(double x) {
        double quotient = StrictMath.log(x) / StrictMath.log(2);
        double exponent = Math.rint(quotient);
        return Double.isFinite(exponent)
                ? exponent + StrictMath.log(Math.scalb(x, (int) -exponent)) / StrictMath.log(2)
                : quotient;
    }

    private static double erf(double x) {
        double magnitude = Math.abs(x);
        if (magnitude < 1) {
            return Math.fma(x, evaluatePolynomial(MinimaxPolynomial.ERF, x * x), x);
        }
        double complement =
                magnitude > 6 ? 0 : StrictMath.exp(evaluatePolynomial(MinimaxPolynomial.LOG_ERFC, magnitude - 1));
        return Math.copySign(1 - complement, x);
    }

    private static double evaluatePolynomial(MinimaxPolynomial polynomial, double x) {
        double sum = 0;
        for (double coefficient : polynomial.getCoefficients(DType.F64).reversed()) {
            sum = Math.fma(sum, x, coefficient);
        }
        return sum;
    }
}

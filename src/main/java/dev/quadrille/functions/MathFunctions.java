package dev.quadrille.functions;

import dev.quadrille.matrix.Matrix;

/** The element-wise functions of one operand as free functions: {@code exp(x)} is {@code x.exp()}. */
public class MathFunctions {
    MathFunctions() {}

    /**
     * The negative of each element.
     * {@snippet :
     * neg(row(-1.5, 0, 2.5))
     * }
     *
     * @param x the operand
     */
    public static Matrix neg(Matrix x) {
        return x.neg();
    }

    /**
     * The logical negation of each {@code BOOL} element, or the bitwise complement of each integer.
     * {@snippet :
     * not(row(1, 2, 3).gt(1))
     * }
     *
     * @param x the operand
     */
    public static Matrix not(Matrix x) {
        return x.not();
    }

    /**
     * The absolute value of each element.
     * {@snippet :
     * abs(row(-1.5, 0, 2.5))
     * }
     *
     * @param x the operand
     */
    public static Matrix abs(Matrix x) {
        return x.abs();
    }

    /**
     * -1, 0 or 1 by the sign of each element; NaN stays NaN.
     * {@snippet :
     * sign(row(-1.5, 0, 2.5))
     * }
     *
     * @param x the operand
     */
    public static Matrix sign(Matrix x) {
        return x.sign();
    }

    /**
     * The square root of each element.
     * {@snippet :
     * sqrt(row(1, 4, 100))
     * }
     *
     * @param x the operand
     */
    public static Matrix sqrt(Matrix x) {
        return x.sqrt();
    }

    /**
     * The square of each element.
     * {@snippet :
     * square(row(-1.5, 0, 2.5))
     * }
     *
     * @param x the operand
     */
    public static Matrix square(Matrix x) {
        return x.square();
    }

    /**
     * e to the power of each element.
     * {@snippet :
     * exp(row(-1.5, 0, 2.5))
     * }
     *
     * @param x the operand
     */
    public static Matrix exp(Matrix x) {
        return x.exp();
    }

    /**
     * {@code exp(x) - 1}, accurate near 0.
     * {@snippet :
     * expm1(row(-1.5, 0, 2.5))
     * }
     */
    public static Matrix expm1(Matrix x) {
        return x.expm1();
    }

    /**
     * The natural logarithm of each element.
     * {@snippet :
     * log(row(1, 4, 100))
     * }
     *
     * @param x the operand
     */
    public static Matrix log(Matrix x) {
        return x.log();
    }

    /**
     * {@code log(1 + x)}, accurate near 0.
     * {@snippet :
     * log1p(row(1, 4, 100))
     * }
     */
    public static Matrix log1p(Matrix x) {
        return x.log1p();
    }

    /**
     * The logarithm of each element to base 2.
     * {@snippet :
     * log2(row(1, 4, 100))
     * }
     *
     * @param x the operand
     */
    public static Matrix log2(Matrix x) {
        return x.log2();
    }

    /**
     * The logarithm of each element to base 10.
     * {@snippet :
     * log10(row(1, 4, 100))
     * }
     *
     * @param x the operand
     */
    public static Matrix log10(Matrix x) {
        return x.log10();
    }

    /**
     * The sine of each element, an angle in radians.
     * {@snippet :
     * sin(row(-1.5, 0, 2.5))
     * }
     *
     * @param x the operand
     */
    public static Matrix sin(Matrix x) {
        return x.sin();
    }

    /**
     * The cosine of each element, an angle in radians.
     * {@snippet :
     * cos(row(-1.5, 0, 2.5))
     * }
     *
     * @param x the operand
     */
    public static Matrix cos(Matrix x) {
        return x.cos();
    }

    /**
     * The tangent of each element, an angle in radians.
     * {@snippet :
     * tan(row(-1.5, 0, 2.5))
     * }
     *
     * @param x the operand
     */
    public static Matrix tan(Matrix x) {
        return x.tan();
    }

    /**
     * The inverse sine of each element, in radians.
     * {@snippet :
     * asin(row(-1, 0, 0.5))
     * }
     *
     * @param x the operand
     */
    public static Matrix asin(Matrix x) {
        return x.asin();
    }

    /**
     * The inverse cosine of each element, in radians.
     * {@snippet :
     * acos(row(-1, 0, 0.5))
     * }
     *
     * @param x the operand
     */
    public static Matrix acos(Matrix x) {
        return x.acos();
    }

    /**
     * The inverse tangent of each element, in radians.
     * {@snippet :
     * atan(row(-1.5, 0, 2.5))
     * }
     *
     * @param x the operand
     */
    public static Matrix atan(Matrix x) {
        return x.atan();
    }

    /**
     * The hyperbolic sine of each element.
     * {@snippet :
     * sinh(row(-1.5, 0, 2.5))
     * }
     *
     * @param x the operand
     */
    public static Matrix sinh(Matrix x) {
        return x.sinh();
    }

    /**
     * The hyperbolic cosine of each element.
     * {@snippet :
     * cosh(row(-1.5, 0, 2.5))
     * }
     *
     * @param x the operand
     */
    public static Matrix cosh(Matrix x) {
        return x.cosh();
    }

    /**
     * The hyperbolic tangent of each element.
     * {@snippet :
     * tanh(row(-1.5, 0, 2.5))
     * }
     *
     * @param x the operand
     */
    public static Matrix tanh(Matrix x) {
        return x.tanh();
    }

    /**
     * Each element rounded down.
     * {@snippet :
     * floor(row(-1.5, 0, 2.5))
     * }
     *
     * @param x the operand
     */
    public static Matrix floor(Matrix x) {
        return x.floor();
    }

    /**
     * Each element rounded up.
     * {@snippet :
     * ceil(row(-1.5, 0, 2.5))
     * }
     *
     * @param x the operand
     */
    public static Matrix ceil(Matrix x) {
        return x.ceil();
    }

    /**
     * Each element rounded to the nearest integer, ties to even.
     * {@snippet :
     * round(row(-1.5, 0, 2.5))
     * }
     *
     * @param x the operand
     */
    public static Matrix round(Matrix x) {
        return x.round();
    }

    /**
     * The error function of each element.
     * {@snippet :
     * erf(row(-1.5, 0, 2.5))
     * }
     *
     * @param x the operand
     */
    public static Matrix erf(Matrix x) {
        return x.erf();
    }

    /**
     * {@code 1 / (1 + exp(-x))}, without overflow.
     * {@snippet :
     * sigmoid(row(-1.5, 0, 2.5))
     * }
     */
    public static Matrix sigmoid(Matrix x) {
        return x.sigmoid();
    }

    /**
     * {@code max(x, 0)} of each element.
     * {@snippet :
     * relu(row(-1.5, 0, 2.5))
     * }
     */
    public static Matrix relu(Matrix x) {
        return x.relu();
    }

    /**
     * True where an element is NaN.
     * {@snippet :
     * isNaN(row(1, Double.NaN))
     * }
     *
     * @param x the operand
     */
    public static Matrix isNaN(Matrix x) {
        return x.isNaN();
    }

    /**
     * True where an element is neither infinite nor NaN.
     * {@snippet :
     * isFinite(row(1, Double.NaN))
     * }
     *
     * @param x the operand
     */
    public static Matrix isFinite(Matrix x) {
        return x.isFinite();
    }
}

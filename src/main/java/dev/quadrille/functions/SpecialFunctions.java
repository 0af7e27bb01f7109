package dev.quadrille.functions;

import dev.quadrille.matrix.Matrix;

/** The special functions as free functions: {@code erfc(x)} is {@code x.erfc()}. */
public class SpecialFunctions extends GradientFunctions {
    SpecialFunctions() {}

    /**
     * The complementary error function {@code 1 - erf(x)}, accurate where it is tiny.
     *
     * {@snippet :
     * erfc(column(0, 1, 10))
     * }
     */
    public static Matrix erfc(Matrix x) {
        return x.erfc();
    }

    /**
     * The inverse of {@code erf}, for values from -1 to 1.
     *
     * {@snippet :
     * erfinv(column(0, 0.5, 0.999))
     * }
     */
    public static Matrix erfinv(Matrix x) {
        return x.erfinv();
    }

    /**
     * The inverse of {@code erfc}, for values from 0 to 2; accurate for tiny ones.
     *
     * {@snippet :
     * erfcinv(column(1, 1e-100))
     * }
     */
    public static Matrix erfcinv(Matrix x) {
        return x.erfcinv();
    }

    /**
     * The natural logarithm of the absolute value of the gamma function.
     *
     * {@snippet :
     * gammaln(column(1, 5, 0.5))
     * }
     */
    public static Matrix gammaln(Matrix x) {
        return x.gammaln();
    }

    /**
     * The inverse hyperbolic sine.
     *
     * {@snippet :
     * asinh(column(-1, 0, 1e200))
     * }
     */
    public static Matrix asinh(Matrix x) {
        return x.asinh();
    }

    /**
     * The inverse hyperbolic cosine, for values of at least 1.
     *
     * {@snippet :
     * acosh(column(1, 2))
     * }
     */
    public static Matrix acosh(Matrix x) {
        return x.acosh();
    }

    /**
     * The inverse hyperbolic tangent, for values from -1 to 1.
     *
     * {@snippet :
     * atanh(column(0, 0.5))
     * }
     */
    public static Matrix atanh(Matrix x) {
        return x.atanh();
    }

    /**
     * The derivative of {@code gammaln}.
     *
     * {@snippet :
     * digamma(column(1, 10))
     * }
     */
    public static Matrix digamma(Matrix x) {
        return x.digamma();
    }

    /**
     * {@code log(1 + exp(x))}, without overflow.
     *
     * {@snippet :
     * softplus(column(-50, 0, 1000))
     * }
     */
    public static Matrix softplus(Matrix x) {
        return x.softplus();
    }

    /**
     * {@code sqrt(x^2 + other^2)}, without overflow or underflow.
     *
     * {@snippet :
     * hypot(column(3, 3e200), column(4, 4e200))
     * }
     */
    public static Matrix hypot(Matrix x, Matrix other) {
        return x.hypot(other);
    }

    /** {@code sqrt(x^2 + other^2)}, without overflow or underflow. */
    public static Matrix hypot(Matrix x, double other) {
        return x.hypot(other);
    }

    /**
     * {@code log(exp(x) + exp(other))}, without overflow or underflow.
     *
     * {@snippet :
     * logAddExp(column(-1000), column(-1001))
     * }
     */
    public static Matrix logAddExp(Matrix x, Matrix other) {
        return x.logAddExp(other);
    }

    /** {@code log(exp(x) + exp(other))}, without overflow or underflow. */
    public static Matrix logAddExp(Matrix x, double other) {
        return x.logAddExp(other);
    }

    /**
     * True where an element is positive or negative infinity.
     *
     * {@snippet :
     * isInf(column(1, 0).rdiv(1))
     * }
     */
    public static Matrix isInf(Matrix x) {
        return x.isInf();
    }

    /**
     * Rounds to {@code decimals} decimal places, ties to even; a negative count rounds to tens, hundreds and so on.
     *
     * {@snippet :
     * round(column(3.14159, 1234.5), 2)
     * }
     */
    public static Matrix round(Matrix x, int decimals) {
        return x.round(decimals);
    }

    /**
     * Rounds toward zero.
     *
     * {@snippet :
     * trunc(column(-1.7, 1.7))
     * }
     */
    public static Matrix trunc(Matrix x) {
        return x.trunc();
    }

    /**
     * The real cube root.
     *
     * {@snippet :
     * cbrt(column(-8, 27))
     * }
     */
    public static Matrix cbrt(Matrix x) {
        return x.cbrt();
    }

    /**
     * {@code sin(pi x) / (pi x)}, which is 1 at 0.
     *
     * {@snippet :
     * sinc(column(0, 0.5, 1))
     * }
     */
    public static Matrix sinc(Matrix x) {
        return x.sinc();
    }

    /**
     * Converts degrees to radians.
     *
     * {@snippet :
     * deg2rad(column(90, 180))
     * }
     */
    public static Matrix deg2rad(Matrix x) {
        return x.deg2rad();
    }

    /**
     * Converts radians to degrees.
     *
     * {@snippet :
     * rad2deg(column(Math.PI))
     * }
     */
    public static Matrix rad2deg(Matrix x) {
        return x.rad2deg();
    }

    /**
     * Replaces each NaN with {@code value}.
     *
     * {@snippet :
     * fillNaN(column(1, Double.NaN), 0)
     * }
     */
    public static Matrix fillNaN(Matrix x, double value) {
        return x.fillNaN(value);
    }

    /** Replaces each NaN with its element of {@code value}, which broadcasts. */
    public static Matrix fillNaN(Matrix x, Matrix value) {
        return x.fillNaN(value);
    }
}

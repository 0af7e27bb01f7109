package dev.quadrille.sparse.krylov;

import dev.quadrille.matrix.Matrix;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A Chebyshev polynomial of a symmetric operator. It maps the eigenvalues within {@code radius} of {@code center} into [-1,
 * 1], and spreads the others apart in the same order. Lanczos then needs about {@code degree} times fewer steps, and so
 * as many times fewer orthogonalizations, which cost far more than sparse products.
 *
 * @param degree odd, so that eigenvalues of opposite signs stay distinct
 */
record ChebyshevFilter(double center, double radius, int degree) {
    private static final int MIN_DEGREE = 5;
    private static final int MAX_DEGREE = 25;

    /** The inverse hyperbolic cosine of the largest filtered eigenvalue. Faster growth separates no better per product. */
    private static final double MAX_GROWTH = 5;

    /** The same for the smallest requested one. It keeps the operator's residual near that of the polynomial. */
    private static final double MIN_GROWTH = 1.5;

    /**
     * Returns a filter for the eigenvalues with a magnitude from {@code smallest} to about {@code largest}, or null if
     * they are too far apart to need one.
     *
     * @param spectrum contains all the eigenvalues
     */
    static @Nullable ChebyshevFilter tryCreate(double smallest, double largest, SpectrumBounds spectrum) {
        for (int degree = MAX_DEGREE; degree >= MIN_DEGREE; degree -= 2) {
            // The interval is symmetric about 0, unless the spectrum ends sooner on one side.
            double ratio = Math.cosh(MIN_GROWTH / degree);
            double nearEnd = Math.max(spectrum.lower(), -spectrum.upper());
            double cutoff = Math.max(smallest / ratio, nearEnd + 2 * (smallest - nearEnd) / (ratio + 1));
            double lower = Math.max(-cutoff, spectrum.lower());
            double upper = Math.min(cutoff, spectrum.upper());
            double center = (lower + upper) / 2;
            double radius = (upper - lower) / 2;
            if (radius > 0 && largest - Math.abs(center) <= radius * Math.cosh(MAX_GROWTH / degree)) {
                return new ChebyshevFilter(center, radius, degree);
            }
        }
        return null;
    }

    /** The lazy product of the polynomial of {@code operator} and the column {@code vector}. */
    Matrix apply(UnaryOperator<Matrix> operator, Matrix vector) {
        Matrix previous = vector;
        Matrix current = operator.apply(vector).sub(vector.mul(center)).mul(1 / radius);
        for (int order = 2; order <= degree; order++) {
            Matrix next = operator.apply(current)
                    .sub(current.mul(center))
                    .mul(2 / radius)
                    .sub(previous);
            previous = current;
            current = next;
        }
        return current;
    }

    /** The operator's eigenvalue that the polynomial maps to {@code filtered}, whose magnitude is at least 1. */
    double invert(double filtered) {
        double growth = Math.log(Math.abs(filtered) + Math.sqrt(filtered * filtered - 1));
        return center + Math.copySign(radius * Math.cosh(growth / degree), filtered);
    }
}

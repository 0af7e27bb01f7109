package dev.quadrille.linalg;

import java.util.HashSet;
import java.util.Set;

/**
 * The change of variable {@code t = x / 2^exponent - shift} for a polynomial fit. The powers of values far from 0, such
 * as timestamps, are linearly dependent to working precision; those of {@code t} are not.
 */
record PolynomialFitTransform(int exponent, double shift) {
    /**
     * Centering helps only if max |x| / min |x| is at most this; otherwise undoing it loses more digits than it saves.
     */
    private static final double MAX_CENTERED_RATIO = 4;

    /** The shift is a multiple of this, so that subtracting it is exact. */
    private static final double SHIFT_GRID = 0.25;

    /**
     * Chooses the transform for {@code points}. It is the identity for an underdetermined fit, so that the minimum-norm
     * solution is in x.
     */
    static PolynomialFitTransform choose(LapackMatrix points, int degree) {
        Set<Double> distinct = new HashSet<>();
        double minimum = Double.POSITIVE_INFINITY;
        double maximum = Double.NEGATIVE_INFINITY;
        for (int row = 0; row < points.rows(); row++) {
            double point = points.get(row);
            minimum = Math.min(minimum, point);
            maximum = Math.max(maximum, point);
            if (distinct.size() <= degree) {
                distinct.add(point + 0.0);
            }
        }
        if (degree == 0 || distinct.size() <= degree) {
            return new PolynomialFitTransform(0, 0);
        }
        double maxMagnitude = Math.max(-minimum, maximum);
        double minMagnitude = Math.max(minimum, -maximum);
        if (minMagnitude * MAX_CENTERED_RATIO < maxMagnitude) {
            return new PolynomialFitTransform(PowerOfTwoScaling.getExponent(maxMagnitude), 0);
        }
        int exponent = PowerOfTwoScaling.getExponent(maximum - minimum) - 1;
        double center = Math.scalb(minimum, -exponent) / 2 + Math.scalb(maximum, -exponent) / 2;
        return new PolynomialFitTransform(exponent, Math.rint(center / SHIFT_GRID) * SHIFT_GRID);
    }

    double transform(double x) {
        return Math.scalb(x, -exponent) - shift;
    }

    /** Converts each column of coefficients, highest power first, from t to x in place. */
    LapackMatrix expandCoefficients(LapackMatrix coefficients) {
        int degree = coefficients.rows() - 1;
        for (int col = 0; shift != 0 && col < coefficients.cols(); col++) {
            // A Taylor shift, by repeated synthetic division.
            for (int last = degree; last > 0; last--) {
                for (int row = 1; row <= last; row++) {
                    coefficients.set(row, col, coefficients.get(row, col) - shift * coefficients.get(row - 1, col));
                }
            }
        }
        return PowerOfTwoScaling.multiply(coefficients, (row, _) -> -exponent * (degree - row));
    }
}

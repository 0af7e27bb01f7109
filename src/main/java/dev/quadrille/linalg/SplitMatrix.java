package dev.quadrille.linalg;

import java.util.function.IntToDoubleFunction;

/**
 * An {@code F64} matrix that computes residuals in extended precision with BLAS products.
 *
 * <p>Each factor is split into its leading b bits and a remainder. BLAS sums the products of the leading parts exactly,
 * in any order (Ozaki's splitting). The other terms are smaller by 2^-b, and so are their rounding errors. For sums of
 * n terms, b is (53 - log2 n) / 2: 23 bits for a hundred terms, 16 for a million.
 */
final class SplitMatrix {
    private final int leadingBits;
    private final LapackMatrix leading;
    private final LapackMatrix remainder;

    /** Takes ownership of {@code matrix}, whose columns must be normalized. */
    SplitMatrix(LapackMatrix matrix) {
        int termBits = Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(matrix.rows(), matrix.cols()));
        leadingBits = (Double.PRECISION - termBits) / 2;
        leading = matrix.allocate(matrix.rows(), matrix.cols());
        remainder = matrix;
        for (int col = 0; col < matrix.cols(); col++) {
            splitColumn(matrix, col, 0, leading, remainder);
        }
    }

    /** Returns B - AX, or B - A'X if {@code transposed}, as a new matrix. */
    LapackMatrix computeResidual(LapackMatrix b, boolean transposed, LapackMatrix x) {
        return computeResidual(b, transposed, x, _ -> 0);
    }

    /** The same residual minus {@code subtrahend} at each element index, accurate even if the terms cancel. */
    LapackMatrix computeResidual(LapackMatrix b, boolean transposed, LapackMatrix x, IntToDoubleFunction subtrahend) {
        LapackMatrix xLeading = x.allocate(x.rows(), x.cols());
        LapackMatrix xRemainder = x.allocate(x.rows(), x.cols());
        for (int col = 0; col < x.cols(); col++) {
            splitColumn(x, col, PowerOfTwoScaling.getExponent(x.findColumnMaxAbs(col)), xLeading, xRemainder);
        }
        LapackMatrix result = b.allocateZeros(b.rows(), b.cols());
        BlasOperations.multiplyAdd(1, leading, transposed, xLeading, result);
        for (int i = 0; i < result.size(); i++) {
            result.set(i, subtractCompensated(b.get(i), subtrahend.applyAsDouble(i), result.get(i)));
        }
        BlasOperations.multiplyAdd(-1, leading, transposed, xRemainder, result);
        BlasOperations.multiplyAdd(-1, remainder, transposed, x, result);
        xLeading.release();
        xRemainder.release();
        return result;
    }

    /** a - b - c, compensated for the rounding error of a - b (Knuth's two-sum). */
    private static double subtractCompensated(double a, double b, double c) {
        double rounded = a - b;
        double effectiveB = a - rounded;
        double error = (a - (rounded + effectiveB)) + (effectiveB - b);
        return (rounded - c) + error;
    }

    // Adding the shifter rounds a magnitude below 2^(exponent + 1) to a multiple of 2^(exponent + 1 - bits).
    private void splitColumn(LapackMatrix source, int col, int exponent, LapackMatrix high, LapackMatrix low) {
        double shifter = Math.scalb(1.5, exponent + Double.PRECISION - leadingBits);
        for (int row = 0; row < source.rows(); row++) {
            double value = source.get(row, col);
            double rounded = (value + shifter) - shifter;
            high.set(row, col, rounded);
            low.set(row, col, value - rounded);
        }
    }
}

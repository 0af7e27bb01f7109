package dev.quadrille.linalg;

import dev.quadrille.graph.DType;
import java.util.function.IntBinaryOperator;

/** Exact scaling by powers of two, which makes results independent of the input's units and prevents overflow. */
final class PowerOfTwoScaling {
    /** Multiplying a subnormal number by 2 to this power makes it normal. */
    static final int SUBNORMAL_SHIFT = 54;

    private static final int MAX_MODERATE_EXPONENT = 30;

    private PowerOfTwoScaling() {}

    /** The e for which |value| / 2^e is in [1, 2), or 0 for 0. */
    static int getExponent(double value) {
        if (Math.abs(value) >= Double.MIN_NORMAL) {
            return Math.getExponent(value);
        }
        return value == 0 ? 0 : Math.getExponent(Math.scalb(value, SUBNORMAL_SHIFT)) - SUBNORMAL_SHIFT;
    }

    /** Scales the largest absolute value into [1, 2), and returns the exponent that was divided out. */
    static int normalize(LapackMatrix matrix) {
        int exponent = getExponent(matrix.findMaxAbs());
        multiply(matrix, -exponent);
        return exponent;
    }

    /** Normalizes each column separately, and returns the exponents. */
    static int[] normalizeColumns(LapackMatrix matrix) {
        int[] exponents = findColumnExponents(matrix);
        int[] negated = new int[exponents.length];
        for (int col = 0; col < exponents.length; col++) {
            negated[col] = -exponents[col];
        }
        multiplyColumns(matrix, negated);
        return exponents;
    }

    /** The exponent of the largest absolute value of each column of the finite {@code matrix}. */
    static int[] findColumnExponents(LapackMatrix matrix) {
        int[] exponents = new int[matrix.cols()];
        for (int col = 0; col < exponents.length; col++) {
            exponents[col] = getExponent(matrix.findFiniteColumnMaxAbs(col));
        }
        return exponents;
    }

    /** Whether elimination neither overflows nor underflows on columns with these {@code exponents}, even in {@code F32}. */
    static boolean isModerate(int[] exponents) {
        for (int exponent : exponents) {
            if (Math.abs(exponent) > MAX_MODERATE_EXPONENT) {
                return false;
            }
        }
        return true;
    }

    /** Multiplies by 2^exponent. */
    static void multiply(LapackMatrix matrix, int exponent) {
        multiplyRange(matrix, 0, matrix.size(), exponent);
    }

    /** Multiplies column j by 2^exponents[j]. */
    static LapackMatrix multiplyColumns(LapackMatrix matrix, int[] exponents) {
        double[] factors = new double[matrix.cols()];
        boolean hasFactor = false;
        for (int col = 0; col < factors.length; col++) {
            factors[col] = 1;
            if (!isInRange(matrix, exponents[col])) {
                multiplyRange(matrix, col * matrix.rows(), matrix.rows(), exponents[col]);
            } else if (exponents[col] != 0) {
                factors[col] = Math.scalb(1.0, exponents[col]);
                hasFactor = true;
            }
        }
        if (hasFactor) {
            matrix.scaleColumns(factors);
        }
        return matrix;
    }

    /** Multiplies element (i, j) by 2^exponents(i, j). */
    static LapackMatrix multiply(LapackMatrix matrix, IntBinaryOperator exponents) {
        return matrix.fill((row, col) -> Math.scalb(matrix.get(row, col), exponents.applyAsInt(row, col)));
    }

    private static boolean isInRange(LapackMatrix matrix, int exponent) {
        return Math.abs(exponent) < (matrix.type() == DType.F32 ? Float.MAX_EXPONENT : Double.MAX_EXPONENT);
    }

    private static void multiplyRange(LapackMatrix matrix, int start, int count, int exponent) {
        if (isInRange(matrix, exponent)) {
            if (exponent != 0) {
                matrix.scale(start, count, Math.scalb(1.0, exponent));
            }
            return;
        }
        // 2^exponent is out of range, although the products may not be.
        for (int index = start; index < start + count; index++) {
            matrix.set(index, Math.scalb(matrix.get(index), exponent));
        }
    }
}

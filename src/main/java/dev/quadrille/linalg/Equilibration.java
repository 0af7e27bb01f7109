package dev.quadrille.linalg;

import java.util.Arrays;

/** Scales the rows and columns of a square matrix by powers of two so that their magnitudes are comparable. */
final class Equilibration {
    /** Scaling is skipped if the row sums, and the column sums, differ by less than this factor. */
    private static final double MAX_UNSCALED_RATIO = 32;

    /** Elimination cannot overflow or underflow, even in {@code F32}, if the norm is within this factor of 1. */
    private static final double SAFE_NORM = 0x1p40;

    private static final int NO_EXPONENT = Integer.MIN_VALUE;

    private final int[] rowExponents;
    private final int[] columnExponents;
    private final double norm;

    /** Which axis is scaled first. A matrix with many zeros may be well conditioned after only one of the orders. */
    enum Order {
        ROWS_FIRST,
        COLUMNS_FIRST
    }

    private Equilibration(int size) {
        rowExponents = new int[size];
        columnExponents = rowExponents;
        norm = Double.NaN;
    }

    /** No scaling, of a matrix whose norm is unknown. */
    static Equilibration createIdentity(int size) {
        return new Equilibration(size);
    }

    /** Scales {@code matrix} in place. */
    Equilibration(LapackMatrix matrix, Order order) {
        int size = matrix.rows();
        rowExponents = new int[size];
        columnExponents = new int[size];
        double[] weights = new double[size];
        Arrays.fill(weights, 1);
        double[] rowSums = matrix.sumRowMagnitudes(weights);
        double[] columnSums = new double[size];
        for (int col = 0; col < size; col++) {
            columnSums[col] = matrix.sumColumnMagnitudes(col);
        }
        if (isBalanced(rowSums, MAX_UNSCALED_RATIO) && isBalanced(columnSums, MAX_UNSCALED_RATIO)) {
            norm = findMaximum(columnSums);
            return;
        }
        findExponents(matrix, order == Order.ROWS_FIRST);
        findExponents(matrix, order != Order.ROWS_FIRST);
        PowerOfTwoScaling.multiply(matrix, (row, col) -> -rowExponents[row] - columnExponents[col]);
        norm = matrix.computeOneNorm();
    }

    /** The row was divided by 2 to this power. */
    int getRowExponent(int row) {
        return rowExponents[row];
    }

    int getColumnExponent(int col) {
        return columnExponents[col];
    }

    boolean isScaled() {
        for (int i = 0; i < rowExponents.length; i++) {
            if (rowExponents[i] != 0 || columnExponents[i] != 0) {
                return true;
            }
        }
        return false;
    }

    /** The 1-norm after scaling. */
    double norm() {
        return norm;
    }

    /** Whether a matrix of this {@code norm} can be factored without scaling. */
    static boolean isSafeNorm(double norm) {
        return norm > 1 / SAFE_NORM && norm < SAFE_NORM;
    }

    /** Whether the magnitudes of {@code values} differ by less than {@code maxRatio}, and are far from overflow and underflow. */
    static boolean isBalanced(double[] values, double maxRatio) {
        double maximum = findMaximum(values);
        for (double value : values) {
            if (!(Math.abs(value) * maxRatio > maximum && isSafeNorm(Math.abs(value)))) {
                return false;
            }
        }
        return true;
    }

    private static double findMaximum(double[] values) {
        double maximum = 0;
        for (double value : values) {
            maximum = Math.max(maximum, Math.abs(value));
        }
        return maximum;
    }

    // Uses only exponents, because scaling one axis before the other is known could underflow.
    private void findExponents(LapackMatrix matrix, boolean forRows) {
        int[] exponents = forRows ? rowExponents : columnExponents;
        Arrays.fill(exponents, NO_EXPONENT);
        for (int col = 0; col < columnExponents.length; col++) {
            for (int row = 0; row < rowExponents.length; row++) {
                double value = matrix.get(row, col);
                if (value != 0) {
                    int index = forRows ? row : col;
                    exponents[index] = Math.max(
                            exponents[index],
                            PowerOfTwoScaling.getExponent(value)
                                    - (forRows ? columnExponents[col] : rowExponents[row]));
                }
            }
        }
        Arrays.setAll(exponents, index -> exponents[index] == NO_EXPONENT ? 0 : exponents[index]);
    }
}

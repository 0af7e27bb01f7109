package dev.quadrille.toolbox.optimize;

/** Level-1 operations on the solvers' Java arrays. */
final class VectorArithmetic {
    private VectorArithmetic() {}

    // Four sums, because the JIT compiler does not reorder floating-point additions.
    static double dot(double[] a, double[] b) {
        double first = 0;
        double second = 0;
        double third = 0;
        double fourth = 0;
        int index = 0;
        for (; index + 3 < a.length; index += 4) {
            first += a[index] * b[index];
            second += a[index + 1] * b[index + 1];
            third += a[index + 2] * b[index + 2];
            fourth += a[index + 3] * b[index + 3];
        }
        for (; index < a.length; index++) {
            first += a[index] * b[index];
        }
        return (first + second) + (third + fourth);
    }

    /** {@code target += factor * source}. */
    static void addScaled(double[] target, double factor, double[] source) {
        for (int index = 0; index < target.length; index++) {
            target[index] += factor * source[index];
        }
    }

    static double[] subtract(double[] a, double[] b) {
        double[] difference = a.clone();
        addScaled(difference, -1, b);
        return difference;
    }

    static double[] multiply(double[] a, double[] b) {
        double[] product = new double[a.length];
        for (int index = 0; index < a.length; index++) {
            product[index] = a[index] * b[index];
        }
        return product;
    }

    static double findMaxAbs(double[] values) {
        long bits = 0;
        for (double value : values) {
            bits = Math.max(bits, Double.doubleToRawLongBits(value) & Long.MAX_VALUE);
        }
        return Double.longBitsToDouble(bits);
    }

    /** The Euclidean norm, without overflow or underflow. */
    static double computeNorm(double[] values) {
        double squares = dot(values, values);
        if (squares > 1e-280 && squares < Double.MAX_VALUE) {
            return Math.sqrt(squares);
        }
        double scale = findMaxAbs(values);
        if (scale == 0 || !Double.isFinite(scale)) {
            return scale;
        }
        double sum = 0;
        for (double value : values) {
            sum += (value / scale) * (value / scale);
        }
        return scale * Math.sqrt(sum);
    }
}

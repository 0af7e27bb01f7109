package dev.quadrille.toolbox.optimize;

import static dev.quadrille.toolbox.optimize.VectorArithmetic.addScaled;
import static dev.quadrille.toolbox.optimize.VectorArithmetic.computeNorm;
import static dev.quadrille.toolbox.optimize.VectorArithmetic.dot;
import static dev.quadrille.toolbox.optimize.VectorArithmetic.multiply;

import dev.quadrille.linalg.ArrayFactorizations;
import java.util.Arrays;

/**
 * The least-squares problem |J s + f| in n variables, reduced to n + 1 rows by the QR factorization of [J f]. The
 * steps of a trust-region method then cost nothing that grows with the number of residuals.
 */
final class LinearModel {
    /** A damped step may exceed the radius by this factor. */
    private static final double RADIUS_SLACK = 1.05;

    private static final int MAX_DAMPING_ITERATIONS = 60;

    private final String operation;
    private final int size;

    /** The columns of R, of which the last is Q'f. */
    private final double[][] columns;

    private final double[] columnNorms;
    private final double residualNorm;

    /** {@code augmented} is the column-major [J f], with {@code rows} rows and {@code size + 1} columns. */
    LinearModel(String operation, double[] augmented, int rows, int size) {
        this.operation = operation;
        this.size = size;
        double[] triangle = ArrayFactorizations.computeR(operation, augmented, rows, size + 1);
        columns = new double[size + 1][];
        columnNorms = new double[size];
        for (int col = 0; col <= size; col++) {
            columns[col] = Arrays.copyOfRange(triangle, col * (size + 1), (col + 1) * (size + 1));
            if (col < size) {
                columnNorms[col] = computeNorm(columns[col]);
            }
        }
        residualNorm = computeNorm(columns[size]);
    }

    boolean isFinite() {
        return Double.isFinite(residualNorm) && Double.isFinite(VectorArithmetic.findMaxAbs(columnNorms));
    }

    double getResidualNorm() {
        return residualNorm;
    }

    /** The norm of the part of f in the column space of J, which is 0 at a stationary point. */
    double getReducibleNorm() {
        return computeNorm(Arrays.copyOf(columns[size], size));
    }

    /** The norm of f after the Gauss-Newton step. */
    double getIrreducibleNorm() {
        return Math.abs(columns[size][size]);
    }

    /** The norm of each column of J. The caller must not modify the array. */
    double[] getColumnNorms() {
        return columnNorms;
    }

    /** Element {@code index} of J'f, which is the gradient of half the sum of squares. */
    double computeGradient(int index) {
        return dot(columns[index], columns[size]);
    }

    /** The model in only the variables {@code indices}. */
    LinearModel select(int[] indices) {
        if (indices.length == size) {
            return this;
        }
        double[] augmented = new double[(indices.length + 1) * (size + 1)];
        for (int col = 0; col <= indices.length; col++) {
            double[] column = columns[col < indices.length ? indices[col] : size];
            System.arraycopy(column, 0, augmented, col * (size + 1), size + 1);
        }
        return new LinearModel(operation, augmented, size + 1, indices.length);
    }

    /** The fraction of the sum of squares that {@code step} is predicted to remove. */
    double predictReduction(double[] step) {
        double norm = getResidualNorm();
        double[] change = new double[size + 1];
        for (int col = 0; col < size; col++) {
            addScaled(change, step[col] / norm, columns[col]);
        }
        return -dot(change, change) - 2 * dot(change, columns[size]) / norm;
    }

    /** The Gauss-Newton step, which is not finite if J is singular. */
    double[] computeNewtonStep() {
        double[] remainder = columns[size].clone();
        double[] step = new double[size];
        for (int col = size - 1; col >= 0; col--) {
            step[col] = -remainder[col] / columns[col][col];
            addScaled(remainder, step[col], columns[col]);
        }
        return step;
    }

    /** The step that minimizes the model subject to |scales * step| <= radius. */
    double[] computeBoundedStep(double[] scales, double radius) {
        double[] newton = computeNewtonStep();
        if (computeNorm(multiply(newton, scales)) <= RADIUS_SLACK * radius) {
            return newton;
        }
        ArrayFactorizations.ArraySvd svd = decompose(scales);
        double[] projections = new double[size];
        for (int k = 0; k < size; k++) {
            projections[k] = dot(Arrays.copyOfRange(svd.u(), k * size, (k + 1) * size), columns[size]) / radius;
        }
        double[] coordinates = findDampedCoordinates(svd.s(), projections);
        double[] step = new double[size];
        for (int col = 0; col < size; col++) {
            step[col] = -radius
                    * dot(Arrays.copyOfRange(svd.vt(), col * size, (col + 1) * size), coordinates)
                    / scales[col];
        }
        return step;
    }

    /** The SVD of J with column j divided by {@code scales[j]}. */
    ArrayFactorizations.ArraySvd decompose(double[] scales) {
        double[] scaled = new double[size * size];
        Arrays.setAll(scaled, index -> columns[index / size][index % size] / scales[index / size]);
        return ArrayFactorizations.computeSvd(operation, scaled, size);
    }

    /**
     * Finds the damping d >= 0 for which the vector of s p / (s^2 + d) has norm at most 1. Newton's method on the
     * reciprocal norm converges monotonically from d = 0 (Moré and Sorensen).
     */
    private double[] findDampedCoordinates(double[] singularValues, double[] projections) {
        double[] coordinates = new double[size];
        double damping = 0;
        for (int iteration = 0; iteration < MAX_DAMPING_ITERATIONS; iteration++) {
            double slope = 0;
            for (int k = 0; k < size; k++) {
                double value = singularValues[k];
                if (value > Math.ulp(singularValues[0])) {
                    coordinates[k] = value * projections[k] / (value * value + damping);
                    slope += coordinates[k] * coordinates[k] / (value * value + damping);
                }
            }
            double norm = computeNorm(coordinates);
            if (!(norm > RADIUS_SLACK)) {
                break;
            }
            damping += (norm - 1) * norm * norm / slope;
        }
        return coordinates;
    }
}

package dev.quadrille.linalg;

import dev.quadrille.graph.DType;
import java.util.SplittableRandom;

/**
 * Lower bounds on the 1-norm of an operator B, such as an inverse, from a few products, by one step of Hager's method. The start vector is
 * pseudo-random with a fixed seed, so that no structure of B makes it orthogonal to the dominant singular vector. A bound is not finite
 * if a product overflows.
 */
final class NormEstimator {
    /** A singular matrix gives less only if the start vector is orthogonal to its null vector to nine digits. */
    private static final double MAX_SINGLE_PRODUCT_CONDITION = 1e6;

    private NormEstimator() {}

    /** Replaces {@code vector} with B times it, or B' times it if {@code transposed}. */
    @FunctionalInterface
    interface VectorOperator {
        void apply(LapackMatrix vector, boolean transposed);
    }

    /**
     * A lower bound on the condition number of a matrix of {@code norm} from at most two products with its inverse.
     *
     * @param factors determines the size and the type
     */
    static double estimateCondition(LapackMatrix factors, double norm, VectorOperator inverse) {
        LapackMatrix vector = applyToRandomVector(factors, inverse);
        double bound = norm * vector.findMaxAbs();
        return factors.type() == DType.F64 && bound < MAX_SINGLE_PRODUCT_CONDITION
                ? bound
                : norm * applyToSigns(vector, inverse).findMaxAbs();
    }

    /** A lower bound on the norm from three products: the norm of the column that the gradient selects. */
    static double estimateTightly(LapackMatrix factors, VectorOperator operator) {
        LapackMatrix vector = applyToSigns(applyToRandomVector(factors, operator), operator);
        double bound = vector.findMaxAbs();
        double[] values = vector.toArray();
        boolean found = false;
        for (int i = 0; i < values.length; i++) {
            boolean selected = !found && Math.abs(values[i]) == bound;
            values[i] = selected ? 1 : 0;
            found |= selected;
        }
        vector.copyFrom(values);
        operator.apply(vector, false);
        return Math.max(bound, vector.sumColumnMagnitudes(0));
    }

    private static LapackMatrix applyToRandomVector(LapackMatrix factors, VectorOperator operator) {
        LapackMatrix vector = factors.allocate(factors.rows(), 1);
        SplittableRandom random = new SplittableRandom(1);
        double[] values = new double[vector.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = random.nextDouble() - 0.5;
        }
        operator.apply(vector.copyFrom(values), false);
        return vector;
    }

    /** Replaces {@code vector} with B' times its signs, unless it is not finite. */
    private static LapackMatrix applyToSigns(LapackMatrix vector, VectorOperator operator) {
        double[] values = vector.toArray();
        boolean isFinite = true;
        for (int i = 0; i < values.length; i++) {
            isFinite &= Double.isFinite(values[i]);
            values[i] = values[i] < 0 ? -1 : 1;
        }
        if (isFinite) {
            vector.copyFrom(values);
            operator.apply(vector, true);
        }
        return vector;
    }
}

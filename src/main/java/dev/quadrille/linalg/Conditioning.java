package dev.quadrille.linalg;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.util.Locale;

/** Condition number estimates, and the tolerances for singularity and numerical rank. */
final class Conditioning {
    private Conditioning() {}

    /** The machine epsilon of {@code type}. */
    static double getEpsilon(DType type) {
        return type.partType() == DType.F32 ? Math.ulp(1f) : Math.ulp(1d);
    }

    /** The relative tolerance below which singular values do not count toward the rank. */
    static double getRankTolerance(DType type, long rows, long cols) {
        return getEpsilon(type) * Math.max(rows, cols);
    }

    /**
     * The rank tolerance for an {@code F64} factorization of data rounded to {@code dataType}. The data's rounding
     * error does not grow with the longer dimension, so a million {@code F32} rows still resolve six digits.
     */
    static double getDependenceTolerance(DType dataType, long rows, long cols) {
        double dataTolerance = 2 * getEpsilon(dataType) * Math.sqrt((double) Math.min(rows, cols));
        return Math.max(dataTolerance, getRankTolerance(DType.F64, rows, cols));
    }

    /**
     * Estimates the 1-norm condition number of the leading square's upper ({@code 'U'}) or lower ({@code 'L'})
     * triangle.
     */
    static double estimateTriangular(LapackMatrix matrix, char triangle) {
        int size = Math.min(matrix.rows(), matrix.cols());
        LapackMatrix reciprocal = matrix.allocate(1, 1);
        matrix.lapack()
                .callChecked(
                        "trcon",
                        '1',
                        triangle,
                        'N',
                        size,
                        matrix,
                        matrix.leadingDimension(),
                        reciprocal,
                        matrix.allocate(size, 3),
                        matrix.allocateIntegers(size));
        return 1 / reciprocal.get(0);
    }

    /** As {@link #estimateTriangular} for the upper triangle of a square {@code r}, but faster if it is well conditioned. */
    static double estimateUpper(LapackMatrix r) {
        double estimate = r.computeOneNorm()
                * NormEstimator.estimateTightly(r, (x, transposed) -> BlasOperations.solveUpperLeft(r, transposed, x));
        return r.size() > 0 && isFarFromSingular(r.type(), estimate) ? estimate : estimateTriangular(r, 'U');
    }

    /** Estimates the 1-norm condition number from packed LU factors and the norm of their product. */
    static double estimateFromLu(LapackMatrix factors, double norm) {
        LapackMatrix reciprocal = factors.allocate(1, 1);
        int info = factors.lapack()
                .call(
                        "gecon",
                        '1',
                        factors.rows(),
                        factors,
                        factors.leadingDimension(),
                        norm,
                        reciprocal,
                        factors.allocate(factors.rows(), 4),
                        factors.allocateIntegers(factors.rows()));
        return info == 0 ? 1 / reciprocal.get(0) : Double.POSITIVE_INFINITY;
    }

    /** Estimates the 1-norm condition number of U'U from U and the norm of the product. */
    static double estimateFromCholesky(LapackMatrix upper, double norm) {
        LapackMatrix reciprocal = upper.allocate(1, 1);
        upper.lapack()
                .callChecked(
                        "pocon",
                        'U',
                        upper.rows(),
                        upper,
                        upper.leadingDimension(),
                        norm,
                        reciprocal,
                        upper.allocate(upper.rows(), 3),
                        upper.allocateIntegers(upper.rows()));
        return 1 / reciprocal.get(0);
    }

    /**
     * Whether an estimate from {@link NormEstimator} is far enough below 1 / epsilon to skip LAPACK's estimate, which
     * costs as much as a small factorization. The margin is a factor of 200 in {@code F32} and 160,000 in {@code F64}.
     */
    static boolean isFarFromSingular(DType type, double condition) {
        return condition < (type == DType.F32 ? 4e4 : 2.7e10);
    }

    static void requireNonsingular(String operation, DType type, double condition) {
        if (!(condition * getEpsilon(type) < 1)) {
            throw createSingularError(operation, type, condition);
        }
    }

    static QuadrilleException createSingularError(String operation, DType type, double condition) {
        String detail = Double.isFinite(condition)
                ? String.format(
                        Locale.ROOT, " to the precision of %s (its condition number is about %.0e)", type, condition)
                : "";
        return new QuadrilleException(
                ErrorCode.SINGULAR,
                operation,
                "the matrix is singular" + detail + "; lstsq and pinv return the minimum-norm least-squares solution");
    }
}

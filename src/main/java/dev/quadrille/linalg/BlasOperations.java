package dev.quadrille.linalg;

/** BLAS products and triangular solves on a workspace's matrices. */
final class BlasOperations {
    private static final char NO_TRANSPOSE = 'N';
    private static final char TRANSPOSE = 'T';
    private static final char UPPER = 'U';
    private static final char LOWER = 'L';
    private static final char NON_UNIT_DIAGONAL = 'N';
    private static final char UNIT_DIAGONAL = 'U';
    private static final char LEFT_SIDE = 'L';
    private static final char RIGHT_SIDE = 'R';

    /** A triangular solve for one vector is single-threaded, and up to this order too short to need interrupting. */
    static final int MAX_DIRECT_ORDER = 4096;

    private BlasOperations() {}

    static LapackMatrix multiply(LapackMatrix a, LapackMatrix b) {
        LapackMatrix product = a.allocateZeros(a.rows(), b.cols());
        multiplyAdd(1, a, false, b, product);
        return product;
    }

    /** C += alpha A B, or C += alpha A' B if {@code transposed}. */
    static void multiplyAdd(double alpha, LapackMatrix a, boolean transposed, LapackMatrix b, LapackMatrix c) {
        char transposition = transposed ? TRANSPOSE : NO_TRANSPOSE;
        if (c.cols() == 1) {
            c.lapack()
                    .callChecked(
                            "gemv", transposition, a.rows(), a.cols(), alpha, a, a.leadingDimension(), b, 1, 1.0, c, 1);
        } else {
            c.lapack()
                    .callChecked(
                            "gemm",
                            transposition,
                            NO_TRANSPOSE,
                            c.rows(),
                            c.cols(),
                            b.rows(),
                            alpha,
                            a,
                            a.leadingDimension(),
                            b,
                            b.leadingDimension(),
                            1.0,
                            c,
                            c.leadingDimension());
        }
    }

    /** Replaces B with inv(R) B, or inv(R') B if {@code transposed}, where R is the leading upper triangle of A. */
    static void solveUpperLeft(LapackMatrix a, boolean transposed, LapackMatrix b) {
        solveTriangular(LEFT_SIDE, UPPER, transposed ? TRANSPOSE : NO_TRANSPOSE, NON_UNIT_DIAGONAL, a, b);
    }

    /** Replaces B with B inv(T), where T is the given {@code triangle} of A. */
    static void solveTriangularRight(LapackMatrix a, Triangle triangle, LapackMatrix b) {
        solveTriangular(RIGHT_SIDE, triangle == Triangle.UPPER ? UPPER : LOWER, NO_TRANSPOSE, NON_UNIT_DIAGONAL, a, b);
    }

    /** Replaces B with B inv(L), where L is the strict lower triangle of A with a unit diagonal. */
    static void solveUnitLowerRight(LapackMatrix a, LapackMatrix b) {
        solveTriangular(RIGHT_SIDE, LOWER, NO_TRANSPOSE, UNIT_DIAGONAL, a, b);
    }

    /** Replaces {@code vector} with inv(T) or, if {@code transposed}, inv(T') times it, for a {@code triangle} T of A. */
    static void solveTriangularVector(LapackMatrix a, Triangle triangle, boolean transposed, LapackMatrix vector) {
        solveVector(triangle == Triangle.UPPER ? UPPER : LOWER, transposed, NON_UNIT_DIAGONAL, a, vector);
    }

    /** Replaces {@code vector} with T or, if {@code transposed}, T' times it, for the upper triangle T of A. */
    static void multiplyUpperVector(LapackMatrix a, boolean transposed, LapackMatrix vector) {
        callTriangular("trmv", UPPER, transposed, NON_UNIT_DIAGONAL, a, vector);
    }

    /** As {@link #solveTriangularVector}, for the product PLU that {@code getrf} has written to {@code factors} and {@code pivots}. */
    static void solveLuVector(LapackMatrix factors, LapackMatrix pivots, boolean transposed, LapackMatrix vector) {
        int leading = factors.leadingDimension();
        callOnVector(
                "getrs",
                vector,
                transposed ? TRANSPOSE : NO_TRANSPOSE,
                vector.size(),
                1,
                factors,
                leading,
                pivots,
                vector,
                leading);
    }

    private static void solveVector(char triangle, boolean transposed, char diagonal, LapackMatrix a, LapackMatrix x) {
        callTriangular("trsv", triangle, transposed, diagonal, a, x);
    }

    private static void callTriangular(
            String routine, char triangle, boolean transposed, char diagonal, LapackMatrix a, LapackMatrix x) {
        callOnVector(
                routine,
                x,
                triangle,
                transposed ? TRANSPOSE : NO_TRANSPOSE,
                diagonal,
                x.size(),
                a,
                a.leadingDimension(),
                x,
                1);
    }

    private static void callOnVector(String routine, LapackMatrix vector, Object... arguments) {
        if (vector.size() <= MAX_DIRECT_ORDER) {
            vector.lapack().callWithoutLock(routine, arguments);
        } else {
            vector.lapack().callChecked(routine, arguments);
        }
    }

    private static void solveTriangular(
            char side, char triangle, char transposition, char diagonal, LapackMatrix a, LapackMatrix b) {
        if ((side == LEFT_SIDE ? b.cols() : b.rows()) == 1) {
            solveVector(triangle, (side == LEFT_SIDE) == (transposition == TRANSPOSE), diagonal, a, b);
            return;
        }
        b.lapack()
                .callChecked(
                        "trsm",
                        side,
                        triangle,
                        transposition,
                        diagonal,
                        b.rows(),
                        b.cols(),
                        1.0,
                        a,
                        a.leadingDimension(),
                        b,
                        b.leadingDimension());
    }
}

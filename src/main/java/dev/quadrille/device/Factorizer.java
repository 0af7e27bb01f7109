package dev.quadrille.device;

import dev.quadrille.graph.DType;
import java.util.List;
import java.util.function.LongFunction;

/** The LAPACK routines of a device's solver library. They work in place, in device memory. */
public interface Factorizer {
    /** A dense column-major matrix. Pivots are {@code I32}. */
    record ColumnMajorMatrix(DType type, int rows, int cols, Memory memory) {}

    /** The first operand of each routine is the matrix; each constant documents the remaining operands. */
    enum Routine {
        /** LU factorization; takes the pivots. */
        GETRF,
        /** Solves with the upper triangle of the leading square; takes the right-hand sides. */
        UPPER,
        /** As {@link #UPPER}, for the transposed system. */
        UPPER_TRANSPOSED,
        /** As {@link #UPPER}, with the strictly lower triangle and a unit diagonal. */
        UNIT_LOWER,
        /** As {@link #UNIT_LOWER}, for the transposed system. */
        UNIT_LOWER_TRANSPOSED,
        /** Cholesky factorization of the lower triangle; takes no other operand. */
        POTRF,
        /** QR factorization; takes the scalar factors of the Householder reflectors. */
        GEQRF,
        /** Forms Q; takes the scalar factors of the reflectors, one for each column. */
        ORGQR,
        /** Thin SVD of a matrix with at least as many rows as columns; takes the singular values, U and V'. */
        GESVD,
        /**
         * Symmetric eigendecomposition of the lower triangle; takes the eigenvalues. The eigenvectors overwrite the
         * matrix.
         */
        SYEVD;

        /** Whether this is a triangular solve with the upper triangle. */
        public boolean isUpper() {
            return this == UPPER || this == UPPER_TRANSPOSED;
        }

        /** Whether this is a triangular solve of the transposed system. */
        public boolean isTransposed() {
            return this == UPPER_TRANSPOSED || this == UNIT_LOWER_TRANSPOSED;
        }
    }

    /**
     * Runs {@code routine} on {@code operands} and waits for it.
     *
     * @param scratch allocates a given number of bytes, which stay valid until this method returns
     * @return whether LAPACK's {@code info} is 0
     */
    boolean run(Routine routine, List<ColumnMajorMatrix> operands, LongFunction<Memory> scratch);
}

package dev.quadrille.device;

import dev.quadrille.graph.DType;

/** Solves a batch of small, real, square matrices in host memory, with one page in each vector lane. */
@FunctionalInterface
public interface PageSolver {
    /** The largest order, and the most right-hand sides. A vector of such pages fits in the L2 cache. */
    int MAX_ORDER = 48;

    /** What is computed. The results are listed in order. */
    enum Routine {
        /** The solutions, and an estimate of the condition number after the rows are normalized. */
        SOLVE,
        /** As {@link #SOLVE}, for the identity. */
        INVERSE,
        DETERMINANT,
        /** The sign of the determinant, and the logarithm of its magnitude. */
        LOG_DETERMINANT,
        /** The {@code I64} row indices, L and U. */
        LU,
        /** The lower factor. */
        CHOLESKY
    }

    /**
     * The row-major pages of an operand or a result.
     *
     * @param pageStride the elements from one page to the next; 0 if the whole batch shares one page
     */
    record StridedPages(long address, long pageStride) {}

    /**
     * A batch of {@code pageCount} matrices.
     *
     * @param type {@code F32} or {@code F64}; the arithmetic is in {@code F64}
     * @param sideCount the number of right-hand sides of {@link Routine#SOLVE}, and otherwise 0
     * @param symmetryTolerance the relative tolerance of {@link Routine#CHOLESKY}
     */
    record Batch(Routine routine, DType type, long pageCount, int order, int sideCount, double symmetryTolerance) {}

    /**
     * Returns false, with unspecified results, if any page is not finite, lacks a required symmetry, is singular, or comes near
     * overflow or underflow.
     *
     * @param arrays the operands, followed by the results
     */
    boolean trySolve(Batch batch, StridedPages... arrays);
}

package dev.quadrille.linalg;

import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * A routine for small, regular pages, which allocates and prepares its LAPACK calls once for many of them. It leaves
 * errors and special cases to the solver of a single matrix.
 *
 * @param work the cost for a real page of order n, in units of n^3 additions
 * @param factory creates the function that solves its workspace's current page, and returns whether that was regular
 */
record PageKernel(
        LinalgRoutine routine, double work, List<Result> results, Function<PageWorkspace, BooleanSupplier> factory) {
    /** The elements of a result. */
    enum Kind {
        /** Complex if the operands are. */
        OPERAND,
        /** As {@link #OPERAND}, and constant for gradients. */
        CONSTANT,
        REAL,
        COMPLEX,
        INDEX
    }

    /** One page of a result. */
    record Result(Kind kind, long rows, long cols) {}
}

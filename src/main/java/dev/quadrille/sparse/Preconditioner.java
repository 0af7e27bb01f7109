package dev.quadrille.sparse;

/** An approximate inverse of a sparse matrix, which makes {@code cg} and {@code gmres} converge in fewer iterations. */
public enum Preconditioner {
    /** The identity. */
    NONE,
    /** The reciprocal of the diagonal, applied on the matrix's device. A zero on the diagonal counts as 1. */
    JACOBI,
    /** The Cholesky factorization without fill, IC(0), applied on the host. The matrix must be symmetric. */
    INCOMPLETE_CHOLESKY,
    /** The LU factorization without fill, ILU(0), applied on the host. */
    INCOMPLETE_LU
}

/**
 * Krylov methods: conjugate gradients, GMRES, LSQR and Lanczos.
 *
 * <p>A linear operator on dense columns comes in, and solutions or eigenpairs go out. The vectors stay on the operator's
 * device; only scalars and small projected problems are on the host.
 */
@NullMarked
package dev.quadrille.sparse.krylov;

import org.jspecify.annotations.NullMarked;

/**
 * Sparse matrices, and the results and options of their solvers.
 *
 * <p>Triplets, diagonals or dense matrices come in; sparse matrices and lazy dense products go out. The subpackage {@code
 * csr} has the storage, {@code direct} the factorizations, and {@code krylov} the iterative methods.
 */
@NullMarked
package dev.quadrille.sparse;

import org.jspecify.annotations.NullMarked;

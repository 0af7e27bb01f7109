/**
 * Compressed sparse row storage.
 *
 * <p>Patterns are computed on the host. Values are graph nodes that follow them through gathers and sums, so that they
 * stay lazy, on their device and differentiable.
 */
@NullMarked
package dev.quadrille.sparse.csr;

import org.jspecify.annotations.NullMarked;

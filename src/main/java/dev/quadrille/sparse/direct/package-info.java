/**
 * Sparse direct solvers, on the host and in {@code F64}.
 *
 * <p>A square matrix comes in. It is scaled, ordered to reduce fill, analysed into supernodes and factored by the
 * multifrontal method; solutions and triangular factors go out.
 */
@NullMarked
package dev.quadrille.sparse.direct;

import org.jspecify.annotations.NullMarked;

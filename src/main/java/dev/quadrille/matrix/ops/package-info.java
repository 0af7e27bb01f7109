/**
 * The implementation of matrix operations, composed from the primitives of {@code graph}.
 *
 * <p>It takes matrices or nodes, and returns unevaluated ones.
 */
@NullMarked
package dev.quadrille.matrix.ops;

import org.jspecify.annotations.NullMarked;

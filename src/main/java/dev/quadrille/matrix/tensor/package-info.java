/**
 * Matrices with more than two dimensions, lowered to two-dimensional graph nodes.
 *
 * <p>A tensor is a plane with a strided layout. Permutations and slices change only the layout; every other operation
 * splits the axes into a row group and a column group, and applies the two-dimensional operation.
 */
@NullMarked
package dev.quadrille.matrix.tensor;

import org.jspecify.annotations.NullMarked;

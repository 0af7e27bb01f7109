/**
 * Interpolation and NumPy's array routines, composed from matrix operations.
 *
 * <p>In: matrices. Out: lazy matrices, unless a result's shape depends on the elements.
 */
@NullMarked
package dev.quadrille.toolbox.array;

import org.jspecify.annotations.NullMarked;

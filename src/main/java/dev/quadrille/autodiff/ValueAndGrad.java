package dev.quadrille.autodiff;

import dev.quadrille.matrix.Matrix;

/**
 * A function's value at a point, and its gradient there.
 *
 * @param <G> a matrix, or a list with one for each variable
 */
public record ValueAndGrad<G>(Matrix value, G grad) {}

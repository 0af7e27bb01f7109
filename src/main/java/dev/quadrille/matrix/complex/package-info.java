/**
 * Complex matrices, as a real and an imaginary part.
 *
 * <p>Every operation is composed from real ones on the parts, so it fuses, has gradients, takes any number of
 * dimensions and runs on every back end.
 */
@NullMarked
package dev.quadrille.matrix.complex;

import org.jspecify.annotations.NullMarked;

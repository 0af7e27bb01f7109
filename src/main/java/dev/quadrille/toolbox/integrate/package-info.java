/**
 * Quadrature and ordinary differential equations.
 *
 * <p>In: a matrix function and an interval. Out: the integral or the trajectory, or a {@code ConvergenceException}.
 */
@NullMarked
package dev.quadrille.toolbox.integrate;

import org.jspecify.annotations.NullMarked;

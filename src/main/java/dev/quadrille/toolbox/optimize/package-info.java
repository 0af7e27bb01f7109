/**
 * Curve fitting, minimization and root finding.
 *
 * <p>In: a matrix function and a starting point. Out: the solution, or a {@code ConvergenceException}.
 */
@NullMarked
package dev.quadrille.toolbox.optimize;

import org.jspecify.annotations.NullMarked;

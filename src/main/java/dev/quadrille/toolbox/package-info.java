/**
 * What the iterative solvers share.
 *
 * <p>In: a user's matrix function. Out: its values and exact derivatives as Java arrays, and convergence errors.
 */
@NullMarked
package dev.quadrille.toolbox;

import org.jspecify.annotations.NullMarked;

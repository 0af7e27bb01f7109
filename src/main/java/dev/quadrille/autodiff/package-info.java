/**
 * Reverse-mode automatic differentiation.
 *
 * <p>In: a 1 x 1 loss and its variables. Out: ordinary lazy matrices, so gradients are fused, run on any device and can
 * be differentiated again.
 */
@NullMarked
package dev.quadrille.autodiff;

import org.jspecify.annotations.NullMarked;

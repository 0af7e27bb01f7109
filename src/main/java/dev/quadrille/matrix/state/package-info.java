/**
 * The mutable state of matrices: writes, evaluation and scopes.
 *
 * <p>It takes new values and evaluation requests, and passes them to the runtime.
 */
@NullMarked
package dev.quadrille.matrix.state;

import org.jspecify.annotations.NullMarked;

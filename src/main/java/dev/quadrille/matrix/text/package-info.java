/**
 * Plain-text formatting and parsing of matrices.
 *
 * <p>It converts matrices to aligned text, and matrix literals to arrays.
 */
@NullMarked
package dev.quadrille.matrix.text;

import org.jspecify.annotations.NullMarked;

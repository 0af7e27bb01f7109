/**
 * Row and column names.
 *
 * <p>It takes the names of operands, checks their order and returns the names of the result.
 */
@NullMarked
package dev.quadrille.matrix.names;

import org.jspecify.annotations.NullMarked;

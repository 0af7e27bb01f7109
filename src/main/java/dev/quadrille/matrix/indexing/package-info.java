/**
 * Slices, index validation and index nodes.
 *
 * <p>It takes ranges, slice text and indices, and returns validated selections.
 */
@NullMarked
package dev.quadrille.matrix.indexing;

import org.jspecify.annotations.NullMarked;

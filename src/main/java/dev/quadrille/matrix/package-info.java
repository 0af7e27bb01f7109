/**
 * The user-facing matrix API: {@link dev.quadrille.matrix.Matrix}, the interfaces that group its methods, and their
 * argument types.
 *
 * <p>Calls are delegated to the subpackages, which build graph nodes and convert evaluated elements to Java values and
 * text.
 */
@NullMarked
package dev.quadrille.matrix;

import org.jspecify.annotations.NullMarked;

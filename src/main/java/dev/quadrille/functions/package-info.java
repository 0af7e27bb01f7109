/**
 * The free functions that {@code Workbench} inherits, in one class per topic.
 *
 * <p>Each function documents a call for users and delegates to the package that implements it.
 */
@NullMarked
package dev.quadrille.functions;

import org.jspecify.annotations.NullMarked;

/**
 * Tracing, the first stage of the compiler.
 *
 * <p>The input is a list of unevaluated nodes. The output is their graph in topological order, and its signature.
 */
@NullMarked
package dev.quadrille.compiler.trace;

import org.jspecify.annotations.NullMarked;

/**
 * The kernel IR that every back end reads, and its transformations.
 *
 * <p>A kernel consists of loop nests and matmuls. A loop nest has inputs, a body of primitives, and sinks.
 */
@NullMarked
package dev.quadrille.compiler.ir;

import org.jspecify.annotations.NullMarked;

/**
 * Compiles unevaluated nodes to a few kernels, and caches the compiled code.
 *
 * <p>The input is a graph signature. {@link dev.quadrille.compiler.Planner} runs the stages in the subpackages, and its
 * output is a {@link dev.quadrille.compiler.Plan}: numbered buffers and the kernels that compute them.
 */
@NullMarked
package dev.quadrille.compiler;

import org.jspecify.annotations.NullMarked;

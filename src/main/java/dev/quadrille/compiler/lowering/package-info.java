/**
 * Lowering from IR nodes to the kernel IR.
 *
 * <p>The input is a materialized node with the nodes that are fused into it. The output is a loop nest, matmul or kernel.
 */
@NullMarked
package dev.quadrille.compiler.lowering;

import org.jspecify.annotations.NullMarked;

/**
 * The lazy expression graph: nodes, element types, shape rules, the operation table and errors.
 *
 * <p>It takes operands and arguments, and returns validated {@link dev.quadrille.graph.Node}s. It evaluates nothing.
 */
@NullMarked
package dev.quadrille.graph;

import org.jspecify.annotations.NullMarked;

/**
 * The fusion rules and their cost model.
 *
 * <p>The input is a list of IR nodes. The outputs are the set of nodes to materialize and, after lowering, the grouping of
 * stages into kernels.
 */
@NullMarked
package dev.quadrille.compiler.fusion;

import org.jspecify.annotations.NullMarked;

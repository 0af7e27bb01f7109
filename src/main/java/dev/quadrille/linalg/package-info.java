/**
 * Solvers and decompositions.
 *
 * <p>In: matrices of any type, on any device. Out: {@code F32} or {@code F64} matrices on the first operand's device,
 * records of them, or numbers. Everything but {@code polyval} is evaluated eagerly.
 *
 * <p>A public function validates shapes and builds a {@code LinalgProblem}, which a {@code SolverBackend} or a
 * {@code LapackWorkspace} solves. Each result node records the call and its promoted operands, which selects its
 * gradient rule.
 */
@NullMarked
package dev.quadrille.linalg;

import org.jspecify.annotations.NullMarked;

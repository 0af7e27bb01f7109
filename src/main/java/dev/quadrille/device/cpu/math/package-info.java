/**
 * The CPU's math functions.
 *
 * <p>In: a primitive such as {@code EXP}. Out: a branch-free formula of correctly rounded lane operations, so that a
 * result has the same bits at every vector width. Every result is within 2 ulp.
 */
@NullMarked
package dev.quadrille.device.cpu.math;

import org.jspecify.annotations.NullMarked;

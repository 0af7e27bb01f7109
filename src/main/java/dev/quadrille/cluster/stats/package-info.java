/** Summaries of a row block that merge stably: sums, extrema, moments and triangular factors. They do not use Spark. */
@NullMarked
package dev.quadrille.cluster.stats;

import org.jspecify.annotations.NullMarked;

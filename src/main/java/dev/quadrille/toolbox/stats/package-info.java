/**
 * Distributions, regression, principal components and hypothesis tests.
 *
 * <p>In: matrices with one observation per row. Out: records of named results.
 */
@NullMarked
package dev.quadrille.toolbox.stats;

import org.jspecify.annotations.NullMarked;

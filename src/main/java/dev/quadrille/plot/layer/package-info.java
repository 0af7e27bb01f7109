/** The plot types. Each layer reports its data bounds and draws its matrices on a data canvas. */
@NullMarked
package dev.quadrille.plot.layer;

import org.jspecify.annotations.NullMarked;

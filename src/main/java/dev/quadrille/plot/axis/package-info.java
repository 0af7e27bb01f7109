/** Maps data values to pixels and colors, and chooses ticks and their labels. */
@NullMarked
package dev.quadrille.plot.axis;

import org.jspecify.annotations.NullMarked;

/** The immutable description of a plot, and its conversion to a chart: ranges, palette, legend and shared axes. */
@NullMarked
package dev.quadrille.plot.figure;

import org.jspecify.annotations.NullMarked;

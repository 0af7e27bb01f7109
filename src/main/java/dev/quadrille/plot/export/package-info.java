/** Renders a chart as PNG, SVG or PDF bytes, or in a window. */
@NullMarked
package dev.quadrille.plot.export;

import org.jspecify.annotations.NullMarked;

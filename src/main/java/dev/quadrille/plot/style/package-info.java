/** Themes, colors, color maps, line styles and markers. */
@NullMarked
package dev.quadrille.plot.style;

import org.jspecify.annotations.NullMarked;

/**
 * Plots of matrices, rendered as PNG, SVG, PDF, a window or a {@code JFreeChart}.
 *
 * <p>A {@link dev.quadrille.plot.Plot} is an immutable description of layers and settings. {@code ChartBuilder}
 * converts it to a panel with axes, a legend and a color bar. A layer reads its matrices only when it is drawn and the
 * pixel size is known, and first reduces them on their device to that resolution.
 */
@NullMarked
package dev.quadrille.plot;

import org.jspecify.annotations.NullMarked;

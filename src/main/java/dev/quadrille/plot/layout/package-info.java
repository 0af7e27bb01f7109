/** JFreeChart plots and axes that arrange the data area, title, legend and color bar of each panel. */
@NullMarked
package dev.quadrille.plot.layout;

import org.jspecify.annotations.NullMarked;

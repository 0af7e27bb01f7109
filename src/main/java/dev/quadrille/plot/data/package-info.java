/** Reduces matrices on their device to what a plot needs: decimated lines, block means, bins and quartiles. */
@NullMarked
package dev.quadrille.plot.data;

import org.jspecify.annotations.NullMarked;

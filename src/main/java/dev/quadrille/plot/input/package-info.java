/** Validates the arguments of plot functions, and takes snapshots of their matrices. */
@NullMarked
package dev.quadrille.plot.input;

import org.jspecify.annotations.NullMarked;

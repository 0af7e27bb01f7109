/** Converts values to notebook and terminal representations: HTML, LaTeX, images and plain text. */
@NullMarked
package dev.quadrille.display;

import org.jspecify.annotations.NullMarked;

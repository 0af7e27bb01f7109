/** Delimited text: detects a file's layout, and reads it as a matrix or as typed columns. Also writes it. */
@NullMarked
package dev.quadrille.io.csv;

import org.jspecify.annotations.NullMarked;

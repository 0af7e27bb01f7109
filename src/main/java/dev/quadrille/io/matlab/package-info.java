/** MATLAB's {@code .mat} files. Element (i, j) in MATLAB is element (i - 1, j - 1) of the matrix. */
@NullMarked
package dev.quadrille.io.matlab;

import org.jspecify.annotations.NullMarked;

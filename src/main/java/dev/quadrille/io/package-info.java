/**
 * Reads and writes files, images and tables: paths and options to matrices, and the reverse.
 *
 * <p>Each format has a subpackage. Only delimited text and {@code Tables} need Tablesaw and its dependencies.
 */
@NullMarked
package dev.quadrille.io;

import org.jspecify.annotations.NullMarked;

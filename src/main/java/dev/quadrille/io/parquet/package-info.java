/** Parquet files, to and from matrices and tables, with Hardwood. */
@NullMarked
package dev.quadrille.io.parquet;

import org.jspecify.annotations.NullMarked;

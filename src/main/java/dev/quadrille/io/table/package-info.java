/** Conversions between Tablesaw's columns and the values that file readers and writers exchange. */
@NullMarked
package dev.quadrille.io.table;

import org.jspecify.annotations.NullMarked;

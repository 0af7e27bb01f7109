/** Excel workbooks. A sheet is read through the rules for delimited text, and written from a matrix or a table. */
@NullMarked
package dev.quadrille.io.excel;

import org.jspecify.annotations.NullMarked;

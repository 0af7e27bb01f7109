/** Code that the formats share: opening files, tokens, number parsing, and errors that name the file. */
@NullMarked
package dev.quadrille.io.format;

import org.jspecify.annotations.NullMarked;

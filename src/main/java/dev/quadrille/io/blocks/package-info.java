/** Row blocks, and the parts of a file from which separate processes read them. */
@NullMarked
package dev.quadrille.io.blocks;

import org.jspecify.annotations.NullMarked;

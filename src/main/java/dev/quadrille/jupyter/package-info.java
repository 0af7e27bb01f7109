/** The Jupyter kernel. Input: protocol messages. Output: streams, rich displays and errors. */
@NullMarked
package dev.quadrille.jupyter;

import org.jspecify.annotations.NullMarked;

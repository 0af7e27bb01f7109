/** The workspace archive. Input and output: variables by name, and a .npz file with a JSON manifest. */
@NullMarked
package dev.quadrille.io.workspace;

import org.jspecify.annotations.NullMarked;

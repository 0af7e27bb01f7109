/** NumPy's {@code .npy} and {@code .npz} files, to and from matrices of all twelve types. */
@NullMarked
package dev.quadrille.io.numpy;

import org.jspecify.annotations.NullMarked;

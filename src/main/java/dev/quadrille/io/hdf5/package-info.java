/** HDF5 files: numeric datasets by path, to and from matrices. */
@NullMarked
package dev.quadrille.io.hdf5;

import org.jspecify.annotations.NullMarked;

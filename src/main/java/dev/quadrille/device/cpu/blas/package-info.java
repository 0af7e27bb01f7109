/**
 * OpenBLAS, bound through {@code java.lang.foreign}.
 *
 * <p>In: matrix products from the kernel IR with the addresses of their buffers, and LAPACK routines with their
 * arguments. Out: results in the caller's memory. The library is loaded on first use.
 */
@NullMarked
package dev.quadrille.device.cpu.blas;

import org.jspecify.annotations.NullMarked;

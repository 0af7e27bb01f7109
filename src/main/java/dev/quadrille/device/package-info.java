/**
 * The interfaces that a back end implements, and the buffer pool.
 *
 * <p>The inputs are kernels in the compiler's IR and allocation requests; the outputs are executables and buffers.
 */
@NullMarked
package dev.quadrille.device;

import org.jspecify.annotations.NullMarked;

/**
 * The default back end: generated vector loops on all cores, over native memory, with OpenBLAS for large matrix
 * products.
 *
 * <p>In: kernels in the compiler's IR. Out: synchronous executables.
 */
@NullMarked
package dev.quadrille.device.cpu;

import org.jspecify.annotations.NullMarked;

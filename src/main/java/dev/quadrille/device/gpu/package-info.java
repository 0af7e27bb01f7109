/**
 * The device that the OpenCL and CUDA back ends share: memory, the program cache and launches.
 *
 * <p>Kernels in the compiler's IR come in, and launches of generated source go out to a
 * {@link dev.quadrille.device.gpu.GpuDriver}. The subpackage {@code templates} selects the algorithms, {@code emitter}
 * writes their source, and {@code tuning} chooses their parameters.
 */
@NullMarked
package dev.quadrille.device.gpu;

import org.jspecify.annotations.NullMarked;

/**
 * The source emitter for OpenCL C and CUDA C.
 *
 * <p>Primitives, index maps and reductions of the compiler's IR come in; kernel source and its argument bindings go out.
 * Source depends only on structure and layout class, and is its own cache key.
 */
@NullMarked
package dev.quadrille.device.gpu.emitter;

import org.jspecify.annotations.NullMarked;

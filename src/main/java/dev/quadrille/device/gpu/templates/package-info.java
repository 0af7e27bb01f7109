/**
 * The GPU algorithms, one template for each kind of kernel, and the selection among them.
 *
 * <p>A kernel in the compiler's IR comes in; a list of launches, written with the {@code emitter} package, goes out.
 */
@NullMarked
package dev.quadrille.device.gpu.templates;

import org.jspecify.annotations.NullMarked;

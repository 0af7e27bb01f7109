/**
 * The {@code cuda} device: NVIDIA's driver, NVRTC and cuBLAS, through {@code java.lang.foreign}.
 *
 * <p>CUDA C and requests for memory come in from {@code device.gpu}; calls on one stream go out.
 */
@NullMarked
package dev.quadrille.device.cuda;

import org.jspecify.annotations.NullMarked;

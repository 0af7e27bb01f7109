/**
 * The {@code opencl} device, through JOCL.
 *
 * <p>OpenCL C and requests for memory come in from {@code device.gpu}; calls on one in-order command queue go out.
 */
@NullMarked
package dev.quadrille.device.opencl;

import org.jspecify.annotations.NullMarked;

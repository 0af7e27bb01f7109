/**
 * Runs the kernels of a plan on generated functions.
 *
 * <p>In: kernels with their sizes and addresses. Out: executables that partition the iteration space, fill the
 * argument arrays and call the functions on the thread pool.
 */
@NullMarked
package dev.quadrille.device.cpu.kernels;

import org.jspecify.annotations.NullMarked;

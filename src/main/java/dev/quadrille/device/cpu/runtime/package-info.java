/**
 * Host services for the CPU back end: native memory, native libraries and the thread pool.
 */
@NullMarked
package dev.quadrille.device.cpu.runtime;

import org.jspecify.annotations.NullMarked;

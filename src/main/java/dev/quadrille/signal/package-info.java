/**
 * Fourier transforms, windows and spectral estimates.
 *
 * <p>It takes real or complex matrices of any shape. A transform runs in the device's FFT library if it has one, and is
 * otherwise composed from matrix products, so it has gradients and runs on every back end.
 */
@NullMarked
package dev.quadrille.signal;

import org.jspecify.annotations.NullMarked;

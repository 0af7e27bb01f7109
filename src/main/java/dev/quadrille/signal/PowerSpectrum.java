package dev.quadrille.signal;

import dev.quadrille.matrix.Matrix;

/**
 * A power spectral density, in squared signal units per unit of frequency.
 *
 * @param frequencies a column: from 0 to half the sample rate for a real signal, and in the order of {@code fftfreq}
 *     for a complex one
 * @param power a row for each frequency and a column for each channel
 */
public record PowerSpectrum(Matrix frequencies, Matrix power) {
    @Override
    public String toString() {
        return "frequencies(): " + frequencies + "\npower(): " + power;
    }
}

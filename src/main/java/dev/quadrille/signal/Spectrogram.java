package dev.quadrille.signal;

import dev.quadrille.matrix.Matrix;

/**
 * The power spectral density of each segment of a signal.
 *
 * @param frequencies a column, as in {@link PowerSpectrum}
 * @param times a column with the time of the middle of each segment
 * @param power a row for each frequency and a column for each time
 */
public record Spectrogram(Matrix frequencies, Matrix times, Matrix power) {
    @Override
    public String toString() {
        return "frequencies(): " + frequencies + "\ntimes(): " + times + "\npower(): " + power;
    }
}

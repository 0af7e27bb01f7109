package dev.quadrille.io.audio;

import dev.quadrille.matrix.Matrix;

/**
 * A recording.
 *
 * @param samples values from -1 to 1, with a row for each point in time and a column for each channel
 * @param sampleRate the number of rows per second
 */
public record Audio(Matrix samples, int sampleRate) {
    /** The duration in seconds. */
    public double seconds() {
        return (double) samples.rows() / sampleRate;
    }

    @Override
    public String toString() {
        return samples.rows() + " x " + samples.cols() + " samples at " + sampleRate
                + " Hz; samples() gives the matrix";
    }
}

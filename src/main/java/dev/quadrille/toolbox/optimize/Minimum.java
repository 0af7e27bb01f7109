package dev.quadrille.toolbox.optimize;

import dev.quadrille.matrix.Matrix;

/**
 * The result of {@code minimize}.
 *
 * @param x the local minimizer, in the shape of the starting point
 * @param value the loss at {@code x}
 * @param iterations the number of line searches
 */
public record Minimum(Matrix x, double value, int iterations) {
    @Override
    public String toString() {
        return "Minimum: value() " + value + " after " + iterations + " iterations\nx(): " + x;
    }
}

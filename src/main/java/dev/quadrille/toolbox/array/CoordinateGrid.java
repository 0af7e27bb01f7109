package dev.quadrille.toolbox.array;

import dev.quadrille.matrix.Matrix;

/**
 * The result of {@code meshgrid}.
 *
 * @param x the horizontal coordinate of each grid point, which is the same in every row
 * @param y the vertical coordinate of each grid point, which is the same in every column
 */
public record CoordinateGrid(Matrix x, Matrix y) {
    @Override
    public String toString() {
        return "x(): " + x + "\ny(): " + y;
    }
}

package dev.quadrille.linalg;

/** The upper or lower triangle of a square matrix, including the diagonal. */
public enum Triangle {
    UPPER,
    LOWER;

    Triangle transposed() {
        return this == UPPER ? LOWER : UPPER;
    }
}

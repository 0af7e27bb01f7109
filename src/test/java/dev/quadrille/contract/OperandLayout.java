package dev.quadrille.contract;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;

/** The memory layouts that a test operand can have. */
enum OperandLayout {
    DENSE,
    TRANSPOSED,
    REVERSED,
    STRIDED;

    /** Creates a view with this layout that equals {@code elements}, on the current device. */
    Matrix createView(ReferenceMatrix elements) {
        int rows = elements.rows();
        int cols = elements.cols();
        DType type = elements.type();
        return switch (this) {
            case DENSE -> elements.toMatrix();
            case TRANSPOSED ->
                ReferenceMatrix.of(type, cols, rows, (i, j) -> elements.getBits(j, i))
                        .toMatrix()
                        .t();
            case REVERSED ->
                ReferenceMatrix.of(type, rows, cols, (i, j) -> elements.getBits(rows - 1 - i, cols - 1 - j))
                        .toMatrix()
                        .slice("::-1, ::-1");
            case STRIDED ->
                ReferenceMatrix.of(
                                type,
                                2L * rows,
                                3L * cols,
                                (i, j) ->
                                        i % 2 == 1 && j % 3 == 2 ? elements.getBits(i / 2, j / 3) : type.highestBits())
                        .toMatrix()
                        .slice("1::2, 2::3");
        };
    }
}

package dev.quadrille.matrix.state;

import dev.quadrille.matrix.Matrix;
import java.util.List;

/** A value that holds matrices, which a scope keeps and a timer evaluates when the value is returned. */
public interface MatrixContainer {
    /** Internal: the matrices that this value holds. */
    List<Matrix> listMatrices();
}

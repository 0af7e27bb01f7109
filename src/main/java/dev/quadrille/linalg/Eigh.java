package dev.quadrille.linalg;

import dev.quadrille.matrix.Matrix;
import java.util.List;
import java.util.Map;

/**
 * The eigendecomposition AV = V diag(values) of a symmetric A.
 *
 * @param values the eigenvalues, as an ascending column
 * @param vectors the orthonormal eigenvectors, as columns
 */
public record Eigh(Matrix values, Matrix vectors) implements Factorization {
    @Override
    public String formula() {
        return "Symmetric eigenproblem: a vectors() = vectors() diagMatrix(values())";
    }

    @Override
    public List<Map.Entry<String, Matrix>> parts() {
        return List.of(Map.entry("values", values), Map.entry("vectors", vectors));
    }

    @Override
    public String toString() {
        return describe();
    }
}

package dev.quadrille.linalg;

import dev.quadrille.matrix.Matrix;
import java.util.List;
import java.util.Map;

/**
 * The largest singular values of A and their vectors, so that U diag(s) V' is its best approximation of that rank.
 *
 * @param u orthonormal columns
 * @param s the singular values, as an ascending column
 * @param vt orthonormal rows
 */
public record TruncatedSvd(Matrix u, Matrix s, Matrix vt) implements Factorization {
    /** The singular values, as an ascending column. */
    public Matrix values() {
        return s;
    }

    @Override
    public String formula() {
        return "Truncated SVD: a vt().t() = u() diagMatrix(s())";
    }

    @Override
    public List<Map.Entry<String, Matrix>> parts() {
        return List.of(Map.entry("u", u), Map.entry("s", s), Map.entry("vt", vt));
    }

    @Override
    public String toString() {
        return describe();
    }
}

package dev.quadrille.linalg;

import dev.quadrille.matrix.Matrix;
import java.util.List;
import java.util.Map;

/**
 * The thin singular value decomposition A = U diag(s) V', with min(rows, cols) singular values.
 *
 * @param u orthonormal columns
 * @param s the singular values, as a descending column
 * @param vt orthonormal rows
 */
public record Svd(Matrix u, Matrix s, Matrix vt) implements Factorization {
    @Override
    public String formula() {
        return "SVD: a = u() diagMatrix(s()) vt()";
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

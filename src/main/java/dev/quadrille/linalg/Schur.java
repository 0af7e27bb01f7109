package dev.quadrille.linalg;

import dev.quadrille.matrix.Matrix;
import java.util.List;
import java.util.Map;

/**
 * The real Schur decomposition A = ZTZ'.
 *
 * @param t upper triangular, except for a 2 x 2 diagonal block for each pair of complex eigenvalues
 * @param z orthogonal
 */
public record Schur(Matrix t, Matrix z) implements Factorization {
    @Override
    public String formula() {
        return "Schur form: a = z() t() z().t()";
    }

    @Override
    public List<Map.Entry<String, Matrix>> parts() {
        return List.of(Map.entry("t", t), Map.entry("z", z));
    }

    @Override
    public String toString() {
        return describe();
    }
}

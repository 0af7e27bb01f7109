package dev.quadrille.linalg;

import dev.quadrille.matrix.Matrix;
import java.util.List;
import java.util.Map;

/**
 * The Hessenberg decomposition A = QHQ'.
 *
 * @param h zero below its first subdiagonal
 * @param q orthogonal
 */
public record Hessenberg(Matrix h, Matrix q) implements Factorization {
    @Override
    public String formula() {
        return "Hessenberg form: a = q() h() q().t()";
    }

    @Override
    public List<Map.Entry<String, Matrix>> parts() {
        return List.of(Map.entry("h", h), Map.entry("q", q));
    }

    @Override
    public String toString() {
        return describe();
    }
}

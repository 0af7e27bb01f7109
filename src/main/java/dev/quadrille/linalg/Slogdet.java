package dev.quadrille.linalg;

import dev.quadrille.matrix.Matrix;
import java.util.List;
import java.util.Map;

/**
 * A determinant in a form that neither overflows nor underflows.
 *
 * @param sign 1, -1 or 0, as a 1 x 1 matrix
 * @param logAbsDet the natural logarithm of the magnitude, as a 1 x 1 matrix
 */
public record Slogdet(Matrix sign, Matrix logAbsDet) implements Factorization {
    @Override
    public String formula() {
        return "Determinant: sign() exp(logAbsDet())";
    }

    @Override
    public List<Map.Entry<String, Matrix>> parts() {
        return List.of(Map.entry("sign", sign), Map.entry("logAbsDet", logAbsDet));
    }

    @Override
    public String toString() {
        return describe();
    }
}

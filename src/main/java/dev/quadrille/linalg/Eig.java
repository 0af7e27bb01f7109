package dev.quadrille.linalg;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.complex.ComplexParts;
import java.util.List;
import java.util.Map;

/**
 * The eigenvalues and right eigenvectors of a square matrix, in unspecified order. Conjugate pairs are adjacent, with
 * the positive imaginary part first.
 *
 * @param real the real parts of the eigenvalues, as a column
 * @param imaginary their imaginary parts
 * @param realVectors the real parts of the eigenvectors, which are columns of unit norm
 * @param imaginaryVectors their imaginary parts
 */
public record Eig(Matrix real, Matrix imaginary, Matrix realVectors, Matrix imaginaryVectors) implements Factorization {
    /** The eigenvalues, as a complex column. */
    public Matrix values() {
        return ComplexParts.combine(real, imaginary);
    }

    /** The eigenvectors, as complex columns of unit norm. */
    public Matrix vectors() {
        return ComplexParts.combine(realVectors, imaginaryVectors);
    }

    @Override
    public String formula() {
        return "Eigenproblem: values real() + i imaginary(), vectors realVectors() + i imaginaryVectors()";
    }

    @Override
    public List<Map.Entry<String, Matrix>> parts() {
        return List.of(
                Map.entry("real", real),
                Map.entry("imaginary", imaginary),
                Map.entry("realVectors", realVectors),
                Map.entry("imaginaryVectors", imaginaryVectors));
    }

    @Override
    public String toString() {
        return describe();
    }
}

package dev.quadrille.linalg;

import static dev.quadrille.Workbench.eye;
import static dev.quadrille.Workbench.generate;
import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.matrix.Matrix;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/** Seeded test matrices, and assertions that use plain Java arithmetic. */
final class LinalgFixtures {
    private LinalgFixtures() {}

    static Matrix createRandom(int rows, int cols, long seed) {
        Random generator = new Random(seed);
        double[] elements = generator.doubles((long) rows * cols, -1, 1).toArray();
        return generate(rows, cols, (i, j) -> elements[(int) (i * cols + j)]);
    }

    static Matrix createPositiveDefinite(int size, long seed) {
        Matrix root = createRandom(2 * size, size, seed);
        return multiplyReference(root.t(), root);
    }

    static Matrix multiplyReference(Matrix a, Matrix b) {
        assertThat(a.cols()).isEqualTo(b.rows());
        double[][] left = a.toArray();
        double[][] right = b.toArray();
        return generate(
                a.rows(),
                b.cols(),
                (i, j) -> IntStream.range(0, right.length)
                        .mapToDouble(k -> left[(int) i][k] * right[k][(int) j])
                        .sum());
    }

    /** Asserts that each element's error is at most {@code tolerance} times the largest expected magnitude. */
    static void assertClose(Matrix actual, Matrix expected, double tolerance) {
        assertThat(formatShape(actual)).isEqualTo(formatShape(expected));
        double[] elements = expected.toVector();
        double largest = Arrays.stream(elements).map(Math::abs).max().orElse(0);
        assertThat(actual.toVector()).containsExactly(elements, within(tolerance * largest));
    }

    static void assertOrthonormalColumns(Matrix q, double tolerance) {
        assertClose(multiplyReference(q.t(), q), eye(q.cols()), tolerance);
    }
}

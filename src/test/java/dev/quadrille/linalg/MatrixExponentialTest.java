package dev.quadrille.linalg;

import static dev.quadrille.Workbench.expm;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.ones;
import static dev.quadrille.Workbench.row;
import static dev.quadrille.Workbench.vstack;
import static dev.quadrille.Workbench.zeros;
import static dev.quadrille.linalg.LinalgFixtures.assertClose;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MatrixExponentialTest {
    @ParameterizedTest
    @ValueSource(doubles = {0, 1e-300, 0.1, 4, 100})
    void expmOfSkewSymmetricMatrixIsRotation(double angle) {
        double cos = Math.cos(angle);
        double sin = Math.sin(angle);

        assertClose(expm(matrix("0 -1; 1 0").mul(angle)), vstack(row(cos, -sin), row(sin, cos)), 2e-14);
    }

    @Test
    void diagonalIsAccurateWithLargeOffDiagonalElement() {
        Matrix expected = vstack(row(Math.E, 1e12 * Math.sinh(1)), row(0, 1 / Math.E));

        assertClose(expm(matrix("1 1e12; 0 -1")).add(1).div(expected.add(1)), ones(2, 2), 1e-15);
        assertClose(expm(matrix("-1e200 0; 0 1")), vstack(row(0, 0), row(0, Math.E)), 1e-15);
    }

    @Test
    void expmOfNilpotentMatrixIsFiniteSeries() {
        assertClose(expm(matrix("0 6 0; 0 0 6; 0 0 0")), matrix("1 6 18; 0 1 6; 0 0 1"), 1e-15);
        assertClose(expm(matrix("100 -100; 100 -100")), matrix("101 -100; 100 -99"), 1e-11);
        assertThat(expm(zeros(0, 0)).size()).isZero();
    }

    @Test
    void overflowAndExcessiveNormAreRejected() {
        assertFails(ErrorCode.BAD_ARGUMENT, () -> expm(matrix("800 1; 1 800")), "overflows");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> expm(matrix("-1e17 1e17; 2e17 -2e17")), "too large in norm");
    }
}

package dev.quadrille.linalg;

import static dev.quadrille.Workbench.column;
import static dev.quadrille.Workbench.cond;
import static dev.quadrille.Workbench.det;
import static dev.quadrille.Workbench.diagMatrix;
import static dev.quadrille.Workbench.eigh;
import static dev.quadrille.Workbench.eye;
import static dev.quadrille.Workbench.generate;
import static dev.quadrille.Workbench.inv;
import static dev.quadrille.Workbench.lstsq;
import static dev.quadrille.Workbench.lu;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.ones;
import static dev.quadrille.Workbench.qr;
import static dev.quadrille.Workbench.rank;
import static dev.quadrille.Workbench.slogdet;
import static dev.quadrille.Workbench.solve;
import static dev.quadrille.Workbench.solveTriangular;
import static dev.quadrille.Workbench.zeros;
import static dev.quadrille.linalg.LinalgFixtures.assertClose;
import static dev.quadrille.linalg.LinalgFixtures.createRandom;
import static dev.quadrille.linalg.LinalgFixtures.multiplyReference;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LinearSystemsTest {
    @ParameterizedTest
    @CsvSource({"F64, 0, 2, 0", "F64, 1, 1, 1e-15", "F64, 7, 0, 1e-14", "F64, 70, 3, 1e-12", "F32, 70, 1, 1e-3"})
    void solveAndInvInvertProduct(DType type, int size, int rightHandSideCount, double tolerance) {
        Matrix a = createRandom(size, size, 1).to(type);
        Matrix x = createRandom(size, rightHandSideCount, 2);

        Matrix solved = solve(a, multiplyReference(a, x).to(type));

        assertThat(solved.dtype()).isEqualTo(type);
        assertClose(solved, x, tolerance);
        assertClose(multiplyReference(inv(a), a), eye(size), tolerance);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1 2 3; 4 5 6; 7 8 9", "0.1 0.2 0.3; 0.4 0.5 0.6; 0.7 0.8 0.9", "0 0 0; 0 0 0; 0 0 0"})
    void singularMatrixIsRejected(String text) {
        for (DType type : List.of(DType.F32, DType.F64)) {
            Matrix a = matrix(text).to(type);
            Matrix b = ones(3, 1).to(type);

            assertFails(ErrorCode.SINGULAR, () -> inv(a), "inv", "singular", "pinv");
            assertFails(ErrorCode.SINGULAR, () -> solve(a, b), "solve", "singular");
            assertFails(ErrorCode.SINGULAR, () -> lu(a).solve(b), "singular");
            assertFails(ErrorCode.SINGULAR, () -> qr(a).solve(b), "singular");
        }
    }

    @Test
    void badlyScaledMatrixIsNotSingular() {
        assertThat(solve(matrix("1e200 1e200; 1e-200 -1e-200"), column(3e200, 1e-200))
                        .toVector())
                .containsExactly(new double[] {2, 1}, within(1e-15));
        assertClose(
                solve(matrix("1e20 1 0; 1e20 0 1; 0 1 1"), column(3, 4, 5)).mul(column(1e20, 1, 1)),
                column(1, 2, 3),
                1e-15);
        assertClose(solve(matrix("1e20 1e20 0; 1 0 1; 0 1 1"), column(3e20, 4, 5)), column(1, 2, 3), 1e-15);
        assertClose(inv(matrix("1 1e-30; 1 -1e-30")).mul(column(1, 1e-30)), matrix("0.5 0.5; 0.5 -0.5"), 1e-15);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0x1p-1060, 0x1p-600, 0x1p600, 0x1p1021})
    void solversHandleExtremeMagnitudes(double scale) {
        Matrix a = matrix("4 3; 4 -1").mul(scale);

        assertClose(solve(a, column(5, 1).mul(scale)), column(0.5, 1), 1e-15);
        assertClose(lstsq(a, column(5, 1).mul(scale)), column(0.5, 1), 1e-15);
        assertClose(solveTriangular(a, column(5, -1).mul(scale), Triangle.UPPER), column(0.5, 1), 1e-15);
        assertClose(lu(a).solve(column(5, 1).mul(scale)), column(0.5, 1), 1e-15);
        assertThat(slogdet(a).logAbsDet().item()).isCloseTo(Math.log(16) + 2 * Math.log(scale), within(1e-12));
        assertThat(rank(a)).isEqualTo(2);
        assertThat(cond(a)).isCloseTo(cond(matrix("4 3; 4 -1")), within(1e-14));
    }

    @Test
    void overflowingSolutionIsRejected() {
        assertFails(ErrorCode.BAD_ARGUMENT, () -> solve(matrix("1e-300"), matrix("1e300")), "overflows F64");
    }

    @Test
    void illConditionedF32SystemIsSolvedInF64() {
        // The condition number is 2^24, and every element is exact in F32.
        Matrix a = generate(64, 64, (i, j) -> i < 2 && j < 2 ? (i + j == 2 ? 1 + 0x1p-22 : 1) : i == j ? 1 : 0);

        Matrix x = solve(a.to(DType.F32), multiplyReference(a, ones(64, 1)).to(DType.F32));

        assertThat(x.dtype()).isEqualTo(DType.F32);
        assertClose(x, ones(64, 1), 0);
    }

    @Test
    void determinantHasCorrectSignAndAvoidsOverflow() {
        assertThat(det(matrix("1 2; 3 4"))).isEqualTo(-2);
        assertThat(det(matrix("1 2; 2 4"))).isZero();
        assertThat(det(zeros(0, 0))).isEqualTo(1);
        assertThat(det(diagMatrix(column(1e300, 1e300, 1e-300, -1e-300), 0))).isCloseTo(-1, within(1e-15));
        assertThat(slogdet(matrix("0 1; 1 0")).sign().item()).isEqualTo(-1);
        assertThat(slogdet(zeros(2, 2)).logAbsDet().item()).isEqualTo(Double.NEGATIVE_INFINITY);
    }

    @Test
    void solveTriangularUsesDetectedOrSpecifiedTriangle() {
        Matrix a = matrix("2 1 3; 4 5 6; 7 8 10");
        Matrix x = createRandom(3, 2, 1);

        assertClose(solveTriangular(a.triu(), multiplyReference(a.triu(), x)), x, 1e-15);
        assertClose(solveTriangular(a.tril(), multiplyReference(a.tril(), x)), x, 1e-15);
        assertClose(solveTriangular(a, multiplyReference(a.triu(), x), Triangle.UPPER), x, 1e-15);
        assertClose(solveTriangular(a, multiplyReference(a.tril(), x), Triangle.LOWER), x, 1e-15);
        assertFails(ErrorCode.BAD_ARGUMENT, () -> solveTriangular(a, x), "not triangular");
        assertFails(ErrorCode.SINGULAR, () -> solveTriangular(matrix("1 2; 0 0"), ones(2, 1)), "singular");
    }

    @Test
    void shapeErrorsSuggestAlternative() {
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> solve(ones(3, 2), ones(3, 1)), "3 x 2", "lstsq");
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> solve(eye(3), ones(1, 3)), "1 x 3", "t()");
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> inv(ones(3, 2)), "pinv");
        assertFails(ErrorCode.UNSUPPORTED, () -> inv(ones(50_000, 50_000)), "LAPACK's limit");
        assertFails(ErrorCode.UNSUPPORTED, () -> eigh(ones(30_000, 30_000)), "LAPACK's limit");
    }

    @Test
    void largeSolveRunsOnVirtualAndPoolThreads() throws InterruptedException, ExecutionException {
        Matrix a = createRandom(2048, 2048, 1);
        Matrix x = createRandom(2048, 1, 2);
        Matrix b = multiplyReference(a, x);
        FutureTask<Matrix> virtualThreadTask = new FutureTask<>(() -> solve(a, b));
        Thread.ofVirtual().start(virtualThreadTask);

        assertClose(solve(a, b), x, 1e-9);
        assertClose(virtualThreadTask.get(), x, 1e-9);
        IntStream.range(0, 2).parallel().forEach(_ -> assertClose(solve(a, b), x, 1e-9));
    }
}

package dev.quadrille.sparse;

import static dev.quadrille.Workbench.cg;
import static dev.quadrille.Workbench.cholesky;
import static dev.quadrille.Workbench.column;
import static dev.quadrille.Workbench.gmres;
import static dev.quadrille.Workbench.grad;
import static dev.quadrille.Workbench.iterativeOptions;
import static dev.quadrille.Workbench.linspace;
import static dev.quadrille.Workbench.lstsq;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.ones;
import static dev.quadrille.Workbench.solve;
import static dev.quadrille.Workbench.sparse;
import static dev.quadrille.Workbench.sparseDiags;
import static dev.quadrille.sparse.SparseFixtures.assertClose;
import static dev.quadrille.sparse.SparseFixtures.createDense;
import static dev.quadrille.sparse.SparseFixtures.createGrid;
import static dev.quadrille.sparse.SparseFixtures.createIrregular;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.Devices;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IterativeSolversTest {
    @Test
    void stencilOperatorMatchesSparseProduct() {
        Matrix x = createDense(1, 8100, 1);
        SparseMatrix grid = createGrid(90, 0.3);
        for (SparseMatrix a : List.of(grid, grid.mul(createDense(2, 8100, 1)))) {
            UnaryOperator<Matrix> operator = DiagonalOperator.select(a.csr().toHost(), 0.25, a.mul(0.25));

            assertThat(operator).isInstanceOf(DiagonalOperator.class);
            assertClose(operator.apply(x), a.mul(0.25).matmul(x), 0);
        }
        SparseMatrix scattered = SparseFixtures.createUnsymmetric(1, 10_000);
        assertThat(DiagonalOperator.select(scattered.csr().toHost(), 1, scattered))
                .isNotInstanceOf(DiagonalOperator.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "opencl", "cuda"})
    void cgRunsOnTheDeviceOfTheMatrix(String device) {
        Devices.requireDevice(device);
        SparseMatrix a = createGrid(8, 0);
        Matrix x = createDense(1, 64, 1);
        IterativeSolution solution = cg(a.on(device), a.matmul(x));
        assertThat(solution.x().device()).isEqualTo(device);
        assertClose(solution.x(), x, 1e-7);
    }

    @Test
    void preconditionersReduceIterations() {
        Matrix weights = linspace(1, 30, 400).reshape(400, 1);
        SparseMatrix a = createGrid(20, 0).mul(weights).mul(weights.t());
        Matrix b = createDense(2, 400, 1);
        List<Long> counts = new ArrayList<>();
        for (Preconditioner kind :
                List.of(Preconditioner.INCOMPLETE_CHOLESKY, Preconditioner.JACOBI, Preconditioner.NONE)) {
            IterativeSolution solution = cg(a, b, iterativeOptions().preconditioner(kind));
            double residualNorm = b.sub(a.matmul(solution.x())).norm().item();
            assertThat(solution.residualNorm())
                    .isCloseTo(residualNorm, withinPercentage(1))
                    .isLessThan(1e-8 * b.norm().item());
            counts.add(solution.iterations());
        }
        assertThat(counts).isSorted().doesNotHaveDuplicates();
        assertThat(cg(a, b, iterativeOptions().preconditioner(cholesky(a)::solve))
                        .iterations())
                .isEqualTo(1);
        assertThat(cg(a, b, iterativeOptions().initialGuess(solve(a, b))).iterations())
                .isZero();
    }

    @Test
    void gmresSolvesUnsymmetricSystems() {
        SparseMatrix a = createGrid(15, 0.7);
        Matrix x = createDense(3, 225, 2).set(":, 1", 0.0);
        IterativeSolution plain = gmres(a, a.matmul(x), iterativeOptions().restart(10));
        IterativeSolution preconditioned =
                gmres(a, a.matmul(x), iterativeOptions().preconditioner(Preconditioner.INCOMPLETE_LU));
        assertClose(plain.x(), x, 1e-6);
        assertClose(preconditioned.x(), x, 1e-6);
        assertThat(preconditioned.iterations()).isLessThan(plain.iterations() / 3);
        assertClose(gmres(sparse(matrix("0 1; -1 0")), column(1, 2)).x(), column(-2, 1), 1e-15);
    }

    @Test
    void operatorMayBeFunction() {
        Matrix x = createDense(4, 30, 1);
        UnaryOperator<Matrix> operator = v -> v.mul(3).sub(v.shift(1, 0)).sub(v.shift(-1, 0));
        assertClose(cg(operator, operator.apply(x)).x(), x, 1e-7);
        assertClose(gmres(operator, operator.apply(x)).x(), x, 1e-7);
        assertClose(cg(v -> v, x).x(), x, 1e-15);
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> cg(Matrix::t, x), "returned 1 x 30");
    }

    @Test
    void longIterationKeepsEarlierGraphForGradients() {
        Matrix weights = column(1, 2);
        Matrix loss = weights.square().eval().sum();
        IterativeSolution solution = cg(sparseDiags(4000, new long[] {-1, 0, 1}, -1, 2, -1), ones(4000, 1));
        assertThat(solution.iterations()).isGreaterThanOrEqualTo(2000);
        assertClose(grad(loss, weights), column(2, 4), 0);
    }

    @Test
    void extremeScalesDoNotOverflow() {
        SparseMatrix a = createGrid(4, 0).mul(1e200);
        Matrix x = createDense(5, 16, 1);
        assertClose(cg(a, a.matmul(x)).x(), x, 1e-7);
        assertClose(lstsq(a, a.matmul(x)), x, 1e-11);
    }

    @Test
    void failureToConvergeReportsResidual() {
        SparseMatrix a = createGrid(10, 0);
        SparseMatrix singular = a.sub(sparseDiags(a.sum(1)));
        Matrix b = createDense(6, 100, 1).add(1);
        assertFails(
                ErrorCode.NOT_CONVERGED,
                () -> cg(a, b, iterativeOptions().maxIterations(3)),
                "relative residual is",
                "after 3 iterations");
        assertFails(ErrorCode.NOT_CONVERGED, () -> cg(singular, b), "relative residual is");
        assertFails(ErrorCode.NOT_CONVERGED, () -> gmres(singular, b), "relative residual is");
        assertFails(
                ErrorCode.NOT_CONVERGED,
                () -> lstsq(a, b, iterativeOptions().maxIterations(3)),
                "relative residual is");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> cg(createGrid(10, 0.5), b), "not symmetric", "gmres");
    }

    @Test
    void interruptStopsIteration() {
        SparseMatrix a = createGrid(10, 0);
        assertFails(
                ErrorCode.INTERRUPTED,
                () -> cg(
                        v -> {
                            Thread.currentThread().interrupt();
                            return a.matmul(v);
                        },
                        ones(100, 1)),
                "interrupted");
    }

    @Test
    void lstsqMatchesDenseMinimumNormSolution() {
        for (int[] shape : new int[][] {{90, 12}, {12, 40}, {20, 20}}) {
            SparseFixtures.Sample sample = createIrregular(7, shape[0], shape[1]);
            Matrix b = createDense(8, shape[0], 2);
            assertClose(lstsq(sample.sparse(), b), lstsq(sample.dense(), b), 1e-10);
        }
        SparseFixtures.Sample tall = createIrregular(7, 90, 12);
        Matrix scales = linspace(-20, 20, 12).reshape(1, 12).exp();
        Matrix solution =
                lstsq(tall.sparse().mul(scales), ones(90, 1), iterativeOptions().preconditioner(Preconditioner.JACOBI));
        assertClose(solution.mul(scales.t()), lstsq(tall.dense(), ones(90, 1)), 1e-10);
    }
}

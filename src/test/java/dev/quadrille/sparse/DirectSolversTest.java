package dev.quadrille.sparse;

import static dev.quadrille.Workbench.arange;
import static dev.quadrille.Workbench.cholesky;
import static dev.quadrille.Workbench.column;
import static dev.quadrille.Workbench.gmres;
import static dev.quadrille.Workbench.grad;
import static dev.quadrille.Workbench.hstack;
import static dev.quadrille.Workbench.linspace;
import static dev.quadrille.Workbench.lu;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.ones;
import static dev.quadrille.Workbench.row;
import static dev.quadrille.Workbench.session;
import static dev.quadrille.Workbench.solve;
import static dev.quadrille.Workbench.sparse;
import static dev.quadrille.Workbench.sparseDiags;
import static dev.quadrille.Workbench.sparseEye;
import static dev.quadrille.Workbench.vstack;
import static dev.quadrille.Workbench.zeros;
import static dev.quadrille.sparse.SparseFixtures.assertClose;
import static dev.quadrille.sparse.SparseFixtures.createDense;
import static dev.quadrille.sparse.SparseFixtures.createGrid;
import static dev.quadrille.sparse.SparseFixtures.createUnsymmetric;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.Devices;
import java.util.List;
import org.junit.jupiter.api.Test;

class DirectSolversTest {
    @Test
    void choleskyReconstructsMatrixWithLittleFill() {
        SparseMatrix a = createGrid(40, 0);
        SparseCholesky factor = cholesky(a);
        SparseMatrix l = factor.l();
        Matrix x = createDense(1, 1600, 2);
        assertClose(
                l.matmul(l.t().matmul(x)),
                a.takeRows(factor.permutation()).takeCols(factor.permutation()).matmul(x),
                1e-14);
        assertClose(factor.solve(a.matmul(x)), x, 1e-12);
        // The natural order gives 64,000 entries.
        assertThat(l.nnz()).isLessThan(23_000);
    }

    @Test
    void luReconstructsMatricesThatNeedPivoting() {
        for (int seed = 0; seed < 12; seed++) {
            int size = 9 + 40 * seed;
            SparseMatrix a = createUnsymmetric(seed, size);
            SparseLu factors = lu(a);
            Matrix x = createDense(seed, size, 1);
            SparseMatrix permuted = a.takeRows(factors.rowPermutation()).takeCols(factors.columnPermutation());
            assertClose(factors.l().matmul(factors.u().matmul(x)), permuted.matmul(x), 1e-11);
            assertClose(factors.l().diag(), ones(size, 1), 0);
            assertClose(factors.solve(a.matmul(x)), x, 1e-8);
        }
    }

    @Test
    void solveHandlesEveryKindOfMatrix() {
        SparseMatrix grid = createGrid(20, 0);
        SparseMatrix constraints = sparseEye(400).slice("::7, :");
        SparseMatrix saddlePoint = vstack(hstack(grid, constraints.t()), hstack(constraints, sparse(zeros(58, 58))));
        SparseMatrix border = sparse(ones(1, 400)).mul(1e-3);
        SparseMatrix arrow = vstack(hstack(sparseEye(1), border), hstack(border.t(), grid));
        SparseMatrix badlyScaled =
                createGrid(20, 0.5).mul(linspace(-200, 200, 400).reshape(400, 1).exp());
        for (SparseMatrix a : List.of(
                grid,
                grid.neg(),
                grid.sub(sparseEye(400).mul(3.9)),
                createGrid(20, 30),
                saddlePoint,
                arrow,
                badlyScaled,
                grid.tril(),
                grid.triu(),
                sparseEye(1))) {
            Matrix x = createDense(2, (int) a.rows(), 1);
            assertClose(solve(a, a.matmul(x)), x, 1e-11);
            assertClose(lu(a).solve(a.matmul(x)), x, 1e-11);
        }
        assertThat(solve(grid.to(DType.F32), ones(400, 1, DType.F32)).dtype()).isEqualTo(DType.F32);
    }

    @Test
    void narrowAndWideBandsGiveSameSolutions() {
        for (double convection : new double[] {0, 3}) {
            SparseMatrix narrow = createGrid(24, convection);
            Matrix shuffle = arange(576).mul(325).mod(576);
            Matrix b = createDense(3, 576, 5);

            assertClose(
                    solve(narrow.takeRows(shuffle).takeCols(shuffle), b.takeRows(shuffle)),
                    solve(narrow, b).takeRows(shuffle),
                    1e-12);
            assertClose(narrow.t().matmul(grad(solve(narrow, b).sum(), b)), ones(576, 5), 1e-12);
        }
        assertFails(ErrorCode.SINGULAR, () -> solve(sparse(ones(3, 3)), ones(3, 1)), "singular");
    }

    @Test
    void singularAndIndefiniteMatricesAreErrors() {
        SparseMatrix grid = createGrid(30, 0).mul(0.1);
        SparseMatrix neumann = grid.sub(sparseDiags(grid.sum(1)));
        assertFails(ErrorCode.SINGULAR, () -> solve(neumann, ones(900, 1)), "singular");
        assertFails(ErrorCode.SINGULAR, () -> lu(neumann), "singular");
        assertFails(ErrorCode.SINGULAR, () -> cholesky(neumann), "singular");
        assertFails(ErrorCode.SINGULAR, () -> lu(sparse(matrix("1 1 1; 1 0 0; 1 0 0"))), "every permutation");
        assertFails(ErrorCode.SINGULAR, () -> solve(sparse(matrix("1 1; 0 0")), ones(2, 1)), "diagonal element 1 is 0");
        assertFails(ErrorCode.SINGULAR, () -> cholesky(sparse(matrix("1 2; 2 1"))), "not positive definite");
        assertFails(
                ErrorCode.BAD_ARGUMENT, () -> cholesky(sparse(matrix("4 1; 0 4"))), "(0, 1) is 1.0 but (1, 0) is 0.0");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> lu(sparseDiags(row(1, Double.NaN))), "NaN at row 1, column 1");
        assertFails(
                ErrorCode.BAD_ARGUMENT,
                () -> solve(sparseEye(2), column(1, Double.NaN)),
                "column 0 of the right-hand side");
    }

    @Test
    void factorBeyondBudgetIsRejected() {
        Devices.runOn("cpu", () -> {
            SparseMatrix a = createUnsymmetric(1, 20_000).eval();
            long budget = session().memoryBudget();
            try {
                session().memoryBudget(session().reclaim() + (32 << 20));
                assertFails(ErrorCode.OUT_OF_MEMORY, () -> lu(a), "20000 x 20000 matrix needs over", "gmres");
            } finally {
                session().memoryBudget(budget);
            }
        });
    }

    @Test
    void gradientsOfSolutionsMatchDense() {
        SparseMatrix pattern = createGrid(3, 0.5);
        Matrix values = pattern.values().copy().eval();
        SparseMatrix a = pattern.withValues(values);
        Matrix b = createDense(3, 9, 2);
        Matrix denseLoss = solve(a.toDense(), b).square().sum();
        for (Matrix solution : List.of(solve(a, b), gmres(a, b, 1e-13).x())) {
            Matrix loss = solution.square().sum();
            assertClose(grad(loss, b), grad(denseLoss, b), 1e-11);
            assertClose(grad(loss, values), grad(denseLoss, values), 1e-11);
        }
    }
}

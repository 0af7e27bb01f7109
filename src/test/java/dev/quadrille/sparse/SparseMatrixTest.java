package dev.quadrille.sparse;

import static dev.quadrille.Workbench.calc;
import static dev.quadrille.Workbench.column;
import static dev.quadrille.Workbench.eye;
import static dev.quadrille.Workbench.hstack;
import static dev.quadrille.Workbench.kron;
import static dev.quadrille.Workbench.lu;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.ones;
import static dev.quadrille.Workbench.row;
import static dev.quadrille.Workbench.scope;
import static dev.quadrille.Workbench.solve;
import static dev.quadrille.Workbench.sparse;
import static dev.quadrille.Workbench.sparseDiags;
import static dev.quadrille.Workbench.sparseEye;
import static dev.quadrille.Workbench.vstack;
import static dev.quadrille.Workbench.zeros;
import static dev.quadrille.sparse.SparseFixtures.assertClose;
import static dev.quadrille.sparse.SparseFixtures.assertSame;
import static dev.quadrille.sparse.SparseFixtures.createIrregular;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SparseMatrixTest {
    @Test
    void largeSparseProductsMatchSuccessiveDenseProducts() {
        SparseMatrix grid = SparseFixtures.createGrid(90, 0.5);
        SparseMatrix irregular = createIrregular(1, 8100, 30).sparse();
        SparseMatrix wide = kron(irregular.t(), sparse(eye(40).row(3)));
        SparseMatrix banded = sparseDiags(8100, new long[] {-7, 0, 2}, 1, 2, 3);
        SparseMatrix[][] pairs = {
            {banded, grid},
            {sparse(zeros(2, 8100)), grid},
            {grid, grid},
            {grid, irregular},
            {irregular.t(), grid},
            {irregular.slice(":9, :"), wide}
        };
        for (SparseMatrix[] pair : pairs) {
            SparseMatrix product = pair[0].to(DType.F32).matmul(pair[1].to(DType.F32));
            Matrix probe = SparseFixtures.createDense(2, (int) product.cols(), 1);
            assertClose(product.matmul(probe), pair[0].matmul(pair[1].matmul(probe)), 0);
            double[] positions = product.rowIndices()
                    .mul(product.cols())
                    .add(product.columnIndices())
                    .toVector();
            assertThat(IntStream.range(1, positions.length).allMatch(index -> positions[index - 1] < positions[index]))
                    .isTrue();
        }
    }

    @Test
    void structuralOperationsMatchDense() {
        for (int seed = 0; seed < 3; seed++) {
            SparseFixtures.Sample first = createIrregular(seed, 23, 17);
            SparseFixtures.Sample second = createIrregular(seed + 10, 23, 17);
            SparseMatrix a = first.sparse();
            SparseMatrix b = second.sparse();
            Matrix x = first.dense();
            Matrix y = second.dense();
            assertSame(a, x);
            assertSame(sparse(x), x);
            assertSame(a.t(), x.t());
            assertSame(a.add(b), x.add(y));
            assertSame(a.sub(a.mul(3)), x.mul(-2));
            assertSame(a.mul(b), x.mul(y));
            assertSame(
                    a.mul(y.col(0)).mul(y.row(11)).mul(y),
                    x.mul(y.col(0)).mul(y.row(11)).mul(y));
            assertSame(a.matmul(b.t()), x.matmul(y.t()));
            assertClose(a.mean(0), x.mean(0), 1e-15);
            assertClose(a.mean(1), x.mean(1), 1e-15);
            assertClose(a.norm(), x.norm(), 1e-15);
            assertClose(a.trace(), x.diag().sum(), 0);
            assertSame(kron(a, b.slice("9:13, :3")), kron(x, y.slice("9:13, :3")));
            assertSame(hstack(a, b, a), hstack(x, y, x));
            assertSame(vstack(a, b), vstack(x, y));
            assertSame(a.slice("20:2:-3, 15::-2"), x.slice("20:2:-3, 15::-2"));
            assertSame(
                    a.takeRows(11, -1, 11).takeCols(4, 0, 4),
                    x.takeRows(11, -1, 11).takeCols(4, 0, 4));
            assertSame(a.triu(2).add(a.tril(-1)), x.triu(2).add(x.tril(-1)));
            assertClose(a.diag(), x.diag(), 0);
            assertClose(a.sum(0), x.sum(0), 0);
            assertClose(a.sum(1), x.sum(1), 0);
            assertThat(a.get(11, -2)).isEqualTo(x.get(11, -2));
            assertThat(a.eliminateZeros().nnz()).isEqualTo(sparse(x).nnz()).isLessThan(a.nnz());
        }
    }

    @Test
    void diagonalsArePlacedByOffset() {
        assertSame(sparseDiags(3, new long[] {1, -2, 1, 9}, 2, 5, 1, 7), matrix("0 3 0; 0 0 3; 5 0 0"));
        assertSame(sparseDiags(3, row(0, -1), row(4, 1)), matrix("4 0 0; 1 4 0; 0 1 4"));
        assertSame(sparseDiags(row(1, 2), -1), matrix("0 0 0; 1 0 0; 0 2 0"));
        assertSame(sparseDiags(row(1, 2), 1), matrix("0 1 0; 0 0 2; 0 0 0"));
        assertThat(sparseEye(2, DType.F32).mul(0.1).toString())
                .startsWith("2 x 2 F32 sparse on ")
                .endsWith("2 entries\n  (0, 0)  0.1\n  (1, 1)  0.1");
    }

    @Test
    void matricesWithoutEntriesAreZero() {
        SparseMatrix empty = sparse(zeros(3, 2));
        assertThat(empty.nnz()).isZero();
        assertSame(empty.t().matmul(empty).add(sparseEye(2)), eye(2));
        assertClose(empty.matmul(ones(2, 4)), zeros(3, 4), 0);
        assertClose(empty.diag(), zeros(2, 1), 0);
        assertSame(sparseEye(3).slice("0:0, :"), zeros(0, 3));
        assertClose(solve(sparseEye(0), zeros(0, 1)), zeros(0, 1), 0);
    }

    @Test
    void laterWritesDoNotChangeTheMatrix() {
        Matrix values = column(1, 2).eval();
        SparseMatrix diagonal = sparseDiags(values);
        values.set(0, 9.0);
        diagonal.values().set(1, 9.0);
        assertSame(diagonal, matrix("1 0; 0 2"));
    }

    @Test
    void matricesAndFactorsReturnedFromScopeStayValid() {
        SparseMatrix outer = sparseDiags(4, new long[] {0, 1}, 2, 1);
        SparseMatrix inner = scope(() -> outer.t().add(sparseEye(4)));
        SparseLu factors = scope(() -> lu(outer.mul(2)));
        scope(() -> {
            outer.t().matmul(ones(4, 1)).eval();
        });
        assertClose(inner.matmul(ones(4, 1)), column(3, 4, 4, 4), 0);
        assertClose(outer.t().matmul(ones(4, 1)), column(2, 3, 3, 3), 0);
        assertClose(factors.solve(column(6, 6, 6, 4)), ones(4, 1), 1e-15);
    }

    @Test
    void formulasUseSparseMatrices() {
        assertClose(calc("""
                s = sparseDiags(3, [0, 1], [2, 1])
                x = ones(s.shape[0], 1)
                (2 * s - s.T)[1:, :] @ x + s[0, 1]
                """), column(4, 2), 0);
        assertClose(calc("s = sparseEye(2) * 4; ones(1, 2) @ s + solve(s, ones(2, 1)).T"), row(4.25, 4.25), 0);
    }

    @Test
    void invalidArgumentsNameTheCause() {
        assertFails(
                ErrorCode.BAD_INDEX,
                () -> sparse(row(0, 2), row(0, 0), row(1, 1), 2, 2),
                "element 1 of rowIndices is 2",
                "from 0 to 1");
        assertFails(ErrorCode.BAD_INDEX, () -> sparse(row(0), row(0.5), row(1), 2, 2), "columnIndices is 0.5");
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> sparse(row(0, 1), row(0), row(1), 2, 2), "one length");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> sparseEye(1L << 40), "rows is 1099511627776");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> kron(sparseEye(100_000), sparseEye(100_000)), "rows is 10000000000");
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> sparseEye(2).add(sparseEye(3)), "2 x 2 and 3 x 3");
        assertFails(ErrorCode.INNER_SIZE_MISMATCH, () -> sparseEye(2).matmul(ones(1, 2)), "2 x 2 by 1 x 2");
    }
}

package dev.quadrille.sparse;

import static dev.quadrille.Workbench.column;
import static dev.quadrille.Workbench.grad;
import static dev.quadrille.Workbench.hstack;
import static dev.quadrille.Workbench.matmul;
import static dev.quadrille.Workbench.ones;
import static dev.quadrille.Workbench.row;
import static dev.quadrille.Workbench.session;
import static dev.quadrille.Workbench.sparse;
import static dev.quadrille.Workbench.sparseDiags;
import static dev.quadrille.Workbench.zeros;
import static dev.quadrille.sparse.SparseFixtures.assertClose;
import static dev.quadrille.sparse.SparseFixtures.createDense;
import static dev.quadrille.sparse.SparseFixtures.createIrregular;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Operation;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import dev.quadrille.testing.Devices;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SparseMatmulTest {
    @ParameterizedTest
    @ValueSource(strings = {"cpu", "opencl", "cuda"})
    void productsMatchDense(String device) {
        Devices.runOn(device, () -> {
            for (int[] shape : new int[][] {{1, 1, 1}, {700, 1500, 1}, {3000, 40, 1}, {50, 1500, 3}, {300, 40, 37}}) {
                SparseFixtures.Sample sample = createIrregular(1, shape[0], shape[1]);
                Matrix dense = createDense(2, shape[1], shape[2]);
                Matrix expected = sample.dense().on("cpu").matmul(dense);
                assertClose(sample.sparse().matmul(dense), expected, 0);
                assertClose(sample.sparse().to(DType.F32).matmul(dense.to(DType.F32)), expected, 0);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "opencl", "cuda"})
    void veryLongRowIsSummedInSegments(String device) {
        Devices.runOn(device, () -> {
            int count = 300_000;
            long[] rows = LongStream.range(0, count)
                    .map(index -> index < count - 2 ? 1 : 3)
                    .toArray();
            SparseMatrix matrix = sparse(rows, LongStream.range(0, count).toArray(), new double[] {2}, 5, count);
            assertClose(matrix.matmul(ones(count, 1)), column(0, 2.0 * count - 4, 0, 4, 0), 0);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"cpu", "opencl", "cuda"})
    void elementwiseEpilogueAddsNoLaunch(String device) {
        Devices.runOn(device, () -> {
            SparseMatrix matrix = sparseDiags(40_000, new long[] {-1, 0, 200}, 1, 2, 3);
            Matrix x = createDense(3, 40_000, 1).eval();
            Matrix product = matrix.matmul(x).eval();
            long before = session().stats().launches();
            Matrix fused = matrix.matmul(x).mul(0.85).add(x).eval();
            assertThat(session().stats().launches() - before).isEqualTo(1);
            assertClose(fused, product.mul(0.85).add(x), 0);
        });
    }

    @Test
    void repeatedProductsOfScatteredMatrixKeepTheirBitsAndGradients() {
        Devices.runOn("cpu", () -> {
            SparseMatrix a = sparseDiags(270_000, new long[] {-180_000, -90_000, 100_000, 150_001}, 0.1, 0.3, 0.7, 1.1)
                    .eval();
            Matrix values = a.values();
            Matrix x = createDense(2, 270_000, 1).eval();
            List<Matrix> products = Stream.generate(() -> a.matmul(x)).limit(12).toList();
            assertThat(((Operation.SparseMatmul)
                                    MatrixInternals.peekNode(products.getLast()).operation())
                            .layout()
                            .tileRows())
                    .isPositive();
            Matrix firstLoss = products.getFirst().square().sum();
            Matrix lastLoss = products.getLast().square().sum();
            assertClose(grad(lastLoss, values), grad(firstLoss, values), 0);
            assertClose(grad(lastLoss, x), grad(firstLoss, x), 0);
            assertClose(products.getLast(), products.getFirst(), 0);
        });
    }

    @Test
    void missingEntriesIgnoreNonFiniteElements() {
        SparseMatrix matrix = sparse(hstack(zeros(2, 1), ones(2, 9)));
        Matrix x = ones(10, 1).set(0, Double.NaN);
        assertClose(matrix.matmul(x), column(9, 9), 0);
        assertClose(matmul(x.t(), matrix.t()), row(9, 9), 0);
    }

    @Test
    void gradientsMatchDense() {
        SparseFixtures.Sample sample = createIrregular(4, 12, 9);
        for (int cols : new int[] {1, 3}) {
            Matrix x = createDense(5, 9, cols);
            Matrix values = sample.sparse().values().eval();
            Matrix loss = sample.sparse().withValues(values).matmul(x).square().sum();
            Matrix denseLoss = sample.dense().matmul(x).square().sum();
            assertClose(grad(loss, x), grad(denseLoss, x), 0);
            assertClose(
                    grad(loss, values),
                    sample.sparse()
                            .withValues(ones(values.rows(), 1))
                            .mul(grad(denseLoss, sample.dense()))
                            .values(),
                    0);
        }
    }

    @Test
    void gradientThroughSparseProductIsAnError() {
        Matrix values = column(1, 2);
        SparseMatrix diagonal = sparseDiags(values);
        assertFails(ErrorCode.UNSUPPORTED, () -> grad(diagonal.matmul(diagonal).sum(), values), "two sparse matrices");
    }
}

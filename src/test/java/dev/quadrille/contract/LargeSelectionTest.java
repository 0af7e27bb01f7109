package dev.quadrille.contract;

import static dev.quadrille.Workbench.arange;
import static dev.quadrille.Workbench.grad;
import static dev.quadrille.Workbench.rand;
import static dev.quadrille.Workbench.randint;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.OnEveryDevice;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Selection operations at the sizes where they switch algorithm. */
class LargeSelectionTest {
    @OnEveryDevice
    void argmaxAndArgminFindFirstExtremumAcrossChunks() {
        for (long[] shape : new long[][] {{300, 301}, {30_000, 3}, {1, 65_537}}) {
            Matrix elements =
                    rand(shape[0], shape[1]).flatten().set(40_001, 0, 2).set(50_000, 0, 2);
            Matrix shaped = elements.reshape(shape[0], shape[1]);
            assertThat(shaped.argmax().item()).isEqualTo(40_001);
            assertThat(shaped.neg().argmin().item()).isEqualTo(40_001);
            elements.set(60_001, 0, Double.NaN).set(60_000, 0, Double.NaN).set(65_536, 0, Double.NaN);
            assertThat(elements.reshape(shape[0], shape[1]).argmax().item()).isEqualTo(60_000);
        }
    }

    @OnEveryDevice
    void quantilesOfLongRowsMatchSortAndNaNAffectsOnlyItsRow() {
        Matrix elements = rand(2, 140_001).sub(0.5).eval();
        Matrix sorted = elements.sort(1).eval();
        assertThat(elements.median(1).toVector()).isEqualTo(sorted.col(70_000).toVector());
        assertThat(elements.t().quantile(1, 0).toVector())
                .isEqualTo(sorted.col(-1).toVector());
        Matrix all = elements.flatten().sort(0).eval();
        assertThat(elements.median().item()).isEqualTo(all.get(140_000) / 2 + all.get(140_001) / 2);
        assertThat(elements.set(1, 77, Double.NaN).median(1).toVector())
                .containsExactly(sorted.get(0, 70_000), Double.NaN);
    }

    @OnEveryDevice
    void medianIsIndependentOfElementType() {
        Matrix values = randint(0, 100, 3, 6000).eval();
        for (int axis = 0; axis < 2; axis++) {
            Matrix sorted = values.sort(axis).to(DType.F64);
            Matrix expected = axis == 0
                    ? sorted.row(1)
                    : sorted.col(2999).add(sorted.col(3000)).div(2);
            for (DType type : List.of(DType.U8, DType.U64, DType.F16, DType.F32)) {
                assertThat(values.to(type).median(axis).toVector()).isEqualTo(expected.toVector());
            }
        }
    }

    @OnEveryDevice
    void medianGradientSelectsMiddleElementOrNaN() {
        for (int cols : new int[] {5, 20_001}) {
            Matrix elements = arange(2 * cols).to(DType.F64).reshape(2, cols).set(1, 1, Double.NaN);
            Matrix gradient = grad(elements.median(1).sum(), elements);
            assertThat(gradient.ne(0).find().toArray()).isEqualTo(new double[][] {{0, cols / 2}, {1, 1}});
            assertThat(gradient.sum().item()).isEqualTo(2);
        }
    }

    @OnEveryDevice
    void rowGatherFusesWithArithmeticAndReductions() {
        for (int cols : new int[] {9, 100, 20_481}) {
            Matrix table = randint(0, 100, 11, cols).eval();
            Matrix from = randint(0, 11, 7, 1).eval();
            Matrix to = from.takeRows(randint(0, 7, 7, 1));
            Matrix edges = table.takeRows(to).sub(table.takeRows(from));
            double[][] elements = table.toArray();
            double[] sums = edges.sum(1).toVector();
            double[][] actual = edges.toArray();
            for (int row = 0; row < actual.length; row++) {
                double[] head = elements[(int) to.get(row)];
                double[] tail = elements[(int) from.get(row)];
                double[] expected = IntStream.range(0, cols)
                        .mapToDouble(col -> head[col] - tail[col])
                        .toArray();
                assertThat(actual[row]).isEqualTo(expected);
                assertThat(sums[row]).isEqualTo(Arrays.stream(expected).sum());
            }
        }
    }
}

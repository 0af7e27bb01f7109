package dev.quadrille.contract;

import static dev.quadrille.Workbench.explain;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.rand;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.OnEveryDevice;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IndexReductionTest {
    private static final double[] SPECIAL_VALUES = {Double.NaN, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, -0.0
    };

    @ParameterizedTest
    @CsvSource({"1, 1", "3, 5", "700, 3", "3, 40001", "300, 37", "260, 301", "20001, 1"})
    void argminAndArgmaxFindTheFirstExtremeOrNaN(int rowCount, int columnCount) {
        SplittableRandom random = new SplittableRandom(rowCount);
        for (DType type : List.of(DType.F64, DType.F32, DType.I16)) {
            double[][] values = new double[rowCount][columnCount];
            int specialValueInterval = 2 * Math.max(rowCount, columnCount);
            for (double[] row : values) {
                Arrays.setAll(
                        row,
                        _ -> random.nextInt(specialValueInterval) == 0
                                ? SPECIAL_VALUES[random.nextInt(4)]
                                : random.nextInt(-90, 90));
            }
            Matrix matrix = matrix(values).on("cpu").to(type).eval();
            double[][] rows = matrix.toArray();
            double[][] columns = matrix.t().toArray();
            double[][] all = matrix.reshape(1, -1).toArray();

            assertThat(matrix.argmax(1).toVector()).isEqualTo(findExtremumIndices(rows, 1));
            assertThat(matrix.argmin(0).toVector()).isEqualTo(findExtremumIndices(columns, -1));
            assertThat(matrix.t().argmax(1).toVector()).isEqualTo(findExtremumIndices(columns, 1));
            assertThat(matrix.argmin().toVector()).isEqualTo(findExtremumIndices(all, -1));
        }
    }

    @OnEveryDevice
    void equalInfinitiesReturnFirstIndex() {
        Matrix lowest = rand(3, 70).mul(0).add(Double.NEGATIVE_INFINITY);

        assertThat(lowest.argmax(1).toVector()).containsOnly(0);
        assertThat(lowest.neg().argmin(0).toVector()).containsOnly(0);
    }

    @Test
    void argmaxIsOnePassOnTheCpuAndIsExplainedAsTwoReductionsForAGpu() {
        Matrix indices = rand(50, 50).on("cpu").eval().argmax(0).add(1);

        assertThat(explain(indices).toString()).containsOnlyOnce("of each column");
        assertThat(explain(indices, "cuda").toString()).contains("max of each column", "min of each column");
    }

    private static double[] findExtremumIndices(double[][] groups, int sign) {
        return Arrays.stream(groups)
                .mapToDouble(group -> {
                    int best = 0;
                    for (int index = 1; index < group.length && !Double.isNaN(group[best]); index++) {
                        best = Double.isNaN(group[index]) || sign * group[index] > sign * group[best] ? index : best;
                    }
                    return best;
                })
                .toArray();
    }
}

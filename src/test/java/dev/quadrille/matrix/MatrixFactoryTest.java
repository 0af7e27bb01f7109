package dev.quadrille.matrix;

import static dev.quadrille.Workbench.arange;
import static dev.quadrille.Workbench.linspace;
import static dev.quadrille.functions.MatrixFunctions.arange;
import static dev.quadrille.functions.MatrixFunctions.eye;
import static dev.quadrille.functions.MatrixFunctions.full;
import static dev.quadrille.functions.MatrixFunctions.hstack;
import static dev.quadrille.functions.MatrixFunctions.iterate;
import static dev.quadrille.functions.MatrixFunctions.linspace;
import static dev.quadrille.functions.MatrixFunctions.matrix;
import static dev.quadrille.functions.MatrixFunctions.permutation;
import static dev.quadrille.functions.MatrixFunctions.rand;
import static dev.quadrille.functions.MatrixFunctions.randint;
import static dev.quadrille.functions.MatrixFunctions.randn;
import static dev.quadrille.functions.MatrixFunctions.range;
import static dev.quadrille.functions.MatrixFunctions.row;
import static dev.quadrille.functions.MatrixFunctions.scalar;
import static dev.quadrille.functions.MatrixFunctions.seed;
import static dev.quadrille.functions.MatrixFunctions.where;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.graph.DType;
import dev.quadrille.session.Session;
import dev.quadrille.testing.OnEveryDevice;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class MatrixFactoryTest {
    @Test
    void arraysKeepTheirTypes() {
        List<Matrix> created = List.of(
                matrix(new double[][] {{1, 0}}),
                matrix(new float[][] {{1, 0}}),
                matrix(new int[][] {{1, 0}}),
                matrix(new long[][] {{1, 0}}),
                matrix(new boolean[][] {{true, false}}));
        created.forEach(each -> assertThat(each.toVector()).containsExactly(1, 0));
        assertThat(created)
                .extracting(Matrix::dtype)
                .containsExactly(DType.F64, DType.F32, DType.I32, DType.I64, DType.BOOL);
    }

    @Test
    void literalParserAcceptsMatlabAndPythonSyntax() {
        for (String text : List.of("1 -2.5; 3e2 .5", "[1, -2.5\n 300, 0.5;]", "[[1, -2.5], [300, 0.5]]")) {
            assertThat(matrix(text).toArray()).isDeepEqualTo(new double[][] {{1, -2.5}, {300, 0.5}});
        }
        assertThat(matrix("").size()).isZero();
    }

    @Test
    void progressionsAreColumns() {
        assertElements(arange(3), "0; 1; 2");
        assertElements(arange(1, -1, -0.75), "1; 0.25; -0.5");
        assertThat(arange(3, 1).rows()).isZero();
        assertElements(linspace(0, 1, 5), "0; 0.25; 0.5; 0.75; 1");
        assertThat(linspace(0.1, 0.9, 48).get(-1)).isEqualTo(0.9);
        assertElements(linspace(2, 9, 1), "2");
        assertElements(eye(2, 3), "1 0 0; 0 1 0");
    }

    @OnEveryDevice
    void uniformSamplesMatchSplitMix64OfSessionKey() {
        seed(42);
        long key = Session.current().random().nextKey();
        seed(42);
        double[] samples = rand(7, 11).toVector();
        // SplittableRandom increments its state before mixing.
        SplittableRandom reference = new SplittableRandom(key - 0x9e3779b97f4a7c15L);
        assertThat(samples).containsExactly(reference.doubles(77).toArray());
        assertThat(rand(7, 11).toVector()).isNotEqualTo(samples);
    }

    @OnEveryDevice
    void randomSamplesMatchExpectedDistributions() {
        seed(1);
        Matrix normal = randn(400, 500).eval();
        assertThat(normal.mean().item()).isCloseTo(0, within(0.01));
        assertThat(normal.std().item()).isCloseTo(1, within(0.01));
        assertThat(normal.abs().gt(1.959964).mean().item()).isCloseTo(0.05, within(0.002));
        assertThat(randint(-2, 3, 50_000, 1).add(2).bincount().allClose(full(5, 1, 10_000), 0.04, 0))
                .isTrue();
        assertThat(randint(Long.MIN_VALUE, 1L << 62, 50_000, 1).lt(0).mean().item())
                .isCloseTo(2.0 / 3, within(0.01));
        assertThat(rand(50_000, 1, DType.F16).max().item()).isEqualTo(1 - 0x1p-11);
        double[] shuffled = permutation(1000).toVector();
        assertThat(shuffled)
                .containsExactlyInAnyOrder(arange(1000).toVector())
                .isNotEqualTo(arange(1000).toVector());
    }

    @Test
    void wherePromotesScalarsLikeArithmetic() {
        Matrix mask = row(1, 0);
        Matrix small = row(7, 8).to(DType.U8);
        List<Matrix> selected =
                List.of(where(mask, 7, 2), where(mask, 7.0, 2), where(mask, small, 2), where(mask, small, 2.0));
        selected.forEach(each -> assertThat(each.toVector()).containsExactly(7, 2));
        assertThat(selected).extracting(Matrix::dtype).containsExactly(DType.I64, DType.F64, DType.U8, DType.F64);
    }

    @Test
    void iterateCallsTheStepOnceForEachIndexInOrder() {
        List<Long> visitedIndices = new ArrayList<>();
        List<Matrix> pair = iterate(range(10, 0, -1), List.of(scalar(0), scalar(1)), (i, state) -> {
            visitedIndices.add(i);
            return List.of(state.get(1), state.get(0).add(state.get(1)));
        });
        assertThat(visitedIndices).containsExactlyElementsOf(range(1, 11).reversed());
        assertElements(hstack(pair), "55 89");
        assertElements(iterate(range(10_001), scalar(0), (i, sum) -> sum.add(i)), "50005000");
    }

    @Test
    void arangeExcludesStopDespiteRounding() {
        for (int start = -30; start < 30; start++) {
            for (int step : new int[] {1, 3, 7, -1, -7}) {
                for (int count = 0; count < 30; count++) {
                    assertThat(arange(start / 10.0, (start + count * step) / 10.0, step / 10.0)
                                    .rows())
                            .isEqualTo(count);
                }
            }
        }
        assertThat(arange(1, 1.3000001, 0.1).rows()).isEqualTo(4);
        assertThat(arange(1.7e15, 1.7e15 + 101, 100).rows()).isEqualTo(2);
    }

    @Test
    void progressionsSpanWholeRange() {
        assertThat(linspace(-1.5e308, 1.5e308, 2).toVector()).containsExactly(-1.5e308, 1.5e308);
        assertThat(linspace(-0x1p1023, 0x1p1023, 5).toVector())
                .containsExactly(-0x1p1023, -0x1p1022, 0, 0x1p1022, 0x1p1023);
        assertThat(arange(-0x1p1023, 0x1.8p1023, 0x1p1023).toVector()).containsExactly(-0x1p1023, 0, 0x1p1023);
    }
}

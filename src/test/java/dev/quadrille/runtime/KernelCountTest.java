package dev.quadrille.runtime;

import static dev.quadrille.Workbench.eval;
import static dev.quadrille.Workbench.full;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.rand;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.Workbench;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Session;
import dev.quadrille.testing.OnEveryDevice;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;

class KernelCountTest {
    @OnEveryDevice
    void elementwiseChainWithTransposeIsOneLaunch() {
        Matrix a = matrix("1 2; 3 4").tile(150, 150).eval();
        Matrix chain = a.mul(2).add(a.t()).sub(1).abs().sqrt();

        assertThat(countLaunches(chain::eval)).isEqualTo(1);
        assertThat(chain.get(298, 1)).isEqualTo(Math.sqrt(2 * 2 + 3 - 1));
    }

    @OnEveryDevice
    void resultsEvaluatedTogetherShareOneLaunch() {
        Matrix a = full(300, 300, 3.0).eval();
        Matrix doubled = a.add(a);
        Matrix squared = doubled.square();

        assertThat(countLaunches(() -> eval(doubled, squared))).isEqualTo(1);
        assertThat(squared.get(299, 299)).isEqualTo(36);
    }

    @Test
    void medianComputesEachRankOnce() {
        Matrix small = rand(2, 5).eval();
        assertThat(Workbench.explain(small.median(1)).toString())
                .contains("sort each row")
                .doesNotContain("max of each row");

        Matrix large = rand(2, 20_001).eval();
        Matrix gradient = Workbench.grad(large.median(1).sum(), large);
        assertThat(Workbench.explain(gradient).toString().lines())
                .filteredOn(line -> line.contains("sort each row"))
                .hasSize(2);
    }

    @Test
    void elementOfMaterializedViewIsReadWithoutLaunch() {
        Matrix source = Workbench.matrix(new double[][] {{1, 2, 3}, {4, 5, 6}})
                .on("cpu")
                .eval();
        assertThat(countLaunches(() -> {
                    assertThat(source.t().get(2, 1)).isEqualTo(6);
                    assertThat(source.flip(1).t().row(0).get(1)).isEqualTo(6);
                    assertThat(source.roll(1, 1).get(0, 0)).isEqualTo(6);
                }))
                .isZero();
    }

    @OnEveryDevice
    void materializedResultIsNotRecomputed() {
        Matrix result = rand(30, 30).exp().eval();

        assertThat(countLaunches(() -> result.eval().toArray())).isZero();
    }

    @OnEveryDevice
    void expensiveValueIsMaterializedOnSecondUse() {
        Matrix expensive = rand(200, 200).eval().exp().sin();

        expensive.sum().eval();
        assertThat(peekNode(expensive).isUnevaluated()).isTrue();
        expensive.max().eval();
        assertThat(peekNode(expensive).isUnevaluated()).isFalse();
    }

    @Test
    void smallExpensiveResultIsComputedOnce() {
        Matrix vector = full(600, 1, 2.0).on("cpu").eval();
        Matrix product = full(600, 600, 0.5).on("cpu").eval().matmul(vector);

        assertThat(product.dot(vector).item()).isEqualTo(720_000);
        assertThat(countLaunches(() -> assertThat(product.get(5)).isEqualTo(600)))
                .isZero();
    }

    @OnEveryDevice
    void newScalarsCompileNothing() {
        Matrix x = full(20, 20, 0.5).eval();
        IntConsumer iteration = k -> assertThat(x.add(k).get(7, 7)).isEqualTo(k + 0.5);

        countCompiles(0, 2, iteration);
        assertThat(countCompiles(2, 1000, iteration)).isZero();
    }

    @OnEveryDevice
    void loopOverShapesAndScalarsStopsCompiling() {
        IntConsumer iteration = k -> {
            Matrix x = full(k + 2, 203 - k, 1.5).eval();
            assertThat(x.mul(k).add(x.row(1)).mean().item()).isEqualTo(1.5 * (k + 1));
        };

        assertThat(countCompiles(0, 100, iteration)).isLessThan(16);
        assertThat(countCompiles(100, 200, iteration)).isLessThan(5);
    }

    @OnEveryDevice
    void growingUnevaluatedGraphStopsCompiling() {
        Matrix a = full(16, 16, 1.0).eval();
        Matrix[] b = {full(16, 16, 0.0).eval()};
        IntConsumer iteration = k -> {
            b[0] = b[0].add(0.02);
            assertThat(b[0].add(a).get(3, 3)).isCloseTo(1 + 0.02 * (k + 1), within(1e-9));
        };

        assertThat(countCompiles(0, 150, iteration)).isLessThan(30);
        assertThat(countCompiles(150, 500, iteration)).isZero();
    }

    private static long countLaunches(Runnable action) {
        long before = Session.current().stats().launches();
        action.run();
        return Session.current().stats().launches() - before;
    }

    private static long countCompiles(int firstIteration, int endIteration, IntConsumer iteration) {
        long before = Session.current().stats().compiles();
        for (int k = firstIteration; k < endIteration; k++) {
            iteration.accept(k);
        }
        return Session.current().stats().compiles() - before;
    }
}

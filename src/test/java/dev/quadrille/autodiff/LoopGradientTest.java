package dev.quadrille.autodiff;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static dev.quadrille.testing.MemoryBudgets.withSpareBudget;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.offset;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.LoopStep;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.Devices;
import dev.quadrille.testing.OnEveryDevice;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Compares the gradients of compiled loops with those of the same loops in Java. */
class LoopGradientTest {
    @Test
    void recurrentNetworkHasGradientsForStatesWeightsAndInputs() {
        seed(1);
        Matrix weights = randn(3, 3).mul(0.5).eval();
        Matrix inputs = randn(9, 3).eval();
        Matrix gain = scalar(0.7);
        Matrix initial = randn(1, 3).eval();
        LoopStep<List<Matrix>> step = (i, s) -> {
            Matrix hidden =
                    s.get(0).matmul(weights).add(inputs.row(i.mod(4)).mul(gain)).tanh();
            return List.of(
                    hidden,
                    s.get(1).add(hidden.square().sum().mul(s.get(2))),
                    s.get(2).add(1));
        };
        List<Matrix> state = List.of(initial, scalar(0), ones(1, 1, DType.I64));
        Function<List<Matrix>, Matrix> loss = s -> s.get(0).sum().add(s.get(1));
        assertSameGradients(
                loss.apply(forLoop(6, state, step)),
                loss.apply(runInJava(6, state, step)),
                weights,
                inputs,
                gain,
                initial);
    }

    @Test
    void scanPassesGradientsFromEveryRow() {
        Matrix rate = row(0.9, 1.1);
        Matrix initial = row(1, 2);
        Matrix history = scan(5, initial, (i, s) -> s.mul(rate).sin());
        List<Matrix> rows = new ArrayList<>(List.of(initial.mul(rate).sin()));
        while (rows.size() < 5) {
            rows.add(rows.getLast().mul(rate).sin());
        }
        assertSameGradients(
                history.cumsum(0).square().sum(),
                vstack(rows.toArray(Matrix[]::new)).cumsum(0).square().sum(),
                rate,
                initial);
    }

    @OnEveryDevice
    void secondDerivativePassesThroughLoop() {
        Matrix x = scalar(2);
        Matrix first = grad(forLoop(5, scalar(1), (i, s) -> s.mul(x)), x);
        assertElements(first, "80");
        assertElements(grad(first, x), "160");
    }

    @Test
    void backwardPassSeesSameRandomNumbers() {
        Matrix scale = scalar(3);
        Matrix total = forLoop(50, scalar(0), (i, s) -> s.add(rand(1, 1).mul(scale)));
        assertThat(grad(total, scale).item()).isCloseTo(total.item() / 3, offset(1e-12));
    }

    @Test
    void gradientsAndLoopsNest() {
        for (long innerCount : new long[] {3, 600}) {
            Matrix x = scalar(1.001);
            Matrix power = forLoop(2, scalar(1), (i, outer) -> forLoop(innerCount, outer, (j, inner) -> inner.mul(x)));
            assertThat(grad(power, x).item())
                    .isCloseTo(2 * innerCount * Math.pow(1.001, 2.0 * innerCount - 1), offset(1e-8));
            Matrix descended = forLoop(
                    2,
                    scalar(1),
                    (i, w) -> w.sub(grad(forLoop(innerCount, scalar(0), (j, s) -> s.add(w.square())), w)));
            assertThat(descended.item()).isEqualTo(Math.pow(1 - 2.0 * innerCount, 2));
        }
    }

    @Test
    void gradientOfLongInputIsLinearInItsLength() {
        Matrix inputs = ones(200_000, 2).eval();
        Matrix total = forLoop(
                        inputs.rows(),
                        zeros(1, 2),
                        (i, s) -> s.add(inputs.row(i).mul(i)))
                .sum();
        long launchCount = session().stats().launches();
        assertThat(grad(total, inputs).col(1).toVector())
                .isEqualTo(arange(200_000).toVector());
        assertThat(session().stats().launches() - launchCount).isLessThan(1000);
    }

    @Test
    void longHistoryIsRecomputedWithinMemoryBudget() {
        Devices.runOn(
                "cpu",
                () -> withSpareBudget(400L << 20, () -> {
                    Matrix gradient = valueAndGrad(
                                    x -> forLoop(80, ones(1024, 1024), (i, s) -> s.add(x.mul(i)))
                                            .mean(),
                                    scalar(1))
                            .grad();
                    assertElements(gradient, "3160");
                }));
    }

    @Test
    void minimizeAndJacobianAcceptFunctionWithLoop() {
        UnaryOperator<Matrix> grow = rate -> scan(3, scalar(1), (i, s) -> s.mul(rate));
        assertElements(jacobian(grow, scalar(2)), "1; 4; 12");
        Matrix best = minimize(
                        rate -> grow.apply(rate).sub(column(2, 4, 8)).square().sum(), scalar(1))
                .x();
        assertThat(best.item()).isCloseTo(2, offset(1e-6));
    }

    @Test
    void maskedNanDoesNotReachGradient() {
        Matrix x = row(4, -1);
        assertElements(grad(forLoop(2, x, (i, s) -> s.sqrt()).col(0).pow(4), x).round(), "1 0");
    }

    @Test
    void whileLoopHasNoGradient() {
        Matrix x = scalar(2);
        assertFails(ErrorCode.UNSUPPORTED, () -> grad(whileLoop(x, s -> s.lt(9), s -> s.mul(x)), x), "whileLoop");
    }

    private static List<Matrix> runInJava(long count, List<Matrix> state, LoopStep<List<Matrix>> step) {
        return iterate(
                range(0, count), state, (i, s) -> step.computeNext(scalar(i).to(DType.I64), s));
    }

    private static void assertSameGradients(Matrix loss, Matrix expectedLoss, Matrix... variables) {
        List<Matrix> actual = grads(loss, List.of(variables));
        List<Matrix> expected = grads(expectedLoss, List.of(variables));
        for (int index = 0; index < variables.length; index++) {
            assertThat(actual.get(index).toVector())
                    .containsExactly(expected.get(index).toVector(), offset(1e-11));
        }
    }
}

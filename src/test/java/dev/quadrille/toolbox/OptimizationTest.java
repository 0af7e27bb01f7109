package dev.quadrille.toolbox;

import static dev.quadrille.Workbench.arange;
import static dev.quadrille.Workbench.column;
import static dev.quadrille.Workbench.curveFit;
import static dev.quadrille.Workbench.det;
import static dev.quadrille.Workbench.eye;
import static dev.quadrille.Workbench.findRoot;
import static dev.quadrille.Workbench.grad;
import static dev.quadrille.Workbench.hessian;
import static dev.quadrille.Workbench.jacobian;
import static dev.quadrille.Workbench.minimize;
import static dev.quadrille.Workbench.minimizeOptions;
import static dev.quadrille.Workbench.ols;
import static dev.quadrille.Workbench.ones;
import static dev.quadrille.Workbench.pca;
import static dev.quadrille.Workbench.row;
import static dev.quadrille.Workbench.solve;
import static dev.quadrille.Workbench.solveOde;
import static dev.quadrille.Workbench.vstack;
import static dev.quadrille.Workbench.zeros;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static dev.quadrille.testing.MatrixAssertions.assertRelativelyClose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.toolbox.optimize.MinimizeOptions;
import dev.quadrille.toolbox.optimize.Minimum;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class OptimizationTest {
    private static Matrix computeRosenbrock(Matrix x) {
        Matrix head = x.slice(":-1");
        return x.slice("1:")
                .sub(head.square())
                .square()
                .mul(100)
                .add(head.rsub(1).square())
                .sum();
    }

    @Test
    void minimizeFindsRosenbrockMinimum() {
        Minimum minimum = minimize(OptimizationTest::computeRosenbrock, column(-1.2, 1));

        assertRelativelyClose(minimum.x(), 1e-8, 1, 1);
        assertThat(minimum.iterations()).isLessThan(60);
        assertRelativelyClose(
                minimize(OptimizationTest::computeRosenbrock, zeros(30, 1)).x(),
                1e-8,
                ones(30, 1).toVector());
    }

    @Test
    void minimizeIsIndependentOfScaleAndOffset() {
        for (double scale : new double[] {1e-20, 1e20}) {
            assertRelativelyClose(
                    minimize(x -> computeRosenbrock(x).mul(scale), zeros(2, 1)).x(), 1e-8, 1, 1);
        }
        Matrix units = column(1e6, 1e-6);
        assertRelativelyClose(
                minimize(x -> computeRosenbrock(x.div(units)), units.mul(3)).x(), 1e-7, 1e6, 1e-6);
        assertRelativelyClose(
                minimize(x -> x.sub(2).cosh().sum().add(1e9), zeros(2, 1)).x(), 1e-7, 2, 2);
    }

    @Test
    void minimizeStopsSearchingOnceStepsAreNegligible() {
        Matrix data = arange(20).sin();
        AtomicInteger callCount = new AtomicInteger();

        Minimum minimum = minimize(
                x -> {
                    callCount.incrementAndGet();
                    // An eager operation makes each evaluation a call.
                    return solve(eye(1), data.sub(x.t()).square().mul(row(1, 7)).sum());
                },
                ones(2, 1));

        assertRelativelyClose(minimum.x(), 1e-9, data.mean().item(), data.mean().item());
        assertThat(callCount.get()).isLessThan(20);
    }

    @Test
    void minimizeRespectsBoundsAndDomain() {
        MinimizeOptions box = minimizeOptions().bounds(-2, 0.5);

        assertRelativelyClose(
                minimize(OptimizationTest::computeRosenbrock, column(-1.2, 1), box)
                        .x(),
                1e-8,
                0.5,
                0.25);
        assertRelativelyClose(minimize(x -> x.mul(1000).sub(x.log()), column(5)).x(), 1e-8, 1e-3);
        assertRelativelyClose(
                minimize(x -> x.square().sub(1).square(), column(0)).x().abs(), 1e-8, 1);
    }

    @Test
    void minimizeUsesDifferencesOnlyIfValuesReadIntoJavaMatter() {
        List<Double> losses = new ArrayList<>();
        Matrix target = arange(1, 201);

        Minimum logged = minimize(
                x -> {
                    Matrix loss = x.sub(target).square().sum();
                    losses.add(loss.item());
                    return loss;
                },
                zeros(200, 1));

        assertRelativelyClose(logged.x(), 1e-9, target.toVector());
        assertThat(losses).hasSizeLessThan(200);
        assertRelativelyClose(
                minimize(x -> x.row(0).sub(3).square().add(Math.pow(x.get(1) - 2, 2)), zeros(2, 1))
                        .x(),
                1e-7,
                3,
                2);
    }

    @Test
    void minimizeReportsWhyThereIsNoMinimum() {
        assertFails(ErrorCode.NOT_CONVERGED, () -> minimize(Matrix::sum, ones(2, 1)), "no lower bound");
        assertFails(ErrorCode.NOT_CONVERGED, () -> minimize(Matrix::sqrt, column(1)), "not finite");
        assertFails(ErrorCode.NOT_CONVERGED, () -> minimize(x -> x.floor().square(), column(3.5)), "gradient is zero");
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> minimize(Matrix::square, ones(2, 1)), "1 x 1");
        Thread.currentThread().interrupt();
        assertFails(ErrorCode.INTERRUPTED, () -> minimize(Matrix::square, column(1)));
    }

    @Test
    void findRootSolvesSystemsAndIntervals() {
        UnaryOperator<Matrix> circleAndLine =
                v -> vstack(v.square().sum().sub(4), v.row(0).sub(v.row(1)));

        assertRelativelyClose(findRoot(circleAndLine, column(1, 5)), 1e-15, Math.sqrt(2), Math.sqrt(2));
        assertRelativelyClose(findRoot(x -> x.sub(1).atan(), 30), 1e-15, 1);
        assertRelativelyClose(findRoot(x -> x.square().sub(1e-20), 1), 1e-15, 1e-10);
        assertThat(findRoot(Matrix::square, 1).item()).isCloseTo(0, within(1e-20));
        assertRelativelyClose(findRoot(x -> column(Math.exp(x.item()) - 2), 0), 1e-14, Math.log(2));
        assertRelativelyClose(findRoot(Matrix::cos, 3, 0), 1e-15, Math.PI / 2);
    }

    @Test
    void findRootRejectsWhatIsNotRoot() {
        assertFails(ErrorCode.NOT_CONVERGED, () -> findRoot(x -> x.square().add(1), 2), "not a root");
        assertFails(ErrorCode.NOT_CONVERGED, () -> findRoot(Matrix::exp, 0), "did not converge");
        assertFails(ErrorCode.NOT_CONVERGED, () -> findRoot(Matrix::tan, 1, 2), "pole");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> findRoot(Matrix::exp, 1, 2), "change sign");
    }

    @Test
    void jacobianAndHessianAreExact() {
        Matrix a = arange(120).reshape(12, 10);

        assertThat(jacobian(a::matmul, ones(10, 1)).toArray()).isEqualTo(a.toArray());
        assertThat(jacobian(a.t()::matmul, ones(12, 1)).toArray()).isEqualTo(a.t().toArray());
        assertElements(jacobian(p -> column(1, 2, 3).mul(p.row(1).square()), column(7, 5)), "0 10; 0 20; 0 30");
        assertElements(jacobian(Matrix::square, column(1, 2)), "2 0; 0 4");
        assertElements(hessian(OptimizationTest::computeRosenbrock, ones(2, 1)), "802 -400; -400 200");
        assertFails(ErrorCode.UNSUPPORTED, () -> hessian(x -> x.sum().mul(x.get(0)), ones(2, 1)), "Java numbers");
        assertFails(ErrorCode.UNSUPPORTED, () -> jacobian(x -> x.mul(det(x)), eye(2)), "Java numbers");
    }

    @Test
    void gradientThroughSolverIsErrorInsteadOfZero() {
        Matrix w = column(2);
        Matrix x = column(1, 2, 4, 7);

        for (Matrix result : List.of(
                findRoot(v -> v.sub(w), 0),
                findRoot(v -> v.sub(w), 0, 5),
                minimize(v -> v.sub(w).square(), column(0)).x(),
                solveOde((_, y) -> y.mul(w), column(0, 0.1), column(1)),
                curveFit((t, p) -> t.mul(p), x, x.mul(w), column(1)).parameters(),
                ols(x, x.square().mul(w)).coefficients(),
                pca(x.mul(w)).scores())) {
            assertFails(ErrorCode.UNSUPPORTED, () -> grad(result.sum(), w), "no gradient rule");
        }
    }
}

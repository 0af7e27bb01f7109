package dev.quadrille.toolbox;

import static dev.quadrille.Workbench.column;
import static dev.quadrille.Workbench.curveFit;
import static dev.quadrille.Workbench.hstack;
import static dev.quadrille.Workbench.integrate;
import static dev.quadrille.Workbench.linspace;
import static dev.quadrille.Workbench.logspace;
import static dev.quadrille.Workbench.normal;
import static dev.quadrille.Workbench.odeOptions;
import static dev.quadrille.Workbench.ones;
import static dev.quadrille.Workbench.row;
import static dev.quadrille.Workbench.solveOde;
import static dev.quadrille.Workbench.vstack;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static dev.quadrille.testing.MatrixAssertions.assertRelativelyClose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.toolbox.integrate.OdeFunction;
import dev.quadrille.toolbox.integrate.OdeOptions;
import dev.quadrille.toolbox.optimize.CurveFit;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IntegrationTest {
    private static final double INFINITY = Double.POSITIVE_INFINITY;

    @TempDir
    Path directory;

    @Test
    void integrateMatchesClosedForms() {
        assertIntegral(Matrix::sin, Math.PI, 0, -2);
        assertIntegral(x -> x.square().neg().exp(), -INFINITY, INFINITY, Math.sqrt(Math.PI));
        assertIntegral(x -> x.pow(-1.5), 4, INFINITY, 1);
        assertIntegral(Matrix::log, 0, 1, -1);
        assertIntegral(x -> x.pow(-0.9), 0, 1, 10);
        assertIntegral(x -> x.square().rsub(1).sqrt().rdiv(1), -1, 1, Math.PI);
        assertIntegral(x -> x.gt(0.50001), 0, 1, 0.49999);
        assertIntegral(x -> x.mul(2000).cos(), 0, 10, Math.sin(20_000) / 2000);
        assertIntegral(normal(1000, 1)::pdf, -INFINITY, INFINITY, 1);
        assertIntegral(x -> x.mul(-1e12).exp(), 0, INFINITY, 1e-12);
        assertIntegral(x -> column(Math.exp(x.item())), 0, 1, Math.E - 1);
        assertIntegral(_ -> column(3), 1, 2, 3);
        assertThat(integrate(Matrix::sin, -1, 1)).isCloseTo(0, within(1e-15));
        assertThat(integrate(x -> x.mul(0), 0, 1)).isZero();
    }

    @Test
    void integrateRejectsDivergentIntegrals() {
        assertFails(ErrorCode.NOT_CONVERGED, () -> integrate(x -> x.rdiv(1), 0, 1), "diverge");
        assertFails(ErrorCode.NOT_CONVERGED, () -> integrate(x -> x.rdiv(1), 1, INFINITY), "diverge");
        assertFails(ErrorCode.NOT_CONVERGED, () -> integrate(x -> x.sub(0.3).rdiv(1), 0, 1), "diverge");
        assertFails(ErrorCode.NOT_CONVERGED, () -> integrate(Matrix::sqrt, -1, 1), "NaN at x=");
    }

    @Test
    void integrateIgnoresOverflowBeyondVanishedTail() {
        double infinity = Double.POSITIVE_INFINITY;

        assertThat(integrate(x -> x.exp().div(x.exp().add(1).square()), -infinity, infinity))
                .isCloseTo(1, within(1e-10));
        assertThat(integrate(x -> x.pow(50).mul(x.neg().exp()), 0, infinity) / 3.0414093201713378e64)
                .isCloseTo(1, within(1e-10));
        assertFails(ErrorCode.NOT_CONVERGED, () -> integrate(x -> x.rsub(9).sqrt(), 0, infinity), "NaN at x=");
    }

    @Test
    void solveOdeFindsPulseThatCoversOutputTime() {
        for (OdeOptions options : List.of(odeOptions(), odeOptions().stiff())) {
            Matrix dose =
                    solveOde((t, _) -> column(t > 50 && t < 51 ? 1 : 0), linspace(0, 100, 201), column(0), options);
            Matrix bump = solveOde(
                    (t, _) -> column(Math.exp(-Math.pow((t - 63.1) / 0.1, 2))),
                    linspace(0, 100, 201),
                    column(1),
                    options);

            assertRelativelyClose(dose.tail(1), 1e-6, 1);
            assertRelativelyClose(bump.tail(1), 1e-6, 1 + 0.1 * Math.sqrt(Math.PI));
        }
    }

    @Test
    void solveOdeInterpolatesForwardAndBackward() {
        OdeFunction oscillator = (_, y) -> vstack(y.row(1), y.row(0).neg());
        for (OdeOptions options : List.of(odeOptions(), odeOptions().stiff())) {
            for (Matrix times : List.of(linspace(0, 10, 101), linspace(0, -3, 4))) {
                Matrix expected = hstack(times.cos(), times.sin().neg());
                assertThat(solveOde(oscillator, times, column(1, 0), options).allClose(expected, 0, 1e-7))
                        .isTrue();
            }
        }
    }

    @Test
    void solveOdeIsIndependentOfUnits() {
        Matrix solution =
                solveOde((_, y) -> y.mul(-1e15), column(0, 2e-15), row(1e-20, 3).withColumnNames("a", "b"));

        assertRelativelyClose(solution.row(1), 1e-7, 1e-20 * Math.exp(-2), 3 * Math.exp(-2));
        assertThat(solution.columnNames()).containsExactly("a", "b");
        assertRelativelyClose(solveOde((t, _) -> column(t), column(1, 3), column(0)), 1e-12, 0, 4);
    }

    @Test
    void stiffSystemsMatchSciPy() throws IOException {
        PythonComparison python = new PythonComparison();
        AtomicInteger calls = new AtomicInteger();
        OdeFunction robertson = (_, y) -> {
            calls.incrementAndGet();
            Matrix slow = y.row(0).mul(0.04).sub(y.row(1).mul(y.row(2)).mul(1e4));
            Matrix fast = y.row(1).square().mul(3e7);
            return vstack(slow.neg(), slow.sub(fast), fast);
        };
        OdeFunction vanDerPol = (_, y) -> column(y.get(1), 1000 * (1 - y.get(0) * y.get(0)) * y.get(1) - y.get(0));
        Matrix times = python.define("t", vstack(column(0), logspace(-3, 8, 12)));

        for (OdeOptions options : List.of(odeOptions(), odeOptions().stiff())) {
            python.expect(
                    "integrate.odeint(lambda y, t: [1e4 * y[1] * y[2] - 0.04 * y[0], 0.04 * y[0] - 1e4 * y[1] * y[2] - 3e7 * y[1] ** 2,"
                            + " 3e7 * y[1] ** 2], [1, 0, 0], t, rtol=1e-12, atol=1e-22, mxstep=99999)",
                    solveOde(robertson, times, column(1, 0, 0), options),
                    1e-6,
                    1e-12);
        }
        python.expect(
                "integrate.odeint(lambda y, t: [y[1], 1000 * (1 - y[0] ** 2) * y[1] - y[0]], [2, 0], [0, 1000, 2000],"
                        + " rtol=1e-12, atol=1e-14, mxstep=99999)",
                solveOde(vanDerPol, column(0, 1000, 2000), column(2, 0)),
                1e-6,
                0);

        python.verify(directory);
        assertThat(calls.get()).isLessThan(20_000);
    }

    @Test
    void solveOdeReportsFailures() {
        assertFails(
                ErrorCode.NOT_CONVERGED,
                () -> solveOde(
                        (_, y) -> y.square(),
                        column(0, 2),
                        column(1),
                        odeOptions().rtol(1e-4)),
                "singular",
                "t=");
        assertFails(
                ErrorCode.NOT_CONVERGED,
                () -> solveOde(
                        (_, y) -> y, column(0, 9), column(1), odeOptions().maxSteps(3)),
                "3 steps");
        assertFails(
                ErrorCode.SHAPE_MISMATCH,
                () -> solveOde((_, y) -> y.sum(), column(0, 1), ones(2, 1)),
                "1 x 1",
                "2 x 1");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> solveOde((_, y) -> y, column(0, 2, 1), column(1)), "monotonic");
    }

    private static void assertIntegral(UnaryOperator<Matrix> function, double a, double b, double expected) {
        assertRelativelyClose(column(integrate(function, a, b)), 1e-9, expected);
    }

    @Test
    void curveFitEstimatesParametersOfOde() {
        Matrix times = linspace(0, 3, 8);
        Matrix observed = times.mul(-0.7).exp().mul(2).add(times.mul(9).sin().mul(0.01));
        CurveFit expected = curveFit((t, p) -> t.mul(p.row(1)).exp().mul(p.row(0)), times, observed, column(1, -1));

        CurveFit fit =
                curveFit((t, p) -> solveOde((_, y) -> y.mul(p.row(1)), t, p.row(0)), times, observed, column(1, -1));

        assertRelativelyClose(fit.parameters(), 1e-6, expected.parameters().toVector());
    }
}

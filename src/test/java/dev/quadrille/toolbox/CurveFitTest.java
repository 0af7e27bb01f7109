package dev.quadrille.toolbox;

import static dev.quadrille.Workbench.arange;
import static dev.quadrille.Workbench.column;
import static dev.quadrille.Workbench.curveFit;
import static dev.quadrille.Workbench.eye;
import static dev.quadrille.Workbench.fitOptions;
import static dev.quadrille.Workbench.linspace;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.ols;
import static dev.quadrille.Workbench.ones;
import static dev.quadrille.Workbench.polyval;
import static dev.quadrille.Workbench.row;
import static dev.quadrille.Workbench.solve;
import static dev.quadrille.Workbench.svd;
import static dev.quadrille.Workbench.vstack;
import static dev.quadrille.Workbench.zeros;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static dev.quadrille.testing.MatrixAssertions.assertRelativelyClose;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.OnEveryDevice;
import dev.quadrille.testing.Prerequisites;
import dev.quadrille.toolbox.optimize.CurveFit;
import dev.quadrille.toolbox.stats.OlsFit;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CurveFitTest {
    private static final Map<String, BinaryOperator<Matrix>> NIST_MODELS = Map.of(
            "Misra1a", CurveFitTest::saturate,
            "BoxBOD", CurveFitTest::saturate,
            "Bennett5", (x, p) -> x.add(p.row(1)).pow(p.row(2).rdiv(-1)).mul(p.row(0)),
            "Chwirut2",
                    (x, p) -> x.mul(p.row(0)).neg().exp().div(x.mul(p.row(2)).add(p.row(1))),
            "Gauss3", (x, p) -> decay(x, p, 0, 1).add(peak(x, p, 2)).add(peak(x, p, 5)),
            "Hahn1", CurveFitTest::divideCubics,
            "Thurber", CurveFitTest::divideCubics,
            "MGH09",
                    (x, p) -> x.mul(x.add(p.row(1)))
                            .mul(p.row(0))
                            .div(x.mul(x.add(p.row(2))).add(p.row(3))),
            "MGH17", (x, p) -> decay(x, p, 1, 3).add(decay(x, p, 2, 4)).add(p.row(0)),
            "Rat43",
                    (x, p) -> p.row(0)
                            .div(p.row(1)
                                    .sub(x.mul(p.row(2)))
                                    .exp()
                                    .add(1)
                                    .pow(p.row(3).rdiv(1))));

    private final Matrix times = linspace(0, 4, 20);
    private final Matrix observed =
            times.mul(-1.3).exp().mul(2.5).add(times.mul(37).sin().mul(0.05));

    static Stream<String> listNistSets() {
        return NIST_MODELS.keySet().stream().sorted();
    }

    @ParameterizedTest
    @MethodSource("listNistSets")
    void fitMatchesNistCertifiedValues(String name) throws IOException {
        List<String> lines = Files.readAllLines(Prerequisites.findSharedData("nist-nonlinear/" + name + ".dat"));
        Matrix table = matrix(lines.stream()
                .filter(line -> line.matches("\\s+b\\d+ =.*"))
                .map(line -> line.substring(line.indexOf('=') + 1))
                .collect(Collectors.joining(";")));
        Matrix data = matrix(String.join(";", lines.subList(60, lines.size())));
        if (name.equals("MGH09")) {
            assertFails(
                    ErrorCode.NOT_CONVERGED,
                    () -> curveFit(NIST_MODELS.get(name), data.col(1), data.col(0), table.col(0)));
        }
        for (int start = name.equals("MGH09") ? 1 : 0; start < 2; start++) {
            CurveFit fit = curveFit(NIST_MODELS.get(name), data.col(1), data.col(0), table.col(start));

            assertRelativelyClose(fit.parameters(), 1e-7, table.col(2).toVector());
            assertRelativelyClose(fit.standardErrors(), 1e-6, table.col(3).toVector());
        }
    }

    @Test
    void symmetricParametersKeepSignsOfStart() {
        Matrix x = linspace(400, 500, 35);
        BinaryOperator<Matrix> model = (t, p) -> peak(t, p, 0);
        Matrix y = model.apply(x, column(0.4, 451, 6)).add(x.sin().mul(1e-3));

        for (double width : new double[] {20, -20, 60}) {
            Matrix parameters = curveFit(model, x, y, column(0.01, 480, width)).parameters();

            assertRelativelyClose(parameters, 1e-2, 0.4, 451, Math.copySign(6, width));
        }
    }

    @Test
    void nearlyExactDataGiveTheirOwnResidualVariance() {
        Matrix noise = times.mul(37).sin();
        Matrix exact = times.mul(-1.3).exp().mul(2.5);
        BinaryOperator<Matrix> model = (x, p) -> decay(x, p, 0, 1);
        Matrix expected =
                curveFit(model, times, exact.add(noise.mul(1e-6)), ones(2, 1)).standardErrors();

        Matrix actual =
                curveFit(model, times, exact.add(noise.mul(1e-12)), ones(2, 1)).standardErrors();

        assertRelativelyClose(actual, 1e-3, expected.mul(1e-6).toVector());
    }

    @OnEveryDevice
    void linearModelMatchesOls() {
        Matrix x = column(1, 2, 3, 4, 6);
        Matrix y = column(2.1, 3.9, 6.2, 7.8, 12.5);
        OlsFit expected = ols(x, y);

        CurveFit fit = curveFit(
                (t, p) -> t.mul(p.col(1)).add(p.col(0)), x, y.t(), zeros(1, 2).withColumnNames("offset", "slope"));

        assertRelativelyClose(
                fit.confidenceIntervals(0.9),
                1e-9,
                expected.confidenceIntervals(0.9).toVector());
        assertRelativelyClose(
                fit.confidenceBand(x, 0.9),
                1e-9,
                expected.confidenceBand(x, 0.9).toVector());
        assertRelativelyClose(fit.residuals(), 1e-8, expected.residuals().toVector());
        assertThat(fit.toString()).contains("offset", "slope", "3 degrees of freedom");
    }

    @Test
    void everyWayOfWritingModelGivesSameFit() {
        AtomicInteger calls = new AtomicInteger();
        CurveFit expected =
                curveFit((x, p) -> decay(x, p, 0, 1).add(0 * calls.incrementAndGet()), times, observed, ones(2, 1));
        List<BinaryOperator<Matrix>> models = List.of(
                (x, p) -> x.mul(-p.get(1)).exp().mul(p.get(0)),
                (x, p) -> x.mul(-p.get(1)).exp().mul(p.row(0)),
                (x, p) -> decay(x, p.exp().log(), 0, 1),
                (x, p) -> decay(x, solve(eye(2), p), 0, 1),
                (x, p) -> x.mul(p.row(1).neg()).exp().mul(svd(p.row(0)).s()));

        assertThat(calls).as("one call to trace, and one for the residuals").hasValue(2);
        for (BinaryOperator<Matrix> model : models) {
            CurveFit fit = curveFit(model, times, observed, ones(2, 1));
            assertRelativelyClose(fit.parameters(), 1e-8, expected.parameters().toVector());
            assertRelativelyClose(fit.covariance(), 1e-7, expected.covariance().toVector());
        }
    }

    @Test
    void weightsAndBoundsChangeFit() {
        BinaryOperator<Matrix> model = (x, p) -> decay(x, p, 0, 1);
        Matrix basis = times.neg().exp();
        double amplitude = basis.dot(observed).div(basis.dot(basis)).item();

        CurveFit bounded =
                curveFit(model, times, observed, column(1, 0.1), fitOptions().bounds(column(0, 0), column(9, 1)));
        CurveFit masked = curveFit(
                model,
                times,
                observed,
                ones(2, 1),
                fitOptions().weights(arange(20).lt(10)));
        CurveFit mean = curveFit(
                (_, p) -> p,
                times.head(2),
                column(1, 6),
                column(0),
                fitOptions().sigma(row(1, 2)).absoluteSigma());

        assertRelativelyClose(bounded.parameters(), 1e-9, amplitude, 1);
        assertRelativelyClose(
                masked.standardErrors(),
                1e-7,
                curveFit(model, times.head(10), observed.head(10), ones(2, 1))
                        .standardErrors()
                        .toVector());
        assertRelativelyClose(vstack(mean.parameters(), mean.covariance()), 1e-12, 2, 0.8);
    }

    @Test
    void failuresReportReasonAndLastIterate() {
        BinaryOperator<Matrix> model = (x, p) -> decay(x, p, 0, 1);

        assertFails(
                ErrorCode.NOT_CONVERGED,
                () -> curveFit((x, p) -> x.mul(p.sum()), times, observed, ones(2, 1)),
                "indices [0, 1]");
        assertFails(
                ErrorCode.BAD_ARGUMENT, () -> curveFit(model, times, observed.log(), ones(2, 1)), "y has", "dropNaN");
        assertFails(
                ErrorCode.BAD_ARGUMENT, () -> curveFit(model, times.sub(1).log(), observed, ones(2, 1)), "NaN at p0");
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> curveFit(model, times.head(5), observed, ones(2, 1)), "5 x 1");
        assertThatThrownBy(() -> curveFit(
                        model, times, observed, ones(2, 1), fitOptions().maxIterations(1)))
                .hasMessageContainingAll("1 iterations", "last iterate")
                .isInstanceOfSatisfying(
                        ConvergenceException.class,
                        error -> assertThat(error.lastIterate().get(0)).isGreaterThan(1));
    }

    private static Matrix saturate(Matrix x, Matrix p) {
        return p.row(0).sub(decay(x, p, 0, 1));
    }

    private static Matrix decay(Matrix x, Matrix p, int amplitude, int rate) {
        return x.mul(p.row(rate)).neg().exp().mul(p.row(amplitude));
    }

    private static Matrix peak(Matrix x, Matrix p, int first) {
        return x.sub(p.row(first + 1))
                .div(p.row(first + 2))
                .square()
                .neg()
                .exp()
                .mul(p.row(first));
    }

    private static Matrix divideCubics(Matrix x, Matrix p) {
        return polyval(p.slice("3::-1"), x)
                .div(polyval(p.slice(":3:-1"), x).mul(x).add(1));
    }
}

package dev.quadrille.toolbox;

import static dev.quadrille.Workbench.beta;
import static dev.quadrille.Workbench.binomial;
import static dev.quadrille.Workbench.column;
import static dev.quadrille.Workbench.curveFit;
import static dev.quadrille.Workbench.fisherF;
import static dev.quadrille.Workbench.gamma;
import static dev.quadrille.Workbench.grad;
import static dev.quadrille.Workbench.hessian;
import static dev.quadrille.Workbench.linspace;
import static dev.quadrille.Workbench.poisson;
import static dev.quadrille.Workbench.studentT;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertRelativelyClose;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Session;
import dev.quadrille.testing.OnEveryDevice;
import dev.quadrille.toolbox.stats.Distribution;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class DistributionFusionTest {
    @OnEveryDevice
    void tailFusesWithSurroundingOperations() {
        Matrix x = linspace(-3, 3, 5001).eval();
        long before = Session.current().stats().launches();

        Matrix tails = studentT(1).cdf(x.mul(2)).sub(0.5).eval();

        assertThat(Session.current().stats().launches() - before).isBetween(1L, 3L);
        assertRelativelyClose(
                tails.head(2000), 1e-13, x.head(2000).mul(2).atan().div(Math.PI).toVector());
    }

    @Test
    void matricesAgreeWithNumbersForExtremeShapes() {
        double[] probabilities = {1e-200, 1e-9, 0.3, 0.5, 0.8};
        for (Distribution distribution : List.of(
                gamma(1e-3, 2), gamma(1e9, 1), beta(300, 2.5), fisherF(0.1, 1e5), studentT(0.9), poisson(700))) {
            double[] quantiles =
                    Arrays.stream(probabilities).map(distribution::isf).toArray();
            assertRelativelyClose(distribution.isf(column(probabilities).head(4)), 1e-11, Arrays.copyOf(quantiles, 4));
            assertRelativelyClose(
                    distribution.sf(column(quantiles)),
                    1e-10,
                    Arrays.stream(quantiles).map(distribution::sf).toArray());
        }
    }

    @Test
    void smallShapesKeepRelativeAccuracyOfUpperTail() {
        // To first order in the shape, these are the shape times E1(1) and times log 2.
        assertRelativelyClose(gamma(1e-14, 1).sf(column(1)), 1e-12, 0.21938393439552029e-14);
        assertRelativelyClose(beta(1e-14, 1).sf(column(0.5)), 1e-12, Math.log(2) * 1e-14);
    }

    @Test
    void derivativesOfTailAreThoseOfDensity() {
        Matrix x = column(-40, 0, 0.7, 1e4);
        Distribution distribution = studentT(5);
        Matrix gradient = grad(distribution.cdf(x).sum(), x);
        assertRelativelyClose(gradient, 1e-11, distribution.pdf(x).toVector());
        assertRelativelyClose(
                hessian(distribution::cdf, column(0.7)),
                1e-9,
                grad(distribution.pdf(x).sum(), x).get(2));
        Matrix q = column(0.5, 0.9);
        assertRelativelyClose(
                grad(distribution.quantile(q).sum(), q),
                1e-11,
                distribution.pdf(distribution.quantile(q)).rdiv(1).toVector());
    }

    @Test
    void modelWithTailIsTracedOnce() {
        Matrix times = linspace(0, 20, 30);
        AtomicInteger callCount = new AtomicInteger();

        Matrix parameters = curveFit(
                        (t, p) -> {
                            callCount.incrementAndGet();
                            return gamma(3, 1).cdf(t.div(p));
                        },
                        times,
                        gamma(3, 2.5).cdf(times),
                        column(1))
                .parameters();

        assertRelativelyClose(parameters, 1e-10, 2.5);
        assertThat(callCount).as("one trace, and one call for the residuals").hasValue(2);
    }

    @Test
    void limitsTypesAndStepsArePreserved() {
        Matrix edges = column(Double.NEGATIVE_INFINITY, -1, Double.POSITIVE_INFINITY, Double.NaN);
        for (Distribution distribution : List.of(gamma(0.01, 1), beta(2, 3), poisson(3), poisson(1e10))) {
            assertElements(distribution.cdf(edges), "0; 0; 1; nan");
            assertThat(distribution.sf(edges.to(DType.F32)).dtype()).isEqualTo(DType.F32);
        }
        Distribution counts = binomial(30, 0.4);
        assertElements(counts.quantile(counts.cdf(column(0, 7, 12, 20))), "0; 7; 12; 20");
        assertElements(counts.isf(column(counts.sf(3), counts.sf(29))), "3; 29");
    }
}

package dev.quadrille.toolbox;

import static dev.quadrille.Workbench.arange;
import static dev.quadrille.Workbench.average;
import static dev.quadrille.Workbench.blockDiag;
import static dev.quadrille.Workbench.column;
import static dev.quadrille.Workbench.countNonzero;
import static dev.quadrille.Workbench.cross;
import static dev.quadrille.Workbench.cumulativeTrapezoid;
import static dev.quadrille.Workbench.eigh;
import static dev.quadrille.Workbench.eye;
import static dev.quadrille.Workbench.geomspace;
import static dev.quadrille.Workbench.grad;
import static dev.quadrille.Workbench.gradient;
import static dev.quadrille.Workbench.histogram;
import static dev.quadrille.Workbench.interp;
import static dev.quadrille.Workbench.isIn;
import static dev.quadrille.Workbench.linspace;
import static dev.quadrille.Workbench.logm;
import static dev.quadrille.Workbench.logspace;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.matrixPower;
import static dev.quadrille.Workbench.meshgrid;
import static dev.quadrille.Workbench.nullSpace;
import static dev.quadrille.Workbench.orth;
import static dev.quadrille.Workbench.pchip;
import static dev.quadrille.Workbench.polyder;
import static dev.quadrille.Workbench.polyint;
import static dev.quadrille.Workbench.ptp;
import static dev.quadrille.Workbench.rand;
import static dev.quadrille.Workbench.randn;
import static dev.quadrille.Workbench.rot90;
import static dev.quadrille.Workbench.row;
import static dev.quadrille.Workbench.schur;
import static dev.quadrille.Workbench.searchsorted;
import static dev.quadrille.Workbench.seed;
import static dev.quadrille.Workbench.spline;
import static dev.quadrille.Workbench.sqrtm;
import static dev.quadrille.Workbench.toeplitz;
import static dev.quadrille.Workbench.trapezoid;
import static dev.quadrille.Workbench.unwrap;
import static dev.quadrille.Workbench.vander;
import static dev.quadrille.Workbench.vstack;
import static dev.quadrille.Workbench.where;
import static dev.quadrille.Workbench.zeros;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static dev.quadrille.testing.MatrixAssertions.assertRelativelyClose;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Rolling;
import dev.quadrille.testing.OnEveryDevice;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArrayFunctionsTest {
    @TempDir
    Path directory;

    private final PythonComparison python = new PythonComparison();

    @Test
    void interpolationInKnownTableFollowsWritesAndUnevenKnots() {
        Matrix knots = arange(60).mul(0.5).exp().eval();
        Matrix values = arange(60).sin().eval();
        Matrix points = linspace(-1, 31, 200).exp().eval();
        assertThat(interp(points, knots, values).toVector())
                .containsExactly(interp(points.mul(1), knots, values).toVector());

        values.set(0, 7).eval();

        assertThat(interp(1, knots, values)).isEqualTo(7);
        assertThat(interp(0, column(-1e308, 0, 1e308), column(1, 2, 3))).isEqualTo(2);
        assertElements(interp(row(0, 1, 2), column(1, 1, 1), column(4, 5, 6)), "4 6 6");
    }

    @Test
    void interpolationOfEvaluatedPointsMatchesLazyExpression() {
        Matrix knots = column(0, 1, 1, 2.5, 4, 7);
        Matrix values = column(3, -1, 0.1, Double.NaN, 2, 2.3);
        Matrix points = row(-1, 0, 0.3, 1, 2, 2.5, 4, 5.1, 7, 9, Double.NaN, Double.POSITIVE_INFINITY);
        Matrix lazyPoints = points.mul(1);

        assertThat(interp(points, knots, values).toVector())
                .containsExactly(interp(lazyPoints, knots, values).toVector());
        assertElements(grad(interp(row(0.25, 5.5), knots, values).sum(), values), "0.75; 0.25; 0; 0; 0.5; 0.5");
    }

    @Test
    void seriesFunctionsMatchPandasAndSciPy() throws IOException {
        seed(3);
        Matrix m = python.define(
                "m", where(rand(41, 2).lt(0.08), Double.NaN, randn(41, 2).mul(3).round(1)));
        Matrix t = python.define("t", rand(41, 1).add(0.1).cumsum());
        Matrix y = python.define("y", t.sin());
        Matrix x = python.define("x", vstack(linspace(-1, 30, 23), t.head(2), t.tail(1), column(Double.NaN)));
        for (int window : new int[] {1, 4, 7, 50}) {
            String reference = "pd.DataFrame(m).rolling(" + window + ")";
            Rolling rolling = m.rolling(window);
            python.expect(reference + ".sum()", rolling.sum());
            python.expect(reference + ".mean()", rolling.mean());
            python.expect(reference + ".std()", rolling.std());
            python.expect(reference + ".min()", rolling.min());
            python.expect(reference + ".median()", rolling.median());
            python.expect(reference + ".quantile(0.9)", rolling.quantile(0.9));
            python.expect(
                    "pd.Series(y).rolling(" + window + ", center=True).max()",
                    y.t().rolling(window).centered().max());
        }
        python.expect("pd.DataFrame(m).interpolate(limit_area='inside')", m.interpolateNaN());
        python.expect("pd.DataFrame(m, t).interpolate('index', limit_area='inside')", m.interpolateNaN(t));
        python.expect("[pd.DataFrame(m).ffill(), pd.DataFrame(m).bfill()]", vstack(m.fillForward(), m.fillBackward()));
        python.expect("np.maximum.accumulate(m)", m.cummax(0));
        python.expect("np.interp(x, t, y)", interp(x, t, y));
        python.expect("np.interp(t, t, m[:, 0])", interp(t, t, m).col(0));
        for (int count : new int[] {2, 3, 4, 41}) {
            String points = "(t[:" + count + "], y[:" + count + "])";
            python.expect(
                    "interpolate.CubicSpline" + points + "(x)",
                    spline(t.head(count), y.head(count)).apply(x),
                    1e-11,
                    1e-12);
            python.expect(
                    "interpolate.PchipInterpolator" + points + "(x)",
                    pchip(t.head(count), y.head(count)).apply(x),
                    1e-11,
                    1e-12);
        }
        python.expect(
                "interpolate.CubicSpline(t, y)(x, 1)", spline(t, y).derivative().apply(x));
        python.expect(
                "interpolate.CubicSpline(t, y).integrate(2, 9)",
                column(spline(t, y).integrate(2, 9)));
        python.expect("np.gradient(y, t)", gradient(y, t));
        python.expect("np.gradient(m.T, 0.5, axis=1)", gradient(m.t(), 0.5, 1));
        python.expect("np.trapezoid(y, t)", trapezoid(y.t(), t));
        python.expect("integrate.cumulative_trapezoid(y, dx=2, initial=0)", cumulativeTrapezoid(y, 2));
        python.expect("np.unwrap(9 * y)", unwrap(y.mul(9)));
        python.verify(directory);
    }

    @Test
    void arrayFunctionsMatchNumPyAndSciPy() throws IOException {
        seed(4);
        Matrix v = python.define("v", column(1, 2, 2, 2, 5, 7, Double.NaN));
        Matrix x = python.define("x", randn(50, 1).mul(4).round());
        Matrix a = python.define("a", randn(7, 7).add(eye(7).mul(4)));
        Matrix s = python.define("s", a.t().matmul(a));

        python.expect("np.searchsorted(v, np.r_[x, v])", searchsorted(v, vstack(x, v)));
        python.expect("np.searchsorted(v, np.r_[x, v], 'right')", searchsorted(v, vstack(x, v), "right"));
        python.expect("np.isin(x, v)", isIn(x, v));
        python.expect(
                "np.r_[np.histogram(x)]",
                vstack(histogram(x).counts(), histogram(x).edges()));
        python.expect(
                "np.histogram(x, [-2, 0, 5], density=True)[0]",
                histogram(x, row(-2, 0, 5)).density());
        python.expect(
                "np.meshgrid(v, x[:3])",
                vstack(meshgrid(v, x.head(3)).x(), meshgrid(v, x.head(3)).y()));
        python.expect(
                "np.r_[np.logspace(-2, 1, 7), np.geomspace(-3, -500, 4)]",
                vstack(logspace(-2, 1, 7), geomspace(-3, -500, 4)));
        python.expect("linalg.toeplitz(x[:4], v[:6])", toeplitz(x.head(4), v.head(6)));
        python.expect("np.vander(x[:5], 4)", vander(x.head(5), 4));
        python.expect("linalg.block_diag(a[:2], s[:, :3])", blockDiag(a.head(2), s.slice(":, :3")));
        python.expect("np.rot90(a[:2], -1)", rot90(a.head(2), -1));
        python.expect("np.repeat(a, 2, axis=1)", a.repeat(2, 1));
        python.expect("np.cross(a[:, :3], x[:3])", cross(a.slice(":, :3"), x.head(3)));
        python.expect("np.r_[np.polyder(x[:4]), np.polyint(x[:4])]", vstack(polyder(x.head(4)), polyint(x.head(4))));
        python.expect(
                "np.average(a, axis=1, weights=abs(a[0]))", average(a, a.row(0).abs(), 1));
        python.expect("[np.ptp(x), np.count_nonzero(x)]", vstack(ptp(x), countNonzero(x)));
        python.expect(
                "[np.linalg.matrix_power(a / 4, n) for n in (0, 5, -2)]",
                vstack(matrixPower(a.div(4), 0), matrixPower(a.div(4), 5), matrixPower(a.div(4), -2)));
        python.expect("[linalg.sqrtm(a), linalg.sqrtm(s)]", vstack(sqrtm(a), sqrtm(s)));
        python.expect("[linalg.logm(a), linalg.logm(s)]", vstack(logm(a), logm(s)));
        python.expect("a", schur(a).z().matmul(schur(a).t()).matmul(schur(a).z().t()));
        python.expect("linalg.eigh(a + a.T, s)[0]", eigh(a.add(a.t()), s).values());
        python.expect(
                "abs(linalg.eigh(a + a.T, s)[1])",
                eigh(a.add(a.t()), s).vectors().abs());
        Matrix basis = nullSpace(vstack(a.head(3), a.head(2)));
        python.expect("linalg.null_space(a[:3]) @ linalg.null_space(a[:3]).T", basis.matmul(basis.t()));
        python.expect("np.eye(2)", orth(a.head(2)).matmul(orth(a.head(2)).t()));
        python.verify(directory);
    }

    @OnEveryDevice
    void scansAndSearchesRunOnEveryDevice() {
        Matrix series = column(3, Double.NaN, 1, 7);

        assertElements(series.interpolateNaN().rolling(2).max(), "nan; 3; 2; 7");
        assertElements(interp(row(-1, 0.5, 9), column(0, 1), column(2, 4)), "2 3 4");
    }

    @Test
    void rollingStatisticsAreUnaffectedByEarlierOutlier() {
        Matrix series = column(1e300, 1e9 + 1, 1e9 + 2, 1e9 + 3, 1e9 + 4, 1e9 + 4, 1e9 + 4);

        assertRelativelyClose(series.rolling(3).std().tail(4), 1e-15, 1, 1, Math.sqrt(1.0 / 3), 0);
        assertRelativelyClose(series.rolling(3).mean().slice("3:5"), 0, 1e9 + 2, 1e9 + 3);
    }

    @Test
    void sqrtmAcceptsSemidefiniteAndRejectsDefectiveMatrices() {
        seed(5);
        Matrix factor = randn(8, 3);
        Matrix semidefinite = factor.matmul(factor.t());

        assertThat(matrixPower(sqrtm(semidefinite), 2).allClose(semidefinite, 0, 1e-12))
                .isTrue();
        assertElements(sqrtm(zeros(2, 2)), "0 0; 0 0");
        assertFails(ErrorCode.SINGULAR, () -> sqrtm(matrix("0 1; 0 0")), "no principal square root");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> sqrtm(matrix("1 2; 2 1")), "eigenvalue -");
        assertFails(ErrorCode.SINGULAR, () -> logm(semidefinite), "singular");
    }

    @Test
    void unorderedCoordinatesAreRejected() {
        Matrix unordered = column(0, 2, 1);

        assertFails(
                ErrorCode.BAD_ARGUMENT,
                () -> interp(column(1), unordered, unordered).eval(),
                "increasing");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> interp(0.5, column(1, 0), column(1, 2)), "increasing");
        assertFails(
                ErrorCode.BAD_ARGUMENT, () -> searchsorted(unordered, column(1)).eval(), "ascending");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> spline(unordered, unordered), "element 2");
        assertFails(
                ErrorCode.BAD_ARGUMENT,
                () -> histogram(unordered, column(1, 0)).counts().eval(),
                "increasing");
        assertFails(
                ErrorCode.BAD_ARGUMENT,
                () -> unordered.interpolateNaN(unordered).eval(),
                "increasing");
        assertFails(
                ErrorCode.UNSUPPORTED,
                () -> grad(spline(arange(3), unordered).apply(column(0.5)), unordered),
                "spline");
    }
}

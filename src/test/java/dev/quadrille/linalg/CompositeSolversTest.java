package dev.quadrille.linalg;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.NumPyComparison;
import dev.quadrille.testing.OnEveryDevice;
import dev.quadrille.testing.Prerequisites;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CompositeSolversTest {
    private final NumPyComparison numpy = new NumPyComparison();

    @TempDir
    private Path directory;

    @BeforeEach
    void seedRandomNumbers() {
        seed(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"C64", "C128"})
    void complexRoutinesMatchNumPy(DType type) {
        Matrix a = numpy.define(
                "a", createComplex(5, 5).add(eye(5).mul(3)).to(type).eval());
        Matrix b = numpy.define("b", createComplex(5, 3).to(type).eval());
        Matrix h = numpy.define("h", a.matmul(a.h()).eval());
        numpy.expect(solve(a, b), "np.linalg.solve(a, b)");
        numpy.expect(lu(a).solve(b), "np.linalg.solve(a, b)");
        numpy.expect(inv(a), "np.linalg.inv(a)");
        numpy.expect(lstsq(b, a), "np.linalg.lstsq(b, a)[0]");
        numpy.expect(lstsq(b.t(), a.head(3)), "np.linalg.lstsq(b.T, a[:3])[0]");
        numpy.expect(lstsq(hstack(b, b), a), "np.linalg.lstsq(np.c_[b, b], a, 1e-5)[0]");
        Matrix rowScales = column(1e-12, 1, 1e12, 1, 1).to(type.partType());
        numpy.expect(solve(a.mul(rowScales), b.mul(rowScales)), "np.linalg.solve(a, b)");
        numpy.expect(expm(a.triu().mul(3)), "scipy.linalg.expm(np.triu(a) * 3)");
        numpy.expect(qr(b).solve(a), "np.linalg.lstsq(b, a)[0]");
        numpy.expect(determinant(a), "np.linalg.det(a)");
        numpy.expect(slogdet(a).sign(), "np.linalg.slogdet(a)[0]");
        numpy.expect(cholesky(h).l(), "np.linalg.cholesky(h)");
        numpy.expect(cholesky(h).solve(b), "np.linalg.solve(h, b)");
        numpy.expect(solveTriangular(a.tril(), b), "np.linalg.solve(np.tril(a), b)");
        numpy.expect(expm(a), "scipy.linalg.expm(a)");
        numpy.expect(svdvals(b), "np.linalg.svdvals(b)");
        Svd svd = svd(b.t());
        numpy.expect(svd.u().mul(svd.s().t()).matmul(svd.vt()), "b.T");
        Eigh eigh = eigh(h);
        numpy.expect(eigh.vectors().mul(eigh.values().t()).matmul(eigh.vectors().h()), "h");
        Eig eig = eig(a);
        numpy.expect(eig.vectors().mul(eig.values().t()).matmul(inv(eig.vectors())), "a");
        numpy.verify(directory);
        assertThat(rank(b.matmul(b.h()))).isEqualTo(3);
    }

    @OnEveryDevice(hasManyKernels = true)
    void complexSolversHaveGradientsOfEquivalentRealSystem() {
        Matrix a = numpy.define("a", createComplex(4, 4).add(eye(4).mul(3)).eval());
        Matrix b = numpy.define("b", createComplex(4, 2).eval());
        Matrix weights = numpy.define("w", createComplex(4, 2).eval());
        numpy.execute("z = np.linalg.solve(a.conj().T, w.conj()); x = np.linalg.solve(a, b)");
        for (Matrix solution : List.of(solve(a, b), inv(a).matmul(b))) {
            Matrix loss = solution.mul(weights).real().sum();
            numpy.expect(grad(loss, b), "z");
            numpy.expect(grad(loss, a), "-z @ x.conj().T");
        }
        numpy.verify(directory);
    }

    @OnEveryDevice
    void fusedBatchMatchesNumPy() {
        Matrix a = numpy.define(
                "a", randn(40, 3, 3).mul(0.3).add(eye(3).roll(1, 0)).eval());
        Matrix b = numpy.define("b", randn(3, 2).eval());
        numpy.expect(solve(a, b), "np.linalg.solve(a, b)");
        numpy.expect(determinant(a), "np.linalg.det(a)[:, None, None]");
        numpy.verify(directory);
    }

    @OnEveryDevice(hasManyKernels = true)
    void batchesMatchNumPy() {
        Matrix a = numpy.define("a", randn(2, 20, 2, 2).mul(0.3).add(eye(2)).eval());
        Matrix few = numpy.define("few", a.slice(":, :2").eval());
        Matrix h = numpy.define("h", few.matmul(few.t()).eval());
        numpy.expect(inv(a), "np.linalg.inv(a)");
        numpy.expect(slogdet(a).logAbsDet(), "np.linalg.slogdet(a)[1][..., None, None]");
        numpy.expect(solve(few, complex(h.slice("0"), 1)), "np.linalg.solve(few, h[0] + 1j)");
        numpy.expect(lu(few).solve(h), "np.linalg.solve(few, h)");
        numpy.expect(cholesky(h).l(), "np.linalg.cholesky(h)");
        numpy.expect(eigh(h).values(), "np.linalg.eigvalsh(h)[..., None]");
        numpy.expect(svd(few).s(), "np.linalg.svdvals(few)[..., None]");
        numpy.expect(grad(slogdet(a).logAbsDet().sum(), a), "np.linalg.inv(a).swapaxes(-1, -2)");
        numpy.expect(grad(slogdet(few).logAbsDet().sum(), few), "np.linalg.inv(few).mT");
        numpy.expect(grad(cholesky(h).l().square().sum(), h), "np.eye(2) + 0 * h");
        Matrix shared = numpy.define("shared", few.slice("0, 0").eval());
        numpy.expect(
                grad(solve(shared, h).sum(), shared),
                "-(np.linalg.solve(shared.T, 1 + 0 * h) @ np.linalg.solve(shared, h).mT).sum((0, 1))");
        numpy.expect(qr(few).r(), "np.linalg.qr(few)[1]");
        numpy.expect(eig(h).real().sort(-2), "np.linalg.eigvalsh(h)[..., None]");
        numpy.expect(inv(zeros(0, 3, 3)), "np.zeros((0, 3, 3))");
        numpy.verify(directory);
    }

    @ParameterizedTest
    @EnumSource(names = {"F32", "F64", "C64", "C128"})
    void threadedBatchesMatchNumPy(DType type) {
        for (long[] shape : new long[][] {{300, 7, 7}, {3, 40, 40}, {9, 1, 1}, {11, 20, 20}}) {
            String suffix = Long.toString(shape[1]);
            Matrix a = numpy.define(
                    "a" + suffix,
                    createRandom(type, shape)
                            .mul(0.1)
                            .add(eye(shape[1]).roll(1, 0).mul(2))
                            .to(type)
                            .eval());
            Matrix b = numpy.define("b" + suffix, createRandom(type, shape[0], shape[1], 3));
            Matrix h = numpy.define("h" + suffix, a.matmul(a.h()).eval());
            BiConsumer<Matrix, String> expect =
                    (actual, expected) -> numpy.expect(actual, expected.replace("#", suffix));
            expect.accept(solve(a, b), "np.linalg.solve(a#, b#)");
            expect.accept(lu(a).solve(b), "np.linalg.solve(a#, b#)");
            expect.accept(inv(a), "np.linalg.inv(a#)");
            expect.accept(determinant(a), "np.linalg.det(a#)[:, None, None]");
            expect.accept(slogdet(a).sign(), "np.linalg.slogdet(a#)[0][:, None, None]");
            expect.accept(slogdet(a).logAbsDet(), "np.linalg.slogdet(a#)[1][:, None, None]");
            expect.accept(cholesky(h).l(), "np.linalg.cholesky(h#)");
            expect.accept(eigvalsh(h), "np.linalg.eigvalsh(h#)[..., None]");
            Eigh eigh = eigh(h);
            expect.accept(
                    eigh.vectors().mul(eigh.values().t()).matmul(eigh.vectors().h()), "h#");
            Eig eig = eig(a);
            assertThat(a.matmul(eig.vectors())
                            .allClose(eig.vectors().mul(eig.values().t()), 0, 1e-4))
                    .isTrue();
            for (Matrix rectangle : List.of(b, b.t())) {
                String name = rectangle.equals(b) ? "b#" : "b#.mT";
                Svd svd = svd(rectangle);
                Lu lu = lu(rectangle);
                expect.accept(qr(rectangle).q(), "np.linalg.qr(" + name + ")[0]");
                expect.accept(qr(rectangle).r(), "np.linalg.qr(" + name + ")[1]");
                expect.accept(svdvals(rectangle), "np.linalg.svdvals(" + name + ")[..., None]");
                expect.accept(svd.u().mul(svd.s().t()).matmul(svd.vt()), name);
                expect.accept(pinv(rectangle), "np.linalg.pinv(" + name + ")");
                assertThat(lu.l().matmul(lu.u()).allClose(rectangle.takeAlong(lu.permutation(), -2), 0, 1e-4))
                        .isTrue();
            }
        }
        numpy.verify(directory);
    }

    @Test
    void irregularPagesHaveResultsOfSingleMatrices() {
        Matrix a = randn(21, 8, 8).eval();
        Matrix scales = linspace(-150, 150, 8).mul(Math.log(10)).exp();
        Matrix b = randn(8, 1).eval();

        for (Matrix page : List.of(
                a.slice("2").mul(scales),
                a.slice("2").mul(scales.t()),
                a.slice("2").mul(1e-290),
                a.slice("2").mul(scales.pow(0.05).t()))) {
            Matrix batch = a.copy().set("2", page);
            assertThat(solve(batch, b).slice("2").allClose(solve(page, b), 1e-10, 0))
                    .isTrue();
            assertThat(slogdet(batch).logAbsDet().get(2, 0, 0))
                    .isCloseTo(slogdet(page).logAbsDet().item(), within(1e-9));
        }
        Matrix singular = a.copy().set("3, 1", a.slice("3, 0:1").mul(3));
        assertFails(ErrorCode.SINGULAR, () -> inv(singular), "batch index [3]");
        assertFails(ErrorCode.SINGULAR, () -> lu(singular).solve(b), "lu.solve");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> svd(a.copy().set(4, 0, 0, Double.NaN)), "batch index [4]");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> determinant(a.copy().set(20, 7, 7, Double.NaN)), "batch index [20]");
        assertFails(ErrorCode.SINGULAR, () -> solve(singular.to(DType.F32), b.to(DType.F32)), "batch index [3]");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> cholesky(a.mul(0.01).add(eye(8))), "not symmetric");
        assertThat(determinant(a.copy().set("3, 1", a.slice("3, 0:1"))).get(3, 0, 0))
                .isCloseTo(0, within(1e-12));
        assertFails(ErrorCode.BAD_ARGUMENT, () -> cholesky(a), "not symmetric");
        assertFails(ErrorCode.SINGULAR, () -> cholesky(a.add(a.t())), "not positive definite");
        assertThat(slogdet(zeros(2, 8, 8)).logAbsDet().toVector()).containsOnly(Double.NEGATIVE_INFINITY);
    }

    @Test
    void complexBatchHasGradientsOfItsPages() {
        Matrix a = createRandom(DType.C128, 3, 4, 4);
        Matrix b = createRandom(DType.C128, 4, 2);
        Matrix loss = solve(a, b).add(inv(a).matmul(b)).abs().sum();
        Matrix expected = zeros(1, 1);
        for (int page = 0; page < 3; page++) {
            expected = expected.add(solve(a.slice("" + page), b).abs().sum().mul(2));
        }

        assertThat(grad(loss, a).allClose(grad(expected, a))).isTrue();
        assertThat(grad(loss, b).allClose(grad(expected, b))).isTrue();
        assertFails(ErrorCode.UNSUPPORTED, () -> grad(determinant(a).abs().sum(), a), "of a complex matrix");
    }

    @Test
    void conditionIgnoresLaterWritesToFactors() {
        Cholesky factor = scope(() -> cholesky(matrix("4 2; 2 4")));
        factor.l().set(1, 1, 1e-9);

        assertThat(factor.condition()).isCloseTo(3, within(1e-9));
        assertThat(scope(() -> lu(complex(stack(0, eye(2), eye(2)), 0))).condition())
                .isCloseTo(1, within(1e-9));
        assertThat(scope(() -> qr(eye(2).withColumnNames("x", "y"))).condition())
                .isCloseTo(1, within(1e-9));
    }

    private static Matrix createRandom(DType type, long... shape) {
        return (type.isComplex() ? complex(randn(shape), randn(shape)) : randn(shape))
                .to(type)
                .eval();
    }

    @Test
    void singularPageIsNamed() {
        Matrix a = randn(40, 3, 3).set("17", matrix("0.1 0.2 0.3; 0.4 0.5 0.6; 0.7 0.8 0.9"));

        assertFails(ErrorCode.SINGULAR, () -> solve(a, ones(3, 2)), "batch index [17]");
        assertFails(ErrorCode.SINGULAR, () -> inv(complex(ones(2, 2), 1)), "inv");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> eigh(complex(eye(2), 1)), "not Hermitian");
        assertFails(ErrorCode.UNSUPPORTED, () -> det(a), "use determinant");
    }

    @Test
    void rootsIncludeZerosAndConjugatePairs() {
        Matrix roots = roots(row(0, 1, 0, 4, 0));

        assertElements(hstack(roots.real().abs(), roots.imag()).mul(1e9).round().div(1e9), "0 2; 0 -2; 0 0");
        assertThat(polyval(row(1, 0, 4, 0), roots).abs().max().item()).isLessThan(1e-13);
    }

    @Test
    void complexMatrixMarketFileLoadsAndSolves() {
        Matrix a = load(Prerequisites.findSharedData("mtx/young1c.mtx"));
        Matrix expected = createComplex(a.rows(), 1);

        assertThat(a.dtype()).isEqualTo(DType.C128);
        assertThat(solve(a, a.matmul(expected)).allClose(expected, 0, 1e-11)).isTrue();
    }

    private static Matrix createComplex(long rows, long cols) {
        return complex(randn(rows, cols), randn(rows, cols));
    }
}

package dev.quadrille.linalg;

import static dev.quadrille.Workbench.cholesky;
import static dev.quadrille.Workbench.column;
import static dev.quadrille.Workbench.cond;
import static dev.quadrille.Workbench.diagMatrix;
import static dev.quadrille.Workbench.eig;
import static dev.quadrille.Workbench.eigh;
import static dev.quadrille.Workbench.eigvalsh;
import static dev.quadrille.Workbench.hessenberg;
import static dev.quadrille.Workbench.lu;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.ones;
import static dev.quadrille.Workbench.pinv;
import static dev.quadrille.Workbench.qr;
import static dev.quadrille.Workbench.rank;
import static dev.quadrille.Workbench.svd;
import static dev.quadrille.Workbench.svdvals;
import static dev.quadrille.Workbench.zeros;
import static dev.quadrille.linalg.LinalgFixtures.assertClose;
import static dev.quadrille.linalg.LinalgFixtures.assertOrthonormalColumns;
import static dev.quadrille.linalg.LinalgFixtures.createPositiveDefinite;
import static dev.quadrille.linalg.LinalgFixtures.createRandom;
import static dev.quadrille.linalg.LinalgFixtures.multiplyReference;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Norm;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class DecompositionsTest {
    static Stream<Arguments> listShapeCases() {
        int[][] shapes = {{0, 0}, {0, 3}, {3, 0}, {1, 1}, {1, 5}, {5, 1}, {40, 40}, {45, 7}, {7, 45}};
        return Stream.of(DType.F32, DType.F64)
                .flatMap(type -> Arrays.stream(shapes)
                        .map(shape ->
                                Arguments.of(createRandom(shape[0], shape[1], 1).to(type), getTolerance(type))));
    }

    static Stream<Arguments> listSquareCases() {
        return Stream.of(DType.F32, DType.F64)
                .flatMap(type ->
                        IntStream.of(0, 1, 2, 40).mapToObj(size -> Arguments.of(type, size, getTolerance(type))));
    }

    private static double getTolerance(DType type) {
        return 200 * Conditioning.getEpsilon(type);
    }

    @ParameterizedTest
    @MethodSource("listShapeCases")
    void luReconstructsPermutedMatrix(Matrix a, double tolerance) {
        Lu lu = lu(a);

        assertClose(multiplyReference(lu.l(), lu.u()), multiplyReference(lu.p(), a), tolerance);
        assertClose(lu.l().tril(), lu.l(), 0);
        assertClose(lu.u().triu(), lu.u(), 0);
        assertThat(lu.u().dtype()).isEqualTo(a.dtype());
    }

    @ParameterizedTest
    @MethodSource("listShapeCases")
    void qrIsThinAndOrthonormal(Matrix a, double tolerance) {
        Qr qr = qr(a);

        assertClose(multiplyReference(qr.q(), qr.r()), a, tolerance);
        assertOrthonormalColumns(qr.q(), tolerance);
        assertClose(qr.r().triu(), qr.r(), 0);
        assertThat(qr.r().rows()).isEqualTo(Math.min(a.rows(), a.cols()));
    }

    @ParameterizedTest
    @MethodSource("listShapeCases")
    void svdIsThinWithDescendingValues(Matrix a, double tolerance) {
        Svd svd = svd(a);

        assertClose(multiplyReference(svd.u().mul(svd.s().t()), svd.vt()), a, tolerance);
        assertOrthonormalColumns(svd.u(), tolerance);
        assertOrthonormalColumns(svd.vt().t(), tolerance);
        assertThat(svd.s().neg().toVector()).isSorted();
        assertClose(svdvals(a), svd.s(), tolerance);
        assertThat(rank(a)).isEqualTo(Math.min(a.rows(), a.cols()));
        assertClose(multiplyReference(multiplyReference(a, pinv(a)), a), a, tolerance);
    }

    @ParameterizedTest
    @MethodSource("listSquareCases")
    void choleskyAndEighReconstructMatrix(DType type, int size, double tolerance) {
        Matrix a = createPositiveDefinite(size, 1).to(type);
        Matrix l = cholesky(a).l();
        Eigh eigh = eigh(a);

        assertClose(multiplyReference(l, l.t()), a, tolerance);
        assertClose(l.tril(), l, 0);
        assertClose(
                multiplyReference(a, eigh.vectors()),
                eigh.vectors().mul(eigh.values().t()),
                tolerance);
        assertOrthonormalColumns(eigh.vectors(), tolerance);
        assertThat(eigh.values().toVector()).isSorted();
        assertClose(eigvalsh(a), eigh.values(), tolerance);
    }

    @ParameterizedTest
    @MethodSource("listSquareCases")
    void factorizationsSolveSystems(DType type, int size, double tolerance) {
        Matrix a = createPositiveDefinite(size, 1).to(type);
        Matrix general = createRandom(size, size, 3).to(type);
        Matrix tall = createRandom(size + 5, size, 3).to(type);
        Matrix x = createRandom(size, 2, 2);

        assertClose(cholesky(a).solve(multiplyReference(a, x).to(type)), x, tolerance);
        assertClose(lu(general).solve(multiplyReference(general, x).to(type)), x, 10 * tolerance);
        assertClose(qr(tall).solve(multiplyReference(tall, x).to(type)), x, tolerance);
    }

    @ParameterizedTest
    @MethodSource("listSquareCases")
    void eigReturnsComplexEigenpairs(DType type, int size, double tolerance) {
        Matrix a = createRandom(size, size, 1).to(type);
        Eig eig = eig(a);
        Matrix p = eig.realVectors();
        Matrix q = eig.imaginaryVectors();

        assertClose(
                multiplyReference(a, p),
                p.mul(eig.real().t()).sub(q.mul(eig.imaginary().t())),
                tolerance);
        assertClose(
                multiplyReference(a, q),
                q.mul(eig.real().t()).add(p.mul(eig.imaginary().t())),
                tolerance);
        assertClose(p.square().add(q.square()).sum(0), ones(1, size), tolerance);
    }

    @ParameterizedTest
    @MethodSource("listSquareCases")
    void hessenbergIsOrthogonalSimilarityTransform(DType type, int size, double tolerance) {
        Matrix a = createRandom(size, size, 1).to(type);
        Hessenberg form = hessenberg(a);

        assertClose(
                multiplyReference(
                        multiplyReference(form.q(), form.h()), form.q().t()),
                a,
                tolerance);
        assertClose(form.h().triu(-1), form.h(), 0);
        assertOrthonormalColumns(form.q(), tolerance);
    }

    @Test
    void choleskySolveAcceptsBadScalingAndRejectsNearSingularity() {
        assertClose(
                cholesky(matrix("2e20 1; 1 2e-20")).solve(column(3e10, 3e-10)).mul(column(1e10, 1e-10)),
                ones(2, 1),
                1e-15);
        Cholesky nearlySingular = cholesky(matrix("1 1; 1 1.0000000000000002"));
        assertFails(ErrorCode.SINGULAR, () -> nearlySingular.solve(ones(2, 1)), "singular");
    }

    @Test
    void indefiniteAndAsymmetricMatricesAreRejected() {
        assertFails(ErrorCode.SINGULAR, () -> cholesky(matrix("1 2; 2 1")), "not positive definite", "indefinite");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> cholesky(matrix("2 1; 0 2")), "not symmetric", "(1, 0) is 0.0");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> eigh(matrix("1 2; 3 4")), "not symmetric");
    }

    @Test
    void rankAndCondMatchSingularValues() {
        Matrix a = diagMatrix(column(4, 2, 1e-6), 0);

        assertThat(rank(matrix("1 2 3; 4 5 6; 7 8 9"))).isEqualTo(2);
        assertThat(rank(zeros(3, 2))).isZero();
        assertThat(rank(a, 1e-3)).isEqualTo(2);
        assertClose(pinv(a, 1e-3), diagMatrix(column(0.25, 0.5, 0), 0), 1e-15);
        assertThat(cond(a)).isCloseTo(4e6, within(1e-6));
        assertThat(cond(zeros(2, 2))).isEqualTo(Double.POSITIVE_INFINITY);
        assertThat(cond(matrix("1 1 1; 0 1 0; 0 0 1"), Norm.ONE)).isEqualTo(4);
        assertThat(cond(matrix("1 1 1; 0 1 0; 0 0 1"), Norm.INF)).isEqualTo(9);
        assertFails(ErrorCode.BAD_ARGUMENT, () -> rank(a, Double.NaN), "tolerance");
    }

    @Test
    void toStringListsPartsByName() {
        assertThat(svd(matrix("3 0; 0 2")).toString())
                .startsWith("SVD")
                .containsSubsequence("u():", "s():", "3", "vt():");
    }

    @Test
    void symmetryToleranceIsRelativeToEachPair() {
        for (Matrix a : List.of(
                matrix("1e10 0 0; 0 4 9; 0 1 4"),
                matrix("1e20 1e10 1e10; 1e10 4 2; 1e10 1 4"),
                matrix("1 0 0; 0 4e-200 2e-200; 0 1e-200 4e-200"),
                matrix("1e5 0 0; 0 4 2; 0 1 4").to(DType.F32))) {
            assertFails(ErrorCode.BAD_ARGUMENT, () -> eigh(a), "not symmetric");
            assertFails(ErrorCode.BAD_ARGUMENT, () -> eigvalsh(a), "not symmetric");
            assertFails(ErrorCode.BAD_ARGUMENT, () -> cholesky(a), "not symmetric");
        }
        assertClose(eigvalsh(matrix("0 1e-15 1; -1e-15 0 0; 1 0 0")), column(-1, 0, 1), 1e-14);
    }
}

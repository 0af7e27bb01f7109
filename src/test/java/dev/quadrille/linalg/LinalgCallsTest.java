package dev.quadrille.linalg;

import static dev.quadrille.Workbench.cholesky;
import static dev.quadrille.Workbench.column;
import static dev.quadrille.Workbench.eig;
import static dev.quadrille.Workbench.eigh;
import static dev.quadrille.Workbench.eye;
import static dev.quadrille.Workbench.hessenberg;
import static dev.quadrille.Workbench.lstsq;
import static dev.quadrille.Workbench.lu;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.polyfit;
import static dev.quadrille.Workbench.qr;
import static dev.quadrille.Workbench.rank;
import static dev.quadrille.Workbench.row;
import static dev.quadrille.Workbench.slogdet;
import static dev.quadrille.Workbench.solve;
import static dev.quadrille.Workbench.solveTriangular;
import static dev.quadrille.Workbench.svd;
import static dev.quadrille.Workbench.vstack;
import static dev.quadrille.linalg.LinalgFixtures.assertClose;
import static dev.quadrille.linalg.LinalgFixtures.createRandom;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.Workbench;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Norm;
import dev.quadrille.testing.OnEveryDevice;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Properties common to all linear algebra functions. */
class LinalgCallsTest {
    static Stream<Named<Function<Matrix, Matrix>>> listCalls() {
        return Stream.of(
                Named.of("solve", a -> solve(a, createRightHandSide(a))),
                Named.of("solveTriangular", a -> solveTriangular(a, createRightHandSide(a), Triangle.UPPER)),
                Named.of("lstsq", a -> lstsq(a, createRightHandSide(a))),
                Named.of("inv", Workbench::inv),
                Named.of("pinv", Workbench::pinv),
                Named.of("slogdet", a -> slogdet(a).logAbsDet()),
                Named.of("lu", a -> lu(a).u()),
                Named.of("qr", a -> qr(a).q()),
                Named.of("cholesky", a -> cholesky(a).l()),
                Named.of("svd", a -> svd(a).s()),
                Named.of("svdvals", Workbench::svdvals),
                Named.of("eigh", a -> eigh(a).vectors()),
                Named.of("eigvalsh", Workbench::eigvalsh),
                Named.of("eig", a -> eig(a).real()),
                Named.of("hessenberg", a -> hessenberg(a).h()),
                Named.of("expm", Workbench::expm),
                Named.of("polyfit", a -> polyfit(createRightHandSide(a), a, 1)));
    }

    private static Matrix createRightHandSide(Matrix a) {
        return column(1, 2).to(a.dtype());
    }

    @ParameterizedTest
    @MethodSource("listCalls")
    void nonFiniteElementErrorReportsItsIndex(Function<Matrix, Matrix> call) {
        for (double value : new double[] {Double.NaN, Double.POSITIVE_INFINITY}) {
            Matrix a = vstack(row(2, value), row(1, 3));

            assertFails(ErrorCode.BAD_ARGUMENT, () -> call.apply(a), "non-finite", "row 0, column 1");
        }
    }

    @ParameterizedTest
    @MethodSource("listCalls")
    void integersArePromotedToF64AndF16ToF32(Function<Matrix, Matrix> call) {
        Matrix a = matrix("2 1; 1 3");
        Matrix resultFromF16 = call.apply(a.to(DType.F16));

        assertClose(call.apply(a.to(DType.I8)), call.apply(a), 0);
        assertThat(resultFromF16.dtype()).isEqualTo(DType.F32);
        assertClose(resultFromF16, call.apply(a), 1e-6);
    }

    @ParameterizedTest
    @MethodSource("listCalls")
    void operandIsNotModified(Function<Matrix, Matrix> call) {
        Matrix a = matrix("2 1; 1 3");
        Matrix first = call.apply(a);

        assertClose(call.apply(a), first, 0);
        assertClose(a, matrix("2 1; 1 3"), 0);
    }

    @OnEveryDevice
    void resultIsOnDeviceOfFirstOperand() {
        Matrix a = matrix("2 1; 1 3");

        listCalls()
                .forEach(call -> assertThat(call.getPayload().apply(a).device()).isEqualTo(a.device()));
        assertClose(solve(a, column(4, 7).on("cpu")), column(1, 2), 1e-15);
        assertClose(lu(a).solve(column(4, 7).on("cpu")), column(1, 2), 1e-15);
        assertThat(qr(a).solve(column(4, 7).on("cpu")).device()).isEqualTo(a.device());
        assertClose(matrix("3 2 2; 2 3 -2").norm(Norm.TWO), column(5), 1e-15);
    }

    @Test
    void resultNodeRecordsCallAndOperands() {
        Matrix a = matrix("2 1; 1 3");
        Matrix b = column(1, 2);

        assertThat(peekNode(solve(a, b)).definition())
                .isEqualTo(new Node.Definition(
                        new Operation.LibraryCall(LinalgRoutine.SOLVE), List.of(peekNode(a), peekNode(b))));
        listCalls()
                .forEach(call -> assertThat(peekNode(call.getPayload().apply(a)).operation())
                        .isInstanceOfSatisfying(
                                Operation.LibraryCall.class,
                                operation ->
                                        assertThat(operation.function().label()).isEqualTo(call.getName())));
    }

    @Test
    void solutionKeepsColumnNamesOfRightHandSide() {
        Matrix b = eye(2).withColumnNames("first", "second");

        assertThat(solve(eye(2), b).columnNames()).containsExactly("first", "second");
        assertThat(lstsq(eye(2), b).columnNames()).containsExactly("first", "second");
        assertThat(lu(eye(2)).solve(b).columnNames()).containsExactly("first", "second");
    }

    @Test
    void interruptAbortsCallAndLaterCallsSucceed() {
        Matrix a = createRandom(300, 300, 1);
        Thread.currentThread().interrupt();

        assertFails(ErrorCode.INTERRUPTED, () -> svd(a), "interrupted");

        Thread.interrupted();
        assertThat(rank(a)).isEqualTo(300);
    }
}

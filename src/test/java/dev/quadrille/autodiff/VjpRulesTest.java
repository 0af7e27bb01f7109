package dev.quadrille.autodiff;

import static dev.quadrille.Workbench.cholesky;
import static dev.quadrille.Workbench.column;
import static dev.quadrille.Workbench.corr;
import static dev.quadrille.Workbench.cov;
import static dev.quadrille.Workbench.diagMatrix;
import static dev.quadrille.Workbench.eye;
import static dev.quadrille.Workbench.gamma;
import static dev.quadrille.Workbench.grad;
import static dev.quadrille.Workbench.hstack;
import static dev.quadrille.Workbench.interp;
import static dev.quadrille.Workbench.inv;
import static dev.quadrille.Workbench.iterate;
import static dev.quadrille.Workbench.kron;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.range;
import static dev.quadrille.Workbench.row;
import static dev.quadrille.Workbench.slogdet;
import static dev.quadrille.Workbench.solve;
import static dev.quadrille.Workbench.studentT;
import static dev.quadrille.Workbench.vstack;
import static dev.quadrille.Workbench.where;
import static dev.quadrille.autodiff.FiniteDifferences.assertFirstAndSecondDerivatives;
import static dev.quadrille.autodiff.FiniteDifferences.assertGradient;
import static dev.quadrille.autodiff.FiniteDifferences.createSample;
import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static org.junit.jupiter.api.Named.named;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Edge;
import dev.quadrille.graph.Elementwise;
import dev.quadrille.graph.Op;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.Devices;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class VjpRulesTest {
    /** Also fails for an operation that wrongly declares a zero gradient. */
    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {
                "DETACH",
                "STRAIGHT_THROUGH",
                "ACOSH",
                "ORDERED_BITS",
                "FROM_ORDERED_BITS",
                "AND",
                "OR",
                "XOR",
                "NOT",
                "RANDOM_BITS",
                "MULTIPLY_HIGH",
                "HIGH_53_BITS",
                "SORT_KEY",
                "MAGNITUDE_BITS",
                "SCALE_SUMMAND",
                "MEAN",
                "SCALE",
                "SCALED_SQUARE_DEVIATION",
                "UNSCALE_VARIANCE",
                "UNSCALE_STD",
                "UNSCALE_PRODUCT",
                "SMALL_SQUARE",
                "LARGE_SQUARE",
                "NORM"
            })
    void elementwiseOperationsAgreeWithFiniteDifferences(Op op) {
        Devices.runOn("cpu", () -> {
            Matrix point = createSample(2, 3, 1);
            if (op.arity() == 1) {
                assertFirstAndSecondDerivatives(
                        x -> Matrix.of(Elementwise.apply(op, captureNode(x))).to(DType.F64), point);
                return;
            }
            Matrix other = createSample(2, 3, 2);
            assertFirstAndSecondDerivatives(x -> apply(op, x, other), point);
            assertFirstAndSecondDerivatives(x -> apply(op, other, x), point);
            assertGradient(x -> apply(op, x.row(0), x.col(1).add(0.05)), point);
        });
    }

    @ParameterizedTest
    @MethodSource
    void composedOperationsAgreeWithDifferences(UnaryOperator<Matrix> function) {
        Devices.runOn("cpu", () -> assertFirstAndSecondDerivatives(function, createSample(3, 4, 3)));
    }

    static Stream<Named<UnaryOperator<Matrix>>> composedOperationsAgreeWithDifferences() {
        return Stream.of(
                named("signs", x -> x.sub(0.5).abs().add(x.sub(0.5).relu())),
                named("sums", x -> x.sum(0).add(x.sum(1)).mul(x.sum())),
                named("prod", x -> x.prod(0).add(x.prod(1)).add(x.prod())),
                named("extremes", x -> x.max(0).mul(x.min(1)).add(x.max())),
                named("moments", x -> x.std(0).add(x.mean(1)).add(x.norm())),
                named(
                        "variances",
                        x -> x.mul(100)
                                .variance(1, 1)
                                .add(x.mul(0.01).nanStd(0))
                                .div(100)),
                named("cov", x -> cov(x.mul(row(1, 4, 0.1, 2)))),
                named("nan forms", x -> x.nanMean(0).add(x.nanMax(1))),
                named("softmax", x -> x.softmax(1).add(x.softmax(0))),
                named("logSumExp", x -> x.logSumExp(1)),
                named("acosh", x -> x.add(1).acosh()),
                named("cummax", x -> x.cummax(0).mul(x.cummin(1))),
                named(
                        "rolling",
                        x -> x.t().rolling(3)
                                .std()
                                .add(x.t().rolling(2).median())
                                .tail(2)),
                named("interp", x -> interp(x.row(0), column(0, 0.5, 1), x.col(1))),
                named("distributions", x -> studentT(3).sf(x).add(gamma(2, 1).quantile(x))),
                named("cumsum", x -> x.cumsum(0).mul(x.cumsum(1))),
                named("sort", x -> x.sort(1).add(x.median(0))),
                named("diff", x -> x.diff(1)),
                named("where", x -> where(x.gt(0.5), x.exp(), x.row(1)).clip(0.3, 2)),
                named("matmul", x -> x.matmul(x.t()).matmul(x)),
                named(
                        "matmul by vectors",
                        x -> x.matmul(x.row(0).t()).matmul(x.col(1).t().matmul(x))),
                named("corr", x -> corr(x)),
                named("kron", x -> kron(x, x.slice(":2, :2"))),
                named("slices", x -> x.slice("::-2, 1::2").add(x.slice("1:, :2"))),
                named("single element", x -> x.slice("1, 2")),
                named("vector transposes", x -> x.row(1).t().add(x.col(0).t().flip(1))),
                named("reshape", x -> x.t().reshape(2, 6).flip(1)),
                named("diagonals", x -> diagMatrix(x.diag(1), -1).add(x.triu().sum())),
                named("roll", x -> x.roll(1, -5).mul(x)),
                named("shift", x -> x.shift(1, -1, 2.0).add(x.shift(-1, 2, Edge.REFLECT))),
                named("pad", x -> x.pad(1).add(x.pad(1, Edge.WRAP))),
                named("tile", x -> x.tile(2, 2)),
                named("convolve", x -> x.convolve(x.slice(":, :3"), Edge.NEAREST)),
                named("frames", x -> x.expandFrames(1).interleaveFrames(3)),
                named(
                        "stacking",
                        x -> vstack(hstack(x, x.col(0)), hstack(x.row(0).sum(), x.row(2)))),
                named("takeRows", x -> x.takeRows(2, 0, 2).add(x.takeCols(3, 3, 0, 1))),
                named("takeAlong", x -> x.takeAlong(column(1, 3, 1).to(DType.I64), 1)),
                named("filterRows", x -> x.filterRows(column(1, 0, 1).gt(0))),
                named("groups", x -> x.groupMean(column(1, 0, 1).to(DType.I64))),
                named("set", x -> x.copy().set("1:, ::-2", x.slice(":2, :2")).set("1, :", 7.0)),
                named("solve", x -> solve(makeDiagonallyDominant(x), x)),
                named("inv", x -> inv(makeDiagonallyDominant(x))),
                named("slogdet", x -> slogdet(makeDiagonallyDominant(x)).logAbsDet()),
                named("cholesky", x -> cholesky(x.matmul(x.t()).add(eye(3))).l()),
                named(
                        "cholesky.solve",
                        x -> cholesky(x.matmul(x.t()).add(eye(3))).solve(x)),
                named(
                        "iterate",
                        x -> iterate(
                                range(7, 0, -3), x, (i, s) -> s.mul(i).sin().add(x))));
    }

    @Test
    void prodGradientIsCorrectWithZeros() {
        Matrix x = matrix("2 0 3; 0 5 0; 1 2 4");

        assertElements(grad(x.prod(1).sum(), x), "0 6 0; 0 0 0; 8 4 2");
        assertFirstAndSecondDerivatives(variable -> variable.prod(1), x);
    }

    @Test
    void tiesSplitGradientEqually() {
        Matrix x = row(1, 3, 3);

        assertElements(grad(x.max(), x), "0 0.5 0.5");
        assertElements(grad(x.maximum(3).sum(), x), "0 0.5 0.5");
    }

    @Test
    void powersOfZeroHaveFiniteGradients() {
        Matrix x = row(0, 0, 0);
        Matrix exponents = row(0, 1, 3);

        assertElements(grad(x.pow(exponents).sum(), x), "0 1 0");
        assertElements(grad(x.pow(exponents).sum(), exponents), "0 0 0");
    }

    private static Matrix makeDiagonallyDominant(Matrix x) {
        return x.slice(":, :3").add(eye(3).mul(2));
    }

    private static Matrix apply(Op op, Matrix left, Matrix right) {
        return Matrix.of(Elementwise.apply(op, captureNode(left), captureNode(right)))
                .to(DType.F64);
    }
}

package dev.quadrille.matrix.tensor;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.display.RichDisplay;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Edge;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.NumPyComparison;
import dev.quadrille.testing.OnEveryDevice;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TensorOperationsTest {
    private final NumPyComparison numpy = new NumPyComparison();

    @TempDir
    private Path directory;

    @BeforeEach
    void seedRandomNumbers() {
        seed(1);
    }

    @OnEveryDevice(hasManyKernels = true)
    void axisOperationsMatchNumPy() {
        Matrix x = numpy.define("x", randn(3, 4, 5).eval());
        for (int axis = -1; axis < 2; axis++) {
            String along = "(x, %d, keepdims=True)".formatted(axis);
            numpy.expect(x.sum(axis), "np.sum" + along);
            numpy.expect(x.std(axis), "np.std" + along);
            numpy.expect(x.argmax(axis), "np.argmax" + along);
            numpy.expect(x.median(axis), "np.median" + along);
            numpy.expect(x.softmax(axis), "scipy.special.softmax(x, %d)".formatted(axis));
            numpy.expect(x.diff(axis), "np.diff(x, axis=%d)".formatted(axis));
            numpy.expect(x.takeAlong(x.argsort(axis), axis), "np.sort(x, %d)".formatted(axis));
        }
        numpy.expect(x.permute(2, 0, 1).argmin(), "x.transpose(2, 0, 1).argmin()");
        numpy.expect(numpy.define("y", randn(3, 100, 90).eval()).max(1), "y.max(1, keepdims=True)");
        numpy.expect(numpy.define("z", randn(70, 9, 14).eval()).cumsum(1), "z.cumsum(1)");
        numpy.expect(x.flip(1).diag(2), "np.diagonal(x[:, ::-1], 2, 1, 2)[..., None]");
        numpy.expect(x.permute(2, 0, 1).trace(), "np.trace(x)[:, None, None]");
        numpy.expect(zeros(2, 0, 3).sum(1), "np.zeros((2, 1, 3))");
        numpy.expect(where(x.gt(0), x, row(1, 2, 3, 4, 5)), "np.where(x > 0, x, [1, 2, 3, 4, 5])");
        numpy.verify(directory);
    }

    @OnEveryDevice(hasManyKernels = true)
    void windowsMatchNumPy() {
        Matrix x = numpy.define("x", randn(3, 4, 5).eval());
        Matrix kernel = numpy.define("kernel", randn(2, 3, 2).eval());
        numpy.expect(x.roll(1, -2, 7), "np.roll(x, (1, -2, 7), (0, 1, 2))");
        numpy.expect(x.shift(1, 0, 9.5), "np.pad(x, [(0, 0), (1, 0), (0, 0)], constant_values=9.5)[:, :-1]");
        numpy.expect(x.pad(2), "np.pad(x, 2)");
        numpy.expect(x.pad(4, Edge.REFLECT), "np.pad(x, 4, 'symmetric')");
        numpy.expect(x.slice("0").tile(2, 1, 3), "np.tile(x[0], (2, 1, 3))");
        numpy.expect(rot90(x, 1), "np.rot90(x, axes=(1, 2))");
        numpy.expect(x.triu(1), "np.triu(x, 1)");
        numpy.expect(x.convolve(kernel), "scipy.ndimage.convolve(x, kernel, mode='constant')");
        numpy.expect(x.convolve(kernel.slice("0"), Edge.WRAP), "scipy.ndimage.convolve(x, kernel[:1], mode='wrap')");
        numpy.verify(directory);
    }

    @OnEveryDevice(hasManyKernels = true)
    void batchedProductsMatchNumPy() {
        long[][][] shapes = {
            {{20, 3, 2}, {20, 2, 4}},
            {{2, 1, 9, 5}, {3, 5, 4}},
            {{10, 9, 10}, {10, 10, 3}},
            {{3, 70, 20}, {3, 20, 67}},
            {{3, 4, 5}, {5, 2}},
            {{4, 5}, {3, 5, 1}},
            {{2, 3, 0}, {2, 0, 4}}
        };
        for (int index = 0; index < shapes.length; index++) {
            Matrix left = numpy.define("a" + index, randn(shapes[index][0]).eval());
            Matrix right = numpy.define("b" + index, randn(shapes[index][1]).eval());
            numpy.expect(left.matmul(right), "a%d @ b%1$d".formatted(index));
        }
        numpy.verify(directory);
    }

    @Test
    void batchedProductsFuseWithSoftmaxAndDifferentiate() {
        Matrix q = numpy.define("q", randn(5, 30, 12).eval());
        Matrix k = numpy.define("k", randn(5, 30, 12).eval());
        Matrix wide = numpy.define("wide", randn(2, 190, 180).eval());
        Matrix counts = numpy.define("counts", q.mul(3).to(DType.I16).eval());
        Matrix keys = k.t().reshape(60, 30).eval().reshape(5, 12, 30);
        Matrix attention = q.matmul(keys).softmax(-1).matmul(k);
        long launchCount = session().stats().launches();

        attention.eval();

        assertThat(session().stats().launches() - launchCount).isEqualTo(1);
        numpy.expect(attention, "scipy.special.softmax(q @ k.mT, -1) @ k");
        numpy.expect(wide.t().matmul(wide), "wide.mT @ wide");
        numpy.expect(counts.matmul(counts.t()), "counts @ counts.mT");
        numpy.expect(grad(q.matmul(k.t()).square().sum(), k), "2 * k @ q.mT @ q");
        numpy.expect(grad(q.matmul(k.t()).slice(":, 0").sum(), q).slice(":, 0"), "k.sum(1)");
        Matrix rotations = numpy.define("rotations", randn(2, 3, 3).eval());
        numpy.expect(
                forLoop(2, rotations, (_, state) -> state.matmul(rotations)), "np.linalg.matrix_power(rotations, 3)");
        numpy.verify(directory);
    }

    @OnEveryDevice(hasManyKernels = true)
    void einsumMatchesNumPy() {
        Matrix a = numpy.define("a", randn(2, 3, 4).eval());
        Matrix b = numpy.define("b", complex(randn(2, 4, 4), randn(2, 4, 4)).eval());
        Matrix v = numpy.define("v", randn(1, 4).eval());
        for (String subscripts : List.of("bij,bjk->bik", "...ij,...jk", "aij,bkk->ib", "bij,bjj->", "aij,bjk->kiab")) {
            numpy.expect(einsum(subscripts, a, b), "np.einsum('%s', a, b)".formatted(subscripts));
        }
        numpy.expect(einsum("bij,k,bjk->i", a, v, b), "np.einsum('bij,k,bjk->i', a, v[0], b)");
        numpy.expect(einsum("i,j", v, v), "np.outer(v, v)");
        numpy.expect(einsum("ii->i", b.slice("0")), "np.diag(b[0])");
        numpy.expect(einsum("ij,kj->kji", v, a.slice("0")), "np.einsum('ij,kj->kji', v, a[0])");
        numpy.verify(directory);
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> einsum("bij,bik", a, b), "subscript i", "3", "4");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> einsum("bij->bz", a), "output");
    }

    @Test
    void einsumContractsTheCheapestPairFirst() {
        Matrix tall = ones(100_000, 2);

        assertThat(einsum("ij,kj,k->i", tall, tall, ones(100_000, 1)).get(-1)).isEqualTo(200_000);
    }

    @OnEveryDevice(hasManyKernels = true)
    void writeChangesOnlyItsReceiver() {
        Matrix x = arange(24).reshape(2, 3, 4);
        Matrix permuted = x.permute(2, 0, 1);

        x.set(1, 2, 3, -1).set("0, ..., 0", 7).addInPlace(100);
        permuted.setWhere(permuted.lt(2), 50);

        assertElements(x.slice(":, :, 0"), "107 107 107; 112 116 120");
        assertThat(x.get(-1, -1, -1)).isEqualTo(99);
        assertElements(permuted.slice(":, 0, 0"), "50; 50; 2; 3");
        assertThat(permuted.get(3, 1, 2)).isEqualTo(23);
    }

    @Test
    void sparseBlockWriteDoesNotCopyThePlane() {
        Matrix x = zeros(4, 400, 100).set(0, 0, 0, 1);
        long copiedBefore = session().counters().copiedElements();

        x.set(":, :2, :", 3);

        assertThat(x.sum().item()).isEqualTo(2400);
        assertThat(session().counters().copiedElements() - copiedBefore).isLessThan(10_000);
    }

    @Test
    void integerDivisionChecksOnlySelectedElements() {
        Matrix x = ones(4, 4, 4, DType.I64).set(":, 0, :", 0).eval();

        assertThat(x.slice(":, 1:, 1:").floorDiv(x.slice(":, 1:, :-1")).sum().item())
                .isEqualTo(36);
    }

    @Test
    void volumeStencilIsOneKernel() {
        Matrix u = rand(20, 20, 20).on("cpu").eval();
        Matrix sum = u.slice("2:, 1:-1, 1:-1").add(u.slice("1:-1, 2:, 1:-1")).add(u.slice("1:-1, 1:-1, 2:"));

        assertThat(explain(sum).toString())
                .contains("18 x 18 x 18", " 1 kernel ")
                .doesNotContain("gather");
    }

    @OnEveryDevice(hasManyKernels = true)
    void gradientsMatchFiniteDifferences() {
        Matrix weights = randn(2, 1, 4);
        List<UnaryOperator<Matrix>> functions = List.of(
                x -> x.mul(weights).softmax(1).slice(":, 1:, ::2"),
                x -> x.matmul(x.t()).permute(1, 0, 2).cumsum(0),
                x -> x.slice(":, 1:, 1:").mul(x.slice(":, :-1, :-1")).pad(1, Edge.WRAP),
                x -> x.copy().set(":, 1:, 1:", x.slice(":, :-1, :-1").exp()),
                x -> einsum("abc,abd->cd", x, x.sort(1)));
        Matrix x = randn(4, 2, 3).permute(1, 2, 0).eval();
        Matrix direction = randn(x.shape()).eval();
        for (UnaryOperator<Matrix> function : functions) {
            UnaryOperator<Matrix> loss = point -> function.apply(point).sin().sum();
            double expected = loss.apply(x.add(direction.mul(1e-6)))
                            .sub(loss.apply(x.sub(direction.mul(1e-6))))
                            .item()
                    / 2e-6;

            assertThat(grad(loss.apply(x), x).mul(direction).sum().item()).isCloseTo(expected, within(1e-6));
        }
    }

    @Test
    void pagesArePrintedAndElided() {
        Matrix x = arange(20).reshape(10, 1, 2);

        assertThat(x.toString().lines())
                .containsExactly(
                        "10 x 1 x 2 F64 on " + x.device(),
                        "[0, :, :]",
                        "  0  1",
                        "[1, :, :]",
                        "  2  3",
                        "... 6 more pages ...",
                        "[8, :, :]",
                        "  16  17",
                        "[9, :, :]",
                        "  18  19");
        assertThat(RichDisplay.render(x).data().get(RichDisplay.HTML))
                .contains("6 more pages", "[9, :, :]", "<td>19</td>");
    }

    @Test
    void colourImageRoundTrips() {
        Matrix pixels = arange(18).reshape(2, 3, 3).div(255);

        saveImage(pixels, directory.resolve("colour.png"));

        assertThat(loadImage(directory.resolve("colour.png")).pixels().allClose(pixels))
                .isTrue();
    }

    @Test
    void invalidCallsNameTheOperationAndTheShape() {
        Matrix x = zeros(2, 3, 4);

        assertFails(ErrorCode.UNSUPPORTED, x::describe, "describe: needs 2 dimensions", "2 x 3 x 4");
        assertFails(ErrorCode.UNSUPPORTED, () -> hstack(x, x), "hstack: needs 2 dimensions");
        assertFails(ErrorCode.UNSUPPORTED, () -> save(x, directory.resolve("x.csv")), "save:", ".npy");
        assertFails(ErrorCode.UNSUPPORTED, () -> heatmap(x), "cannot draw a 2 x 3 x 4 matrix", "slice");
        assertFails(ErrorCode.UNSUPPORTED, () -> ols(x, ones(3, 1)), "ols: needs 2 dimensions");
        assertFails(ErrorCode.UNSUPPORTED, () -> minimize(Matrix::sum, x), "minimize: needs 2 dimensions");
        assertFails(ErrorCode.BAD_INDEX, () -> x.get(0, 0), "2 indices", "2 x 3 x 4");
        assertFails(ErrorCode.BAD_INDEX, () -> x.get(0, 3, 0), "index 3 along axis 1");
        assertFails(ErrorCode.BAD_INDEX, () -> x.take(row(3), 1).eval(), "take", "axis 1");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> x.sum(3), "axis 3");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> x.permute(0, 0, 1), "[0, 0, 1]");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> zeros(2, 0, 3).max(1), "2 x 0 x 3", "axis 1");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> zeros(1, 1, 1, 1, 1, 1, 1, 1, 1), "2 to 8");
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> x.add(zeros(2, 3)), "2 x 3 x 4", "2 x 3");
        assertFails(ErrorCode.SHAPE_MISMATCH, () -> x.reshape(5, -1, 2), "24 elements");
    }
}

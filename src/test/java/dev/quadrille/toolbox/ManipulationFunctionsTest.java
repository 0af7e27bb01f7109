package dev.quadrille.toolbox;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.NumPyComparison;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManipulationFunctionsTest {
    private final NumPyComparison numpy = new NumPyComparison();

    @Test
    void routinesMatchNumPy(@TempDir Path directory) {
        seed(1);
        Matrix z = numpy.define("z", complex(randn(2, 5, 3), randn(2, 5, 3)).eval());
        Matrix k = numpy.define("k", randint(0, 4, 9, 3).eval());
        numpy.expect(fullLike(z, 2), "np.full_like(z, 2)");
        numpy.expect(zerosLike(k), "np.zeros_like(k)");
        numpy.expect(isClose(k.to(DType.U8), k.row(0).to(DType.U8), 0, 1), "np.isclose(k, k[0], 0, 1)");
        numpy.expect(broadcastTo(k.row(0), 2, 4, 3), "np.broadcast_to(k[0], (2, 4, 3))");
        numpy.expect(moveAxis(z, 0, -1), "np.moveaxis(z, 0, -1)");
        numpy.expect(split(z, 3, 1).get(1), "np.array_split(z, 3, 1)[1]");
        numpy.expect(delete(z, row(-1, 1, 1), 1), "np.delete(z, [-1, 1], 1)");
        numpy.expect(insert(k, -1, k.row(0), 0), "np.insert(k, -1, k[0], 0)");
        numpy.expect(insert(z, 0, scalar(7), 2), "np.insert(z, 0, 7, 2)");
        numpy.expect(tensordot(z, z.permute(1, 2, 0), 2), "np.tensordot(z, z.transpose(1, 2, 0))");
        numpy.expect(union1d(k.row(0), k.add(2)), "np.union1d(k[0], k + 2)");
        numpy.expect(intersect1d(k, k.add(2)), "np.intersect1d(k, k + 2)");
        numpy.expect(setdiff1d(k, k.add(2)), "np.setdiff1d(k, k + 2)");
        numpy.expect(argsortRows(k), "np.lexsort(k.T[::-1])");
        numpy.expect(unravelIndex(row(0, 17, 29), z.shape()), "np.transpose(np.unravel_index([0, 17, 29], z.shape))");
        for (long length : new long[] {1, 4, 5}) {
            numpy.expect(polymul(k.col(0).head(length), k.col(1)), "np.convolve(k[:%d, 0], k[:, 1])".formatted(length));
        }
        numpy.expect(correlate(z.slice("0, 0"), z.slice("1, :, 0")), "np.correlate(z[0, 0], z[1, :, 0], 'full')");
        numpy.verify(directory);
    }

    @Test
    void seriesRoutinesAcceptVolumesAndComplexElements(@TempDir Path directory) {
        seed(1);
        Matrix z = numpy.define("z", complex(randn(2, 5, 5), randn(2, 5, 5)).eval());
        Matrix x = numpy.define("x", z.real().mul(4).eval());
        Matrix t = numpy.define("t", column(-2, 0, 1, 3, 7));
        numpy.expect(gradient(z, t, 1), "np.gradient(z, t[:, 0], axis=1)");
        numpy.expect(trapezoid(z, 0.5, -1), "np.trapezoid(z, dx=0.5)[..., None]");
        numpy.expect(unwrap(x, 1), "np.unwrap(x, axis=1)");
        numpy.expect(average(x, t, 1), "np.average(x, 1, t[:, 0], keepdims=True)");
        numpy.expect(z.repeat(2, 1), "z.repeat(2, 1)");
        numpy.expect(x.cbrt().add(x.abs().digamma()), "np.cbrt(x) + scipy.special.digamma(abs(x))");
        numpy.expect(interp(x, t, t.square()), "np.interp(x, t[:, 0], t[:, 0] ** 2)");
        numpy.expect(digitize(x, t), "np.digitize(x, t[:, 0])");
        numpy.expect(isIn(x.round(), t), "np.isin(x.round(), t)");
        numpy.expect(histogram(x, 4).counts(), "np.histogram(x, 4)[0]");
        numpy.expect(studentT(3).cdf(x).add(normal(0, 1).cdf(x)), "scipy.special.stdtr(3, x) + scipy.special.ndtr(x)");
        numpy.expect(normal(0, 1).quantile(z.imag().sigmoid()), "scipy.special.ndtri(scipy.special.expit(z.imag))");
        numpy.expect(matrixPower(z, 3).add(matrixPower(z, 0)), "np.linalg.matrix_power(z, 3) + np.eye(5)");
        numpy.verify(directory);
    }

    @Test
    void deleteKeepsNamesOfRemainingColumns() {
        assertThat(delete(eye(3).withColumnNames("a", "b", "c"), row(1), 1).columnNames())
                .containsExactly("a", "c");
    }

    @Test
    void invalidArgumentsAreRejected() {
        assertFails(ErrorCode.BAD_INDEX, () -> delete(eye(3), row(3), 0), "out of range");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> insert(eye(3), 4, scalar(0), 0), "index");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> unravelIndex(row(6), 2, 3).eval(), "below 6");
        assertFails(ErrorCode.INNER_SIZE_MISMATCH, () -> tensordot(ones(2, 3), ones(2, 3), 1), "2 x 3");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> polymul(eye(2), row(1)), "vectors");
    }
}

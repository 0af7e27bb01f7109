package dev.quadrille.contract;

import static dev.quadrille.Workbench.*;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.NumPyComparison;
import dev.quadrille.testing.OnEveryDevice;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/**
 * Each way of lowering a matrix that is complex or has more than two dimensions, on every back end, against NumPy. The
 * operations are combined into few kernels; the tests of {@code matrix.tensor} and {@code matrix.complex} separate them.
 */
class CompositeContractTest {
    private final NumPyComparison numpy = new NumPyComparison();

    @OnEveryDevice
    void ranksAndComplexTypesMatchNumPy(@TempDir Path directory) {
        Matrix z = define("z", true, DType.C128, 3, 4, 5);
        Matrix w = define("w", true, DType.C64, 3, 1, 5);
        Matrix x = define("x", false, DType.F64, 2, 1, 2, 3, 1, 2, 2, 3);
        Matrix pages = define("pages", false, DType.F32, 3, 12, 12);
        Matrix updated = x.copy().set("1, ..., ::2", x.slice("0, ..., 1:"));
        numpy.execute("updated = x.copy(); updated[1, ..., ::2] = x[0, ..., 1:]");

        expect(z.mul(w).div(z.conj()).sqrt(), "np.sqrt(z * w / z.conj())");
        expect(w.exp().log().abs(), "abs(np.log(np.exp(w)))");
        expect(z.sum(1), "z.sum(1, keepdims=True)");
        expect(updated.permute(7, 6, 5, 4, 3, 2, 1, 0).cumsum(4), "updated.T.cumsum(4)");
        expect(pages.matmul(pages.t()), "pages @ pages.mT");
        numpy.verify(directory);
    }

    private Matrix define(String name, boolean isComplex, DType type, long... shape) {
        String device = session().device().name();
        Matrix indices = arange(zeros(shape).size()).on("cpu").reshape(shape);
        Matrix values = isComplex ? complex(indices.sin(), indices.mul(3).cos()) : indices.sin();
        return numpy.define(name, values.to(type).eval()).on(device);
    }

    /** The copy to the host keeps the kernels that save {@code actual} off the device under test. */
    private void expect(Matrix actual, String expression) {
        numpy.expect(actual.eval().on("cpu"), expression);
    }
}

package dev.quadrille.contract;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.Prerequisites;
import dev.quadrille.testing.Shard;
import dev.quadrille.testing.TestCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares values, shapes, result types and errors with NumPy and SciPy. */
class NumPyTest {
    private static final String REJECTED = "rejected";

    private static final String PRELUDE = """
            import warnings
            import numpy as np
            from scipy import ndimage, special
            warnings.simplefilter('ignore')
            def from_bits(kind, rows, cols, bits):
                return np.array(bits, 'int64').astype('u%d' % np.dtype(kind).itemsize).view(kind).reshape(rows, cols)
            def real(x): return x if x.dtype.kind == 'f' else x.astype(float)
            def signs(x): return np.where(x == 0, 1, np.sign(x)) if x.dtype.kind == 'f' else np.maximum(x, 1)
            def labels(x): return (x > 0).sum(axis=1) % 4
            def norm(x, order):
                wide = x.astype(float).ravel() if 1 in x.shape else x.astype(float)
                value = np.nan if np.isnan(wide).any() else np.linalg.norm(wide, order)
                return real(x).dtype.type(value)
            def cov(x):
                shape = x.shape[1], x.shape[1]
                return np.cov(x.T).reshape(shape).astype(real(x).dtype)
            def corr(x):
                shape = x.shape[1], x.shape[1]
                return np.corrcoef(x.T).reshape(shape).astype(real(x).dtype)
            def convolve(x, rows, cols, mode):
                return ndimage.convolve(x.astype(float), np.arange(1.0, rows * cols + 1).reshape(rows, cols), mode=mode)
            def put(x, where, value):
                x = x.copy()
                x[where] = value
                return x
            def print_result(expression):
                try:
                    value = np.ascontiguousarray(np.atleast_2d(eval(expression)))
                except (ValueError, IndexError, TypeError, OverflowError):
                    return print('rejected')
                kind = 'BOOL' if value.dtype == bool else value.dtype.kind.upper() + str(8 * value.itemsize)
                bits = value.view(('i%d' if value.dtype.kind == 'i' else 'u%d') % value.itemsize).astype('int64')
                print(kind, *value.shape, *bits.ravel())
            """;

    private record ComparisonCase(String name, Supplier<Matrix> actual) {}

    private final StringBuilder script = new StringBuilder(PRELUDE);
    private final List<ComparisonCase> cases = new ArrayList<>();

    @TempDir
    Path directory;

    @Test
    void everyCatalogCallMatchesNumPy() throws Exception {
        for (DType type : List.of(DType.BOOL, DType.I8, DType.U32, DType.U64, DType.F16, DType.F32, DType.F64)) {
            addCatalogCases(ContractInputs.createExact(type, 6, 7));
        }
        addCatalogCases(ContractInputs.createWithNaNs(DType.F64, 6, 7));
        for (int[] shape : new int[][] {{1, 1}, {0, 3}, {3, 0}}) {
            addCatalogCases(ContractInputs.createExact(DType.F64, shape[0], shape[1]));
        }
        assertThat(findMismatches()).isEmpty();
    }

    @Test
    void typePromotionAndComparisonMatchNumPy() throws Exception {
        for (DType left : DType.listRealTypes()) {
            Matrix x = defineVariable("x", createEdgeValueRow(left)).t();
            for (DType right : DType.listRealTypes()) {
                Matrix y = defineVariable("y", createEdgeValueRow(right));
                addCase(left + " " + right, "x.T + y", () -> x.add(y));
                addCase(left + " " + right, "x.T < y", () -> x.lt(y));
            }
        }
        assertThat(findMismatches()).isEmpty();
    }

    @Test
    void scalarArithmeticMatchesNumPy() throws Exception {
        for (DType type : DType.listRealTypes()) {
            Matrix x = defineVariable("x", createEdgeValueRow(type));
            String name = type.name();
            addCase(name, "x + 200", () -> x.add(200));
            addCase(name, "x * 0.1", () -> x.mul(0.1));
            addCase(name, "3 - x", () -> x.rsub(3));
            addCase(name, "1 / x", () -> x.rdiv(1));
            addCase(name, "x // -7", () -> x.floorDiv(-7));
            addCase(name, "x % 7", () -> x.mod(7));
            addCase(name, "x % -0.3", () -> x.mod(-0.3));
            addCase(name, "x ** 2", () -> x.pow(2));
            addCase(name, "x ** 3", () -> x.pow(3));
            addCase(name, "x ** 0.5", () -> x.pow(0.5));
            addCase(name, "x ** -1", () -> x.pow(-1));
            addCase(name, "x > -300", () -> x.gt(-300));
            addCase(name, "np.clip(x, -200, 300)", () -> x.clip(-200, 300));
            addCase(name, "-x", x::neg);
            addCase(name, "~x", x::not);
            addCase(name, "np.sqrt(x)", x::sqrt);
            addCase(name, "np.sort(x[:, ::-1])", () -> x.flip(1).sort());
        }
        assertThat(findMismatches()).isEmpty();
    }

    private static ReferenceMatrix createEdgeValueRow(DType type) {
        long[] values = ContractInputs.getEdgeValues(type);
        return new ReferenceMatrix(type, 1, values.length, values);
    }

    private void addCatalogCases(ReferenceMatrix elements) {
        Matrix x = defineVariable("x", elements);
        for (OperationCatalog.Call call : OperationCatalog.getCalls()) {
            addCase(
                    formatShape(x) + " " + elements.type(),
                    call.numpy(),
                    () -> call.call().apply(x));
        }
    }

    private Matrix defineVariable(String variable, ReferenceMatrix elements) {
        DType type = elements.type();
        String kind = type == DType.BOOL ? "?" : type.name().substring(0, 1).toLowerCase(Locale.ROOT) + type.bytes();
        script.append(variable + " = from_bits('" + kind + "', " + elements.rows() + ", " + elements.cols() + ", "
                + Arrays.toString(elements.bits()) + ")\n");
        return elements.toMatrix();
    }

    private void addCase(String inputs, String numpy, Supplier<Matrix> actual) {
        if (!Shard.includes(numpy + inputs)) {
            return;
        }
        script.append("print_result(\"").append(numpy).append("\")\n");
        cases.add(new ComparisonCase(numpy + " of " + inputs, actual));
    }

    private List<String> findMismatches() throws IOException {
        Path file = Files.writeString(directory.resolve("cases.py"), script);
        List<String> numpyResults = TestCommand.of(directory, Prerequisites.requirePython("numpy", "scipy"), file)
                .runSuccessfully("")
                .out()
                .lines()
                .toList();
        assertThat(numpyResults).hasSameSizeAs(cases);
        return IntStream.range(0, numpyResults.size())
                .mapToObj(index -> findMismatch(cases.get(index), numpyResults.get(index))
                        .map(text -> cases.get(index).name() + ": " + text))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<String> findMismatch(ComparisonCase comparison, String numpyResult) {
        ReferenceMatrix actual;
        try {
            actual = ReferenceMatrix.read(captureNode(comparison.actual().get()));
        } catch (QuadrilleException error) {
            return numpyResult.equals(REJECTED) ? Optional.empty() : Optional.of(error.getMessage());
        }
        if (numpyResult.equals(REJECTED)) {
            return Optional.of("NumPy raises an error");
        }
        String[] tokens = numpyResult.split(" ");
        long[] bits = Arrays.stream(tokens).skip(3).mapToLong(Long::parseLong).toArray();
        ReferenceMatrix expected = new ReferenceMatrix(
                DType.valueOf(tokens[0]), Integer.parseInt(tokens[1]), Integer.parseInt(tokens[2]), bits);
        return actual.findMismatch(expected, 8, 1);
    }
}

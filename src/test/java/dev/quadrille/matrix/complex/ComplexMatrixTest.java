package dev.quadrille.matrix.complex;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Norm;
import dev.quadrille.testing.NumPyComparison;
import dev.quadrille.testing.OnEveryDevice;
import dev.quadrille.testing.Prerequisites;
import dev.quadrille.testing.TestCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ComplexMatrixTest {
    private static final Map<String, UnaryOperator<Matrix>> FUNCTIONS = Map.ofEntries(
            Map.entry("sqrt", Matrix::sqrt),
            Map.entry("exp", Matrix::exp),
            Map.entry("log", Matrix::log),
            Map.entry("sin", Matrix::sin),
            Map.entry("cos", Matrix::cos),
            Map.entry("tan", Matrix::tan),
            Map.entry("sinh", Matrix::sinh),
            Map.entry("cosh", Matrix::cosh),
            Map.entry("tanh", Matrix::tanh),
            Map.entry("arcsin", Matrix::asin),
            Map.entry("arccos", Matrix::acos),
            Map.entry("arctan", Matrix::atan),
            Map.entry("arcsinh", Matrix::asinh),
            Map.entry("arccosh", Matrix::acosh),
            Map.entry("arctanh", Matrix::atanh),
            Map.entry("abs", Matrix::abs),
            Map.entry("angle", Matrix::angle));

    private final NumPyComparison numpy = new NumPyComparison();

    @TempDir
    private Path directory;

    @OnEveryDevice(hasManyKernels = true)
    void elementaryFunctionsHaveNumPyBranchCutsAndSignedZeros() {
        Matrix magnitudes = column(0, 1e-300, 1e-9, 0.3, 1, 1.0000001, 2.5, 30, 700);
        Matrix parts = vstack(magnitudes, magnitudes.neg());
        Matrix z = numpy.define("z", complex(parts, parts.t()).eval());
        numpy.expectEachElement(z.mul(-2), "z * -2");
        numpy.expectEachElement(z.div(-2), "z / -2");
        numpy.expectEachElement(z.rsub(1), "1 - z");
        FUNCTIONS.forEach((name, function) -> numpy.expectEachElement(function.apply(z), "np." + name + "(z)"));
        numpy.verify(directory);
    }

    @OnEveryDevice(hasManyKernels = true)
    void extremeMagnitudesDoNotOverflow() {
        Matrix parts = column(1.2e308, -3e200, 1e-310, -1e-200, 1);
        Matrix z = numpy.define("z", complex(parts, parts.t()).eval());
        for (String name : List.of("abs", "sqrt", "log")) {
            numpy.expectEachElement(FUNCTIONS.get(name).apply(z), "np." + name + "(z)");
        }
        numpy.expect(z.div(z), "np.ones_like(z)");
        numpy.verify(directory);
    }

    @OnEveryDevice(hasManyKernels = true)
    void arithmeticAndReductionsMatchNumPy() {
        seed(1);
        for (DType type : List.of(DType.C128, DType.C64)) {
            Matrix z = numpy.define(
                    type.name(),
                    complex(randn(2, 3, 5), randn(2, 3, 5)).to(type).eval());
            numpy.execute("z = " + type + "; w = z[0]");
            Matrix w = z.slice("0");
            numpy.expect(z.div(w).rsub(2).mul(complex(0, 1)), "(2 - z / w) * 1j");
            numpy.expect(z.pow(w).add(z.pow(-3)).add(z.pow(1.5)), "z ** w + z ** -3 + z ** 1.5");
            numpy.expect(z.expm1().add(z.log1p()).add(z.sign()), "np.expm1(z) + np.log1p(z) + z / abs(z)");
            numpy.expect(z.matmul(w.h()), "z @ w.conj().T");
            numpy.expect(z.prod(2), "z.prod(2, keepdims=True)");
            numpy.expect(w.cumprod(1), "w.cumprod(1)");
            numpy.expect(z.std(1), "z.std(1, keepdims=True)");
            numpy.expect(w.norm(Norm.TWO), "np.linalg.norm(w, 2)");
            numpy.expect(
                    where(w.real().gt(0), w, 2).pad(1, 0, 0, 1, 3.0),
                    "np.pad(np.where(w.real > 0, w, 2), [(1, 0), (0, 1)], constant_values=3)");
            numpy.expect(z.eq(w), "z == w");
        }
        numpy.verify(directory);
    }

    @OnEveryDevice(hasManyKernels = true)
    void gradientOfRealLossMatchesFiniteDifferences() {
        seed(1);
        Matrix z = vstack(complex(randn(3, 2), randn(3, 2)), complex(row(0.5, 0), row(1e-3, 0.5)))
                .eval();
        Matrix direction = complex(randn(4, 2), randn(4, 2)).eval();
        List<UnaryOperator<Matrix>> functions = new ArrayList<>(FUNCTIONS.values());
        functions.add(x -> x.div(x.conj().add(2)).matmul(x.h()));
        for (UnaryOperator<Matrix> function : functions) {
            UnaryOperator<Matrix> loss =
                    x -> function.apply(x).mul(complex(1, 2)).real().sum();
            double expected = loss.apply(z.add(direction.mul(1e-6)))
                            .sub(loss.apply(z.sub(direction.mul(1e-6))))
                            .item()
                    / 2e-6;

            assertThat(grad(loss.apply(z), z).conj().mul(direction).real().sum().item())
                    .isCloseTo(expected, within(1e-6));
        }
    }

    @Test
    void partsAreIndependentValues() {
        Matrix x = row(1, 2);
        Matrix z = complex(x, x);
        Matrix conjugate = z.conj();

        z.real().set(0, 0, 9);
        z.set(0, 1, complex(5, 6)).addInPlace(complex(0, 1));

        assertElements(hstack(z.real(), z.imag()), "1 5 2 7");
        assertElements(hstack(x, conjugate.real()), "1 2 1 2");
    }

    @OnEveryDevice(hasManyKernels = true)
    void composedFunctionsUseBothParts() {
        Matrix z = complex(row(1.26, Double.NaN), row(-2.34, Double.POSITIVE_INFINITY));

        assertElements(z.round(1).imag(), "-2.3 inf");
        assertElements(z.fillNaN(7).imag(), "-2.34 0");
        assertElements(z.isInf(), "0 1");
        assertFails(ErrorCode.UNSUPPORTED, () -> pca(vstack(z, z)), "pca: needs real elements");
    }

    @Test
    void formulaNumbersCombineWithComplexAndBatchedOperands() {
        Map<String, Matrix> variables = Map.of("x", ones(2, 1, 2, DType.F32));

        Matrix result = calc("(1 + 2j) * (3 - x)", variables);

        assertThat(result.dtype()).isEqualTo(DType.C64);
        assertElements(hstack(result.real().slice("1"), result.imag().slice("1")), "2 2 4 4");
    }

    @Test
    void partsArePrintedAligned() {
        assertThat(complex(column(1.5, -2), column(2, -10)).toString().lines().skip(1))
                .containsExactly("   1.5 +2j", "  -2.0-10j");
    }

    @Test
    void filesRoundTrip() throws IOException {
        Matrix z = complex(matrix("1 2 3; 4 5 6"), row(0.1, -0.2, 0));
        for (String name : List.of("z.npy", "z.npz", "z.mtx")) {
            save(z, directory.resolve(name));
            assertThat(load(directory.resolve(name)).allClose(z, 0, 0)).as(name).isTrue();
        }
        Path hermitian = Files.writeString(
                directory.resolve("h.mtx"), "%%MatrixMarket matrix coordinate complex hermitian\n2 2 1\n2 1 3 4\n");
        assertElements(load(hermitian).imag(), "0 -4; 4 0");

        TestCommand.of(directory, Prerequisites.requirePython("numpy"), "-").runSuccessfully("""
                import numpy as np
                np.save('f.npy', np.asfortranarray((np.arange(24) * (1 - 2j)).reshape(2, 3, 4).astype('>c8')))
                """);
        Matrix loaded = load(directory.resolve("f.npy"));
        assertThat(loaded.dtype()).isEqualTo(DType.C64);
        assertThat(loaded.imag().toVector())
                .isEqualTo(arange(24).mul(complex(1, -2)).imag().toVector());
    }

    @Test
    void realOnlyOperationsAreRejected() {
        Matrix z = complex(row(1, 2), 1);

        assertFails(ErrorCode.UNSUPPORTED, () -> z.get(0, 0), "get: needs real elements", "C128");
        assertFails(ErrorCode.UNSUPPORTED, z::max, "max: needs real elements");
        assertFails(ErrorCode.UNSUPPORTED, z::sort, "sort: needs real elements");
        assertFails(ErrorCode.UNSUPPORTED, () -> z.lt(1), "lt: needs real elements");
        assertFails(ErrorCode.UNSUPPORTED, () -> row(1, 2).assign(z), "assign: needs real elements");
        assertFails(ErrorCode.UNSUPPORTED, () -> z.to(DType.F64), "imaginary part");
        assertFails(ErrorCode.UNSUPPORTED, () -> plot(z), "plot: cannot draw a C128 matrix", "abs()");
    }
}

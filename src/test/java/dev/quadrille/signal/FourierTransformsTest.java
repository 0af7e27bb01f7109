package dev.quadrille.signal;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.matrix.MatrixInternals.getDevice;
import static dev.quadrille.matrix.MatrixInternals.getPlanes;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.quadrille.device.FftLibrary;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Lists;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import dev.quadrille.matrix.complex.Interleaving;
import dev.quadrille.testing.NumPyComparison;
import dev.quadrille.testing.OnEveryDevice;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FourierTransformsTest {
    private final NumPyComparison numpy = new NumPyComparison();

    @TempDir
    private Path directory;

    private int inputCount;

    @Test
    void cpuLibraryMatchesNumPyForEveryRadixAndLayout() {
        seed(1);
        for (long length : new long[] {1, 2, 5, 8, 12, 32, 34, 91, 128, 330, 2048, 3000, 10_007, 1 << 17}) {
            expectTransforms(createInput(length, 1).on("cpu"), 0);
        }
        for (long length : new long[] {3, 37, 60, 2048}) {
            expectTransforms(createInput(19, length).on("cpu"), 1);
            expectTransforms(createInput(2, length, 11).on("cpu"), 1);
            expectTransforms(createInput(length, 2).on("cpu"), 0);
            Matrix narrow = createInput(19, length).on("cpu").to(DType.C64);
            expectTransforms(numpy.define("input" + inputCount, narrow), 1);
        }
        numpy.verify(directory);
    }

    @OnEveryDevice
    void compositeAndPrimeLengthsMatchNumPy() {
        seed(1);
        for (long length : new long[] {17 * 8, 67}) {
            Matrix x = createInput(3, length);
            numpy.expect(ifft(x, 1), "np.fft.ifft(input" + inputCount + ")");
        }
        numpy.verify(directory);
    }

    @OnEveryDevice(hasManyKernels = true)
    void transformsOfSeveralAxesMatchNumPy() {
        seed(1);
        Matrix x = createInput(4, 6, 37);
        numpy.expect(fftn(x), "np.fft.fftn(input1)");
        numpy.expect(ifft2(x.permute(0, 2, 1)), "np.fft.ifft2(input1.transpose(0, 2, 1))");
        numpy.expect(fft(fft(x.slice("0"), 0).eval(), 1), "np.fft.fft2(input1[0])");
        numpy.expect(rfft(x.real(), 2), "np.fft.rfft(input1.real)");
        numpy.expect(fft(x.real().to(DType.F32), 1), "np.fft.fft(input1.real.astype('f4'), axis=1)");
        numpy.verify(directory);
    }

    @Test
    void interleavedLibraryGivesSameValuesAndGradients() {
        seed(1);
        Matrix z = createInput(2, 3, 4).on("cpu");
        Matrix weights = createInput(2, 3, 4).on("cpu");
        Matrix spectrum = InterleavedDft.transform(z, FftLibrary.Kind.FORWARD);
        Matrix actual = InterleavedDft.transform(spectrum, FftLibrary.Kind.FORWARD)
                .add(InterleavedDft.transform(z.imag(), FftLibrary.Kind.INVERSE));
        Matrix expectedSpectrum = fft(z, 2);
        Matrix expected = fft(expectedSpectrum, 2).add(ifft(z.imag(), 2));
        UnaryOperator<Matrix> loss = x -> x.mul(weights).real().sum();

        assertThat(actual.allClose(expected)).isTrue();
        assertThat(grad(loss.apply(actual), z).allClose(grad(loss.apply(expected), z)))
                .isTrue();
        assertThat(grad(loss.apply(actual), spectrum).allClose(grad(loss.apply(expected), expectedSpectrum)))
                .isTrue();
        Matrix real = z.real();
        assertThat(grad(
                                InterleavedDft.transform(real, FftLibrary.Kind.HALF_SPECTRUM)
                                        .abs()
                                        .sum(),
                                real)
                        .allClose(grad(rfft(real, 2).abs().sum(), real)))
                .isTrue();
    }

    @Test
    void interleavedRealInverseKeepsItsInput() {
        seed(1);
        Matrix z = createInput(2, 3, 5).on("cpu").eval();
        Matrix actual = InterleavedDft.transform(z, FftLibrary.Kind.REAL_INVERSE);
        Matrix expected = irfft(z, 2);

        assertThat(actual.allClose(expected)).isTrue();
        assertThat(grad(actual.pow(3).sum(), z).allClose(grad(expected.pow(3).sum(), z)))
                .isTrue();
    }

    @Test
    void interleavedRealInverseOfColumnsKeepsImaginaryParts() {
        seed(1);
        for (Matrix input : List.of(createInput(5, 1), createInput(3, 5, 1))) {
            Matrix z = input.on("cpu").eval();
            int axis = z.ndim() - 2;
            Matrix actual = LibraryFft.tryTransform(new InterleavedDft(), z, axis, 1, FftLibrary.Kind.REAL_INVERSE)
                    .orElseThrow();

            assertThat(actual.allClose(irfft(z, axis))).isTrue();
        }
    }

    @OnEveryDevice
    void evaluatingComplexMatrixKeepsGradientsAndScopes() {
        Matrix x = matrix("1 2; 3 4").eval();
        Matrix unused = complex(x, x.mul(2)).eval();
        Matrix used = complex(x, x.mul(2));
        Matrix loss = used.imag().sum();
        used.eval();
        Matrix outer = complex(x, x.mul(3));
        scope(() -> {
            outer.eval();
        });

        assertThat(grad(unused.imag().sum(), x).toVector()).containsOnly(2);
        assertThat(grad(unused.imag().sum(), unused).imag().toVector()).containsOnly(1);
        assertThat(grad(loss, used).imag().toVector()).containsOnly(1);
        assertThat(outer.imag().toVector()).containsExactly(3, 6, 9, 12);
        assertThat(Interleaving.findSource(Lists.map(getPlanes(unused), MatrixInternals::peekNode))
                        .isPresent())
                .isEqualTo(!getDevice(x).isHost());
    }

    @OnEveryDevice(hasManyKernels = true)
    void realTransformsAndFrequenciesMatchNumPy() {
        seed(1);
        Matrix x = numpy.define("x", randn(10, 9).eval());
        numpy.expect(rfft(x, 1), "np.fft.rfft(x)");
        numpy.expect(irfft(rfft(x, 1), 1, 9), "x");
        for (long length : new long[] {4, 16, 30}) {
            numpy.expect(rfft(x, 1, length), "np.fft.rfft(x, " + length + ")");
        }
        for (long[] shape : new long[][] {{1, 34}, {3, 74}, {5, 64}, {19, 31}, {1, 20_000}}) {
            Matrix z = createInput(shape);
            Matrix narrow = z.real().to(DType.F32);
            String name = "input" + inputCount;
            numpy.expect(rfft(z.real(), 1), "np.fft.rfft(" + name + ".real)");
            numpy.expect(irfft(z, 1), "np.fft.irfft(" + name + ")");
            numpy.expect(irfft(z.imag(), 1), "np.fft.irfft(" + name + ".imag)");
            numpy.expect(irfft(rfft(narrow, 1), 1, shape[1]), name + ".real.astype('f4')");
        }
        numpy.expect(irfft(x, 0), "np.fft.irfft(x, axis=0)");
        numpy.expect(rfft2(x), "np.fft.rfft2(x)");
        numpy.expect(irfft2(rfft2(x), 9), "x");
        numpy.expect(ifft2(x), "np.fft.ifft2(x)");
        numpy.expect(fft(x, 0, 16), "np.fft.fft(x, 16, 0)");
        numpy.expect(fftshift(x), "np.fft.fftshift(x)");
        numpy.expect(ifftshift(x, 1), "np.fft.ifftshift(x, 1)");
        numpy.expect(vstack(fftfreq(5, 0.1), fftfreq(4)), "np.r_[np.fft.fftfreq(5, 0.1), np.fft.fftfreq(4)]");
        numpy.expect(rfftfreq(5, 2), "np.fft.rfftfreq(5, 2)");
        numpy.verify(directory);
        assertElements(fft(row(1, 1, 1, 1)).abs(), "4 0 0 0");
    }

    @OnEveryDevice(hasManyKernels = true)
    void convolutionWindowsAndSpectraMatchSciPy() {
        seed(1);
        Matrix x =
                numpy.define("x", randn(600, 2).withColumnNames("left", "right").eval());
        Matrix kernel = numpy.define("kernel", randn(4, 2).eval());
        for (ConvolutionMode mode : ConvolutionMode.values()) {
            numpy.expect(fftConvolve(x, kernel, mode), "scipy.signal.fftconvolve(x, kernel, '" + mode + "'.lower())");
        }
        numpy.expect(fftConvolve(column(1, 2, 3), row(1, 1)), "[1.0, 3, 5, 3]");
        numpy.expect(
                hstack(hann(6), hamming(6), blackman(6), bartlett(6), kaiser(6, 8), tukey(6, 0.5)),
                "np.c_[np.hanning(6), np.hamming(6), np.blackman(6), np.bartlett(6), np.kaiser(6, 8),"
                        + " scipy.signal.windows.tukey(6, 0.5)]");
        numpy.expect(welch(x, 50).power(), "scipy.signal.welch(x, 50, axis=0)[1]");
        numpy.expect(welch(complex(x, 1), 50, 33).power(), "scipy.signal.welch(x + 1j, 50, nperseg=33, axis=0)[1]");
        Spectrogram spectrogram = spectrogram(x.col(0), 50, 64);
        numpy.execute("f, t, power = scipy.signal.spectrogram(x[:, 0], 50, nperseg=64)");
        numpy.expect(spectrogram.frequencies(), "f");
        numpy.expect(spectrogram.times(), "t");
        numpy.expect(spectrogram.power(), "power");
        numpy.verify(directory);
        assertThat(welch(x, 50).power().columnNames()).containsExactly("left", "right");
    }

    @OnEveryDevice(hasManyKernels = true)
    void gradientPassesThroughTransforms() {
        seed(1);
        Matrix z = createInput(6, 8);
        Matrix direction = createInput(6, 8);
        Matrix weights = createInput(6, 8);
        UnaryOperator<Matrix> loss = x -> ifft(fft(x, 0).mul(weights), 1)
                .add(fft2(x.imag()))
                .add(rfft(x.real(), 1, 14))
                .add(irfft(x.flatten(), 0, 48).reshape(6, 8))
                .add(irfft(x.flatten(), 0).head(48).reshape(6, 8))
                .abs()
                .sum();
        double expected = loss.apply(z.add(direction.mul(1e-6)))
                        .sub(loss.apply(z.sub(direction.mul(1e-6))))
                        .item()
                / 2e-6;

        assertThat(grad(loss.apply(z), z).conj().mul(direction).real().sum().item())
                .isCloseTo(expected, within(1e-6));
    }

    @Test
    void compiledLoopTransformsComplexVolume() {
        Matrix volume = createInput(2, 3, 4);

        Matrix reversedTwice = forLoop(4, volume, (_, state) -> fft(state, 1).div(Math.sqrt(3)));

        assertThat(reversedTwice.allClose(volume)).isTrue();
    }

    @Test
    void invalidArgumentsAreRejected() {
        assertFails(ErrorCode.BAD_ARGUMENT, () -> fft(zeros(2, 3)), "fft", "needs an axis");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> fft(zeros(0, 3), 0), "axis 0");
        assertFails(ErrorCode.UNSUPPORTED, () -> rfft(complex(row(1, 2), 0)), "use fft");
        assertFails(ErrorCode.BAD_ARGUMENT, () -> welch(zeros(10, 1), 1, 20), "20", "10 samples");
    }

    private void expectTransforms(Matrix x, int axis) {
        numpy.expect(fft(x, axis), "np.fft.fft(input%d, axis=%d)".formatted(inputCount, axis));
        numpy.expect(ifft(x.real(), axis), "np.fft.ifft(input%d.real, axis=%d)".formatted(inputCount, axis));
    }

    private Matrix createInput(long... shape) {
        return numpy.define(
                "input" + ++inputCount, complex(randn(shape), randn(shape)).eval());
    }
}

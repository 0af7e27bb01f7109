package dev.quadrille.functions;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.Vectors;
import dev.quadrille.matrix.tensor.Shapes;
import dev.quadrille.signal.ConvolutionMode;
import dev.quadrille.signal.FftConvolution;
import dev.quadrille.signal.FourierTransforms;
import dev.quadrille.signal.PowerSpectrum;
import dev.quadrille.signal.SignalWindows;
import dev.quadrille.signal.SpectralEstimates;
import dev.quadrille.signal.Spectrogram;

/** The free functions for Fourier transforms and spectra. Scaling and the order of frequencies are NumPy's. */
public class SignalFunctions extends LoopFunctions {
    protected SignalFunctions() {}

    /**
     * The discrete Fourier transform of the vector {@code x}, of any length.
     * {@snippet :
     * fft(column(1, 2, 3, 4))
     * }
     */
    public static Matrix fft(Matrix x) {
        return fft(x, Vectors.getVectorAxis("fft", x));
    }

    /** The discrete Fourier transform of {@code x} along {@code axis}. */
    public static Matrix fft(Matrix x, int axis) {
        return FourierTransforms.transform("fft", x, axis, false);
    }

    /** As {@code fft} along {@code axis}, after truncating {@code x} or padding it with zeros to length {@code n}. */
    public static Matrix fft(Matrix x, int axis, long n) {
        return fft(FourierTransforms.resize("fft", x, axis, n), axis);
    }

    /**
     * The Fourier transform of {@code x} along its last two axes.
     * {@snippet :
     * fft2(eye(4))
     * }
     */
    public static Matrix fft2(Matrix x) {
        return FourierTransforms.transformLastAxes("fft2", x, 2, false);
    }

    /**
     * The Fourier transform of {@code x} along every axis.
     * {@snippet :
     * fftn(ones(2, 2, 2))
     * }
     */
    public static Matrix fftn(Matrix x) {
        return FourierTransforms.transformLastAxes("fftn", x, x.ndim(), false);
    }

    /**
     * Moves frequency 0 to the centre of every axis of {@code x}.
     * {@snippet :
     * fftshift(fftfreq(5))
     * }
     */
    public static Matrix fftshift(Matrix x) {
        return FourierTransforms.shiftAllAxes(x, false);
    }

    /** Moves frequency 0 to the centre of {@code axis} of {@code x}. */
    public static Matrix fftshift(Matrix x, int axis) {
        return FourierTransforms.shift(x, axis, false);
    }

    /**
     * The inverse discrete Fourier transform, which divides by the length, of the vector {@code x}, of any length.
     * {@snippet :
     * ifft(fft(column(1, 2, 3, 4))).real()
     * }
     */
    public static Matrix ifft(Matrix x) {
        return ifft(x, Vectors.getVectorAxis("ifft", x));
    }

    /** The inverse discrete Fourier transform, which divides by the length, of {@code x} along {@code axis}. */
    public static Matrix ifft(Matrix x, int axis) {
        return FourierTransforms.transform("ifft", x, axis, true);
    }

    /**
     * As {@code ifft} along {@code axis}, after truncating {@code x} or padding it with zeros to length {@code n}.
     */
    public static Matrix ifft(Matrix x, int axis, long n) {
        return ifft(FourierTransforms.resize("ifft", x, axis, n), axis);
    }

    /**
     * The inverse Fourier transform of {@code x} along its last two axes.
     * {@snippet :
     * ifft2(eye(4))
     * }
     */
    public static Matrix ifft2(Matrix x) {
        return FourierTransforms.transformLastAxes("ifft2", x, 2, true);
    }

    /**
     * The inverse Fourier transform of {@code x} along every axis.
     * {@snippet :
     * ifftn(ones(2, 2, 2))
     * }
     */
    public static Matrix ifftn(Matrix x) {
        return FourierTransforms.transformLastAxes("ifftn", x, x.ndim(), true);
    }

    /**
     * Moves frequency 0 from the centre back to the start of every axis of {@code x}.
     * {@snippet :
     * ifftshift(column(-2, -1, 0, 1, 2))
     * }
     */
    public static Matrix ifftshift(Matrix x) {
        return FourierTransforms.shiftAllAxes(x, true);
    }

    /** Moves frequency 0 from the centre back to the start of {@code axis} of {@code x}. */
    public static Matrix ifftshift(Matrix x, int axis) {
        return FourierTransforms.shift(x, axis, true);
    }

    /**
     * The Fourier transform of the real vector {@code x}, at its n / 2 + 1 non-negative frequencies.
     * {@snippet :
     * rfft(column(1, 2, 3, 4))
     * }
     */
    public static Matrix rfft(Matrix x) {
        return rfft(x, Vectors.getVectorAxis("rfft", x));
    }

    /** The Fourier transform of the real {@code x} along {@code axis}, at the non-negative frequencies. */
    public static Matrix rfft(Matrix x, int axis) {
        return FourierTransforms.transformReal(x, axis);
    }

    /**
     * As {@code rfft} along {@code axis}, after truncating {@code x} or padding it with zeros to length {@code n}.
     */
    public static Matrix rfft(Matrix x, int axis, long n) {
        return rfft(FourierTransforms.resize("rfft", x, axis, n), axis);
    }

    /**
     * The inverse of {@code rfft} for a vector {@code x}; the result is real and has an even length.
     * {@snippet :
     * irfft(rfft(column(1, 2, 3, 4)))
     * }
     */
    public static Matrix irfft(Matrix x) {
        return irfft(x, Vectors.getVectorAxis("irfft", x));
    }

    /** The inverse of {@code rfft} along {@code axis} of {@code x}; the result has an even length. */
    public static Matrix irfft(Matrix x, int axis) {
        return irfft(x, axis, 2 * (x.shape()[Shapes.resolveAxis("irfft", axis, x.ndim())] - 1));
    }

    /**
     * The inverse of {@code rfft} along {@code axis} of {@code x}, for a result of length {@code n}, which may be odd.
     */
    public static Matrix irfft(Matrix x, int axis, long n) {
        return FourierTransforms.invertReal(x, axis, n);
    }

    /** The transform of real {@code x} along its last two axes, with the non-negative frequencies of the last. */
    public static Matrix rfft2(Matrix x) {
        return fft(rfft(x, -1), -2);
    }

    /** The real matrix whose {@code rfft2} is {@code x}, with an even number of columns. */
    public static Matrix irfft2(Matrix x) {
        return irfft(ifft(x, -2), -1);
    }

    /** The real matrix of {@code n} columns whose {@code rfft2} is {@code x}. */
    public static Matrix irfft2(Matrix x, long n) {
        return irfft(ifft(x, -2), -1, n);
    }

    /** The column of the frequencies of {@code fft} for {@code n} samples, in cycles per sample. */
    public static Matrix fftfreq(long n) {
        return fftfreq(n, 1);
    }

    /**
     * The column of the frequencies of {@code fft} for {@code n} samples that are {@code d} apart.
     * {@snippet :
     * fftfreq(8, 0.1)
     * }
     */
    public static Matrix fftfreq(long n, double d) {
        return FourierTransforms.listFrequencies("fftfreq", n, d, false);
    }

    /** The column of the frequencies of {@code rfft} for {@code n} samples, in cycles per sample. */
    public static Matrix rfftfreq(long n) {
        return rfftfreq(n, 1);
    }

    /**
     * The column of the frequencies of {@code rfft} for {@code n} samples that are {@code d} apart.
     * {@snippet :
     * rfftfreq(8, 0.1)
     * }
     */
    public static Matrix rfftfreq(long n, double d) {
        return FourierTransforms.listFrequencies("rfftfreq", n, d, true);
    }

    /**
     * The full linear convolution of {@code a} and {@code b} along every axis, by FFT.
     * {@snippet :
     * fftConvolve(row(1, 2, 3), row(1, 1))
     * }
     */
    public static Matrix fftConvolve(Matrix a, Matrix b) {
        return fftConvolve(a, b, ConvolutionMode.FULL);
    }

    /** The part {@code mode} of the linear convolution of {@code a} and {@code b}, by FFT. */
    public static Matrix fftConvolve(Matrix a, Matrix b, ConvolutionMode mode) {
        return FftConvolution.convolve(a, b, mode);
    }

    /**
     * The symmetric Hann window of {@code n} points, as a column.
     * {@snippet :
     * hann(5)
     * }
     */
    public static Matrix hann(long n) {
        return SignalWindows.createCosineSum("hann", n, 0.5, 0.5);
    }

    /**
     * The symmetric Hamming window of {@code n} points, as a column.
     * {@snippet :
     * hamming(5)
     * }
     */
    public static Matrix hamming(long n) {
        return SignalWindows.createCosineSum("hamming", n, 0.54, 0.46);
    }

    /**
     * The symmetric Blackman window of {@code n} points, as a column.
     * {@snippet :
     * blackman(5)
     * }
     */
    public static Matrix blackman(long n) {
        return SignalWindows.createCosineSum("blackman", n, 0.42, 0.5, 0.08);
    }

    /**
     * The triangular Bartlett window of {@code n} points, as a column.
     * {@snippet :
     * bartlett(5)
     * }
     */
    public static Matrix bartlett(long n) {
        return SignalWindows.createBartlett(n);
    }

    /**
     * The Tukey window of {@code n} points, as a column; {@code alpha}, from 0 to 1, is the tapered fraction.
     * {@snippet :
     * tukey(7, 0.5)
     * }
     */
    public static Matrix tukey(long n, double alpha) {
        return SignalWindows.createTukey(n, alpha);
    }

    /**
     * The Kaiser window of {@code n} points, as a column; a larger {@code beta} gives lower side lobes.
     * {@snippet :
     * kaiser(5, 8.6)
     * }
     */
    public static Matrix kaiser(long n, double beta) {
        return SignalWindows.createKaiser(n, beta);
    }

    /**
     * The power spectral density of the vector {@code x}, or of each of its columns, by Welch's method. {@code fs} is
     * the sample rate. Segments have up to 256 samples, with Hann windows that overlap by half.
     * {@snippet :
     * welch(arange(2000).mul(0.8).sin(), 100).power()
     * }
     */
    public static PowerSpectrum welch(Matrix x, double fs) {
        return welch(x, fs, SpectralEstimates.chooseSegmentLength(x));
    }

    /** As {@code welch} at the sample rate {@code fs}, with segments of {@code nperseg} samples. */
    public static PowerSpectrum welch(Matrix x, double fs, long nperseg) {
        return SpectralEstimates.computeWelch(x, fs, nperseg);
    }

    /**
     * As {@code welch}, with segments that are multiplied by the vector {@code window} and share {@code noverlap}
     * samples.
     */
    public static PowerSpectrum welch(Matrix x, double fs, Matrix window, long noverlap) {
        return SpectralEstimates.computeWelch(x, fs, window, noverlap);
    }

    /**
     * The power spectral density of the vector {@code x} over time. {@code fs} is the sample rate. Segments have up to
     * 256 samples, with Tukey windows that overlap by an eighth.
     * {@snippet :
     * spectrogram(arange(2000).mul(0.8).sin(), 100).power()
     * }
     */
    public static Spectrogram spectrogram(Matrix x, double fs) {
        return spectrogram(x, fs, SpectralEstimates.chooseSegmentLength(x));
    }

    /** As {@code spectrogram} at the sample rate {@code fs}, with segments of {@code nperseg} samples. */
    public static Spectrogram spectrogram(Matrix x, double fs, long nperseg) {
        return SpectralEstimates.computeSpectrogram(x, fs, nperseg);
    }

    /**
     * As {@code spectrogram}, with segments that are multiplied by the vector {@code window} and share
     * {@code noverlap} samples.
     */
    public static Spectrogram spectrogram(Matrix x, double fs, Matrix window, long noverlap) {
        return SpectralEstimates.computeSpectrogram(x, fs, window, noverlap);
    }
}

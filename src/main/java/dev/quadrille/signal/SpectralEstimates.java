package dev.quadrille.signal;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.findComposite;
import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.matrix.MatrixInternals.getDevice;
import static dev.quadrille.matrix.complex.ComplexParts.isComplex;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Leaves;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.complex.ComplexParts;
import dev.quadrille.matrix.ops.MatrixFactory;
import dev.quadrille.matrix.ops.Vectors;
import java.util.Objects;

/** Power spectral densities from overlapping, windowed segments whose means are removed, as in SciPy. */
public final class SpectralEstimates {
    /** SciPy's default {@code nperseg}. */
    private static final long DEFAULT_SEGMENT_LENGTH = 256;

    private static final double SPECTROGRAM_TUKEY_ALPHA = 0.25;
    private static final long SPECTROGRAM_OVERLAP_DIVISOR = 8;

    private SpectralEstimates() {}

    /** The default segment length for {@code signal}. */
    public static long chooseSegmentLength(Matrix signal) {
        return Math.clamp(toColumns(signal).rows(), 1, DEFAULT_SEGMENT_LENGTH);
    }

    /** Welch's estimate with a periodic Hann window and half overlap. */
    public static PowerSpectrum computeWelch(Matrix signal, double sampleRate, long segmentLength) {
        requireSegment("welch", signal, segmentLength);
        Matrix window = SignalWindows.createCosineSum("welch", segmentLength + 1, 0.5, 0.5);
        return computeWelch(signal, sampleRate, toPeriodic(window), segmentLength / 2);
    }

    /** Welch's estimate of each column of {@code signal}, with segments as long as {@code window}. */
    public static PowerSpectrum computeWelch(Matrix signal, double sampleRate, Matrix window, long overlap) {
        Matrix columns = toColumns(signal);
        Matrix densities = computeDensities("welch", columns, sampleRate, window, overlap);
        Matrix power = densities.mean(1).squeeze(1).t().withColumnNames(columns.columnNames());
        return new PowerSpectrum(listFrequencies(signal, sampleRate, window), power);
    }

    /** The spectrogram with a periodic Tukey window and an eighth of overlap. */
    public static Spectrogram computeSpectrogram(Matrix signal, double sampleRate, long segmentLength) {
        requireSegment("spectrogram", signal, segmentLength);
        Matrix window = toPeriodic(SignalWindows.createTukey(segmentLength + 1, SPECTROGRAM_TUKEY_ALPHA));
        return computeSpectrogram(signal, sampleRate, window, segmentLength / SPECTROGRAM_OVERLAP_DIVISOR);
    }

    /** The density of each segment of the vector {@code signal}, with segments as long as {@code window}. */
    public static Spectrogram computeSpectrogram(Matrix signal, double sampleRate, Matrix window, long overlap) {
        if (toColumns(signal).cols() != 1) {
            throw new QuadrilleException(
                    ErrorCode.COLUMN_EXPECTED,
                    "spectrogram",
                    "x is " + formatShape(signal) + " but must be a vector; select a channel with col(j)");
        }
        Matrix power = computeDensities("spectrogram", toColumns(signal), sampleRate, window, overlap)
                .squeeze(0)
                .t();
        Matrix times = MatrixFactory.arange(0, (double) power.cols(), 1)
                .mul(window.size() - overlap)
                .add(window.size() / 2.0)
                .div(sampleRate);
        return new Spectrogram(listFrequencies(signal, sampleRate, window), times, power);
    }

    /** Returns channels x segments x frequencies. */
    private static Matrix computeDensities(
            String operation, Matrix columns, double sampleRate, Matrix window, long overlap) {
        long length = window.size();
        requireSegment(operation, columns, length);
        if (!(sampleRate > 0 && Double.isFinite(sampleRate)) || overlap < 0 || overlap >= length) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    operation,
                    "fs is " + sampleRate + " and noverlap is " + overlap
                            + ", but fs must be positive and noverlap from 0 to " + (length - 1));
        }
        DType partType = ComplexParts.getComplexType(columns.dtype()).partType();
        Matrix weights = Matrix.of(
                        Vectors.requireVectorAsColumn(operation, ErrorCode.COLUMN_EXPECTED, captureNode(window)))
                .t()
                .to(partType);
        long step = length - overlap;
        Matrix starts = Matrix.of(Leaves.iota(getDevice(columns), (columns.rows() - overlap) / step, 1));
        Matrix indices = starts.mul(step).add(Matrix.of(Leaves.iota(getDevice(columns), 1, length)));
        Matrix segments = columns.t().takeCols(indices.flatten()).reshape(columns.cols(), starts.rows(), length);
        Matrix windowed = segments.sub(segments.mean(2)).mul(weights);
        Matrix spectrum = isComplex(columns)
                ? FourierTransforms.transform(operation, windowed, 2, false)
                : FourierTransforms.transformReal(windowed, 2);
        Matrix density = spectrum.real()
                .square()
                .add(spectrum.imag().square())
                .div(weights.square().sum().mul(sampleRate));
        if (isComplex(columns)) {
            return density;
        }
        // Every frequency but 0 and the Nyquist frequency also stands for its negative.
        Matrix bins = Matrix.of(Leaves.iota(getDevice(columns), 1, length / 2 + 1));
        Matrix multiplicity =
                bins.gt(0).and(bins.mul(2).lt(length)).to(partType).add(1);
        return density.mul(multiplicity);
    }

    private static Matrix listFrequencies(Matrix signal, double sampleRate, Matrix window) {
        return FourierTransforms.listFrequencies("welch", window.size(), 1 / sampleRate, !isComplex(signal));
    }

    private static Matrix toColumns(Matrix signal) {
        if (signal.ndim() > 2) {
            throw Objects.requireNonNull(findComposite(signal)).createUnsupportedError();
        }
        return signal.rows() == 1 ? signal.t() : signal;
    }

    /** A periodic window is a symmetric one without its last point; that of one point is 1. */
    private static Matrix toPeriodic(Matrix symmetric) {
        return symmetric.rows() == 2 ? MatrixFactory.column(1) : symmetric.head(symmetric.rows() - 1);
    }

    private static void requireSegment(String operation, Matrix signal, long segmentLength) {
        long sampleCount = toColumns(signal).rows();
        if (segmentLength < 1 || segmentLength > sampleCount) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    operation,
                    "the segment length is " + segmentLength + " but must be from 1 to the " + sampleCount
                            + " samples of x");
        }
    }
}

package dev.quadrille.io.audio;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.format.ElementIo;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.MatrixInternals;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import javax.sound.sampled.AudioFileFormat;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioInputStream;
import javax.sound.sampled.AudioSystem;

/**
 * Writes a WAV file with Java Sound. Samples that are exactly the levels of a 16-, 24- or 32-bit recording are written
 * as such, and any others as 32-bit floating values, which are not clipped.
 */
public final class WavWriter {
    private static final int MAX_CHANNELS = 1024;

    /** Java Sound holds the rate as a float. */
    private static final int MAX_SAMPLE_RATE = 1 << 24;

    private static final int MAX_SAMPLES = (Integer.MAX_VALUE - 1024) / Float.BYTES;

    private WavWriter() {}

    /** Writes {@code samples}, which has a column for each channel. A single row is one channel. */
    public static void write(String operation, Matrix samples, int sampleRate, OutputStream out) {
        MatrixInternals.requirePlain(samples);
        long channelCount = samples.rows() == 1 && samples.cols() > 2 ? 1 : samples.cols();
        require(
                operation,
                sampleRate >= 1 && sampleRate <= MAX_SAMPLE_RATE,
                "sampleRate must be from 1 to 2^24, not " + sampleRate);
        require(
                operation,
                samples.dtype().isFloating(),
                "samples must be floating values from -1 to 1, not " + samples.dtype()
                        + "; scale them, as with div(32768)");
        require(
                operation,
                channelCount >= 1 && channelCount <= MAX_CHANNELS && samples.size() <= MAX_SAMPLES,
                "a WAV file has up to 2 GiB, in 1 to " + MAX_CHANNELS
                        + " channels, one in each column; the samples are " + samples.rows() + " x " + samples.cols());
        ElementIo.read(samples.to(DType.F64), elements -> {
            int sampleCount = (int) samples.size();
            int integerBits = findIntegerBits(operation, elements, sampleCount);
            int sampleBytes = integerBits == 0 ? Float.BYTES : integerBits / Byte.SIZE;
            byte[] bytes = new byte[sampleCount * sampleBytes];
            for (int index = 0; index < sampleCount; index++) {
                double value = elements.getAtIndex(ValueLayout.JAVA_DOUBLE_UNALIGNED, index);
                int bits = integerBits == 0
                        ? Float.floatToRawIntBits((float) value)
                        : (int) Math.scalb(value, integerBits - 1);
                for (int part = 0; part < sampleBytes; part++) {
                    bytes[index * sampleBytes + part] = (byte) (bits >> Byte.SIZE * part);
                }
            }
            AudioFormat format = new AudioFormat(
                    integerBits == 0 ? AudioFormat.Encoding.PCM_FLOAT : AudioFormat.Encoding.PCM_SIGNED,
                    sampleRate,
                    Byte.SIZE * sampleBytes,
                    (int) channelCount,
                    (int) channelCount * sampleBytes,
                    sampleRate,
                    false);
            AudioSystem.write(
                    new AudioInputStream(new ByteArrayInputStream(bytes), format, sampleCount / channelCount),
                    AudioFileFormat.Type.WAVE,
                    out);
        });
    }

    /** Returns the smallest integer sample size that represents every value, or 0 if none does. */
    private static int findIntegerBits(String operation, MemorySegment elements, int sampleCount) {
        int usedBits = 0;
        boolean areLevels = true;
        for (int index = 0; index < sampleCount; index++) {
            double value = elements.getAtIndex(ValueLayout.JAVA_DOUBLE_UNALIGNED, index);
            if (!Float.isFinite((float) value)) {
                throw new QuadrilleException(
                        ErrorCode.BAD_ARGUMENT,
                        operation,
                        "sample " + index + " is " + value + "; give values from -1 to 1");
            }
            int level = (int) (value * 0x1p31);
            areLevels &= level == value * 0x1p31;
            usedBits |= level;
        }
        int bitCount = Integer.SIZE - Integer.numberOfTrailingZeros(usedBits) / Byte.SIZE * Byte.SIZE;
        return areLevels ? Math.max(Short.SIZE, bitCount) : 0;
    }

    private static void require(String operation, boolean condition, String detail) {
        if (!condition) {
            throw new QuadrilleException(ErrorCode.BAD_ARGUMENT, operation, detail);
        }
    }
}

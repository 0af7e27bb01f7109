package dev.quadrille.io.audio;

import dev.quadrille.graph.DType;
import dev.quadrille.io.format.ElementIo;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.LibraryCalls;
import dev.quadrille.matrix.Matrix;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.ValueLayout;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioInputStream;
import javax.sound.sampled.AudioSystem;

/** Reads a WAV file with Java Sound. An integer sample of n bits is divided by 2^(n - 1). */
public final class WavReader {
    private static final int SAMPLES_PER_BLOCK = 1 << 15;

    /** A program that writes to a pipe cannot go back to set the length, and leaves one near 2^31 or 2^32. */
    private static final long MIN_PLACEHOLDER_BYTES = 0x7fff0000L;

    /** If more bytes than this follow an empty data chunk, they are samples whose length was never set. */
    private static final int MAX_TRAILER_BYTES = 1024;

    private WavReader() {}

    public static Audio read(InputFile file) throws IOException {
        return LibraryCalls.read(file, "WAV", () -> {
            WavHeader header = WavHeader.read(file);
            AudioFormat format = header.format();
            try (InputStream in = file.open()) {
                in.skipNBytes(header.dataOffset());
                long frameCount = countSampleBytes(file, header) / format.getFrameSize();
                return new Audio(
                        readSamples(file, new AudioInputStream(in, format, frameCount)),
                        Math.round(format.getSampleRate()));
            }
        });
    }

    private static long countSampleBytes(InputFile file, WavHeader header) throws IOException {
        long declaredBytes = header.declaredBytes();
        long remainingBytes = file.getMaxByteCount() - header.dataOffset();
        boolean isPlaceholder = declaredBytes <= 0
                ? remainingBytes > MAX_TRAILER_BYTES
                : declaredBytes >= MIN_PLACEHOLDER_BYTES && declaredBytes < 1L << Integer.SIZE;
        if (isPlaceholder && remainingBytes < MIN_PLACEHOLDER_BYTES) {
            file.printNotice("the header has no valid length, so the samples were read to the end of the file");
            return remainingBytes;
        }
        if (Long.compareUnsigned(declaredBytes, remainingBytes) > 0) {
            throw file.createTruncationError(
                    "the header declares " + declaredBytes + " bytes of samples, but " + remainingBytes + " follow");
        }
        return declaredBytes;
    }

    private static Matrix readSamples(InputFile file, AudioInputStream encoded) throws IOException {
        AudioFormat encodedFormat = encoded.getFormat();
        long frameCount = encoded.getFrameLength();
        boolean isCompanded = encodedFormat.getEncoding().equals(AudioFormat.Encoding.ALAW)
                || encodedFormat.getEncoding().equals(AudioFormat.Encoding.ULAW);
        AudioInputStream stream =
                isCompanded ? AudioSystem.getAudioInputStream(AudioFormat.Encoding.PCM_SIGNED, encoded) : encoded;
        AudioFormat format = stream.getFormat();
        int channelCount = format.getChannels();
        int sampleBytes = format.getFrameSize() / channelCount;
        boolean isFloating = format.getEncoding().equals(AudioFormat.Encoding.PCM_FLOAT);
        if (sampleBytes != Math.ceilDiv(format.getSampleSizeInBits(), Byte.SIZE)
                || sampleBytes > Long.BYTES
                || (isFloating && sampleBytes % Float.BYTES != 0)
                || format.getSampleRate() < 1) {
            throw file.createFormatError("the header is damaged: " + format);
        }
        long sampleCount = frameCount * channelCount;
        return ElementIo.fill(file.allocate(DType.F64, frameCount, channelCount), elements -> {
            byte[] block = new byte[Math.ceilDiv(SAMPLES_PER_BLOCK, channelCount) * format.getFrameSize()];
            for (long index = 0; index < sampleCount; ) {
                file.checkInterrupt(Thread.currentThread());
                int length = (int) Math.min(block.length, (sampleCount - index) * sampleBytes);
                if (stream.readNBytes(block, 0, length) < length) {
                    throw new EOFException();
                }
                for (int offset = 0; offset < length; offset += sampleBytes) {
                    elements.setAtIndex(
                            ValueLayout.JAVA_DOUBLE_UNALIGNED,
                            index++,
                            decodeSample(block, offset, sampleBytes, format.isBigEndian(), isFloating));
                }
            }
        });
    }

    private static double decodeSample(
            byte[] block, int offset, int sampleBytes, boolean isBigEndian, boolean isFloating) {
        // The sample is aligned to the top of a long, which scales every integer size alike.
        long bits = 0;
        for (int index = 0; index < sampleBytes; index++) {
            bits = bits >>> Byte.SIZE
                    | (long) block[offset + (isBigEndian ? sampleBytes - 1 - index : index)] << (Long.SIZE - Byte.SIZE);
        }
        if (isFloating) {
            return sampleBytes == Float.BYTES
                    ? Float.intBitsToFloat((int) (bits >>> Integer.SIZE))
                    : Double.longBitsToDouble(bits);
        }
        // Only 8-bit samples are unsigned.
        return (sampleBytes == 1 ? bits ^ Long.MIN_VALUE : bits) * 0x1p-63;
    }
}

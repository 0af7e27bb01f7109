package dev.quadrille.io.audio;

import dev.quadrille.io.format.InputFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import javax.sound.sampled.AudioFormat;
import javax.sound.sampled.AudioInputStream;
import javax.sound.sampled.AudioSystem;
import javax.sound.sampled.UnsupportedAudioFileException;

/**
 * The header of a WAV file. Java Sound parses it, after its variants RF64 and RIFX are converted to RIFF.
 *
 * @param dataOffset the offset of the first sample in the file
 * @param declaredBytes the length of the samples, according to the header
 */
record WavHeader(AudioFormat format, int dataOffset, long declaredBytes) {
    /** Broadcast WAV files have metadata and padding before their samples. */
    private static final int MAX_HEADER_BYTES = 1 << 22;

    private static final int FIRST_CHUNK_OFFSET = 12;
    private static final int CHUNK_PREFIX_BYTES = 8;

    /** In RF64, the first chunk holds the lengths of the file and of the samples. */
    private static final int RF64_DATA_LENGTH_OFFSET = FIRST_CHUNK_OFFSET + CHUNK_PREFIX_BYTES + Long.BYTES;

    /** The sizes of the integers in an extensible format chunk. Other format chunks have only the first of them. */
    private static final int[] FORMAT_FIELD_BYTES = {2, 2, 4, 4, 2, 2, 2, 2, 4, 4, 2, 2};

    static WavHeader read(InputFile file) throws IOException {
        // Java Sound would also accept other formats, and synthesize MIDI.
        String signature = file.readPrefix(FIRST_CHUNK_OFFSET + Integer.BYTES);
        if (!signature.matches("(?s)RIF[FX]....WAVE.*|[RB][FW]64....WAVEds64")) {
            throw file.createFormatError("not a WAV file: it does not start with RIFF, RIFX or RF64, and WAVE");
        }
        ByteBuffer header;
        try (InputStream in = file.open()) {
            header = ByteBuffer.wrap(in.readNBytes(MAX_HEADER_BYTES));
        }
        boolean isBigEndian = signature.startsWith("RIFX");
        if (isBigEndian) {
            convertToLittleEndian(header);
        }
        // Many writers get the length of the file wrong, and Java Sound would stop reading there.
        header.put(0, "RIFF".getBytes(StandardCharsets.US_ASCII)).putInt(Integer.BYTES, -1);
        ByteArrayInputStream in = new ByteArrayInputStream(header.array());
        try {
            // This leaves the stream at the first sample.
            AudioInputStream stream = AudioSystem.getAudioInputStream(in);
            AudioFormat format = stream.getFormat();
            return new WavHeader(
                    withByteOrder(format, isBigEndian),
                    header.capacity() - in.available(),
                    signature.startsWith("RIF")
                            ? stream.getFrameLength() * format.getFrameSize()
                            : header.order(ByteOrder.LITTLE_ENDIAN).getLong(RF64_DATA_LENGTH_OFFSET));
        } catch (UnsupportedAudioFileException unsupported) {
            throw file.createFormatError(
                    "the header is damaged, or the encoding is not PCM, floating-point, A-law or mu-law");
        }
    }

    private static AudioFormat withByteOrder(AudioFormat format, boolean isBigEndian) {
        return new AudioFormat(
                format.getEncoding(),
                format.getSampleRate(),
                format.getSampleSizeInBits(),
                format.getChannels(),
                format.getFrameSize(),
                format.getFrameRate(),
                isBigEndian);
    }

    /** Converts the lengths of the chunks up to the samples, and the fields of the format chunk. */
    private static void convertToLittleEndian(ByteBuffer header) {
        String name = "";
        for (long next = FIRST_CHUNK_OFFSET; !name.equals("data") && next + CHUNK_PREFIX_BYTES <= header.capacity(); ) {
            int offset = (int) next;
            name = new String(header.array(), offset, Integer.BYTES, StandardCharsets.US_ASCII);
            long length = Integer.toUnsignedLong(header.getInt(offset + Integer.BYTES));
            offset = reverseBytes(header, offset + Integer.BYTES, Integer.BYTES);
            next = offset + length + length % 2;
            for (int field = 0; name.equals("fmt ") && field < FORMAT_FIELD_BYTES.length && offset < next; field++) {
                offset = reverseBytes(header, offset, FORMAT_FIELD_BYTES[field]);
            }
        }
    }

    /** Returns the offset after the integer. */
    private static int reverseBytes(ByteBuffer header, int offset, int byteCount) {
        if (byteCount == Short.BYTES) {
            header.putShort(offset, Short.reverseBytes(header.getShort(offset)));
        } else {
            header.putInt(offset, Integer.reverseBytes(header.getInt(offset)));
        }
        return offset + byteCount;
    }
}

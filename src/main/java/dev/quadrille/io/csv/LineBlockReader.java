package dev.quadrille.io.csv;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.io.format.InputFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Splits a text file into blocks of complete lines, and normalizes the line endings to line feeds. */
final class LineBlockReader implements Closeable {
    /** Small enough for a block and its parsed values to stay in a core's cache. */
    static final int BLOCK_BYTES = 1 << 17;

    static final int MAX_LINE_BYTES = 1 << 26;
    static final String BYTE_ORDER_MARK = "\ufeff";

    private static final String ENCODED_BYTE_ORDER_MARK =
            TextBlock.encode(BYTE_ORDER_MARK, 1).text();

    private final TextFile source;
    private final InputFile file;
    private final InputStream in;
    private final Charset charset;
    private final long firstLine;
    private final long lastLine;
    private byte[] buffer = new byte[BLOCK_BYTES];
    private int bufferedCount;
    private long line = 1;
    private boolean endsInsideField;

    LineBlockReader(TextFile text, long firstLine) throws IOException {
        this.source = text;
        this.file = text.file();
        this.in = text.open();
        this.charset = text.getStreamCharset();
        this.firstLine = firstLine;
        this.lastLine = text.lastLine();
    }

    /** The next block, or null after the last. */
    @Nullable
    TextBlock next() throws IOException {
        for (String text = readLines(); !text.isEmpty() && line <= lastLine; text = readLines()) {
            TextBlock block = new TextBlock(normalizeLines(text), line, charset);
            line = block.getLineNumber(Integer.MAX_VALUE);
            if (line > firstLine) {
                return (line > lastLine ? block.sliceThrough(lastLine) : block).sliceFrom(firstLine);
            }
        }
        return null;
    }

    /** After the last block: whether the whole file was read and it ends without a line ending or a closing quote. */
    boolean endsInsideField() {
        return endsInsideField && lastLine == Long.MAX_VALUE;
    }

    private String readLines() throws IOException {
        file.checkInterrupt(Thread.currentThread());
        while (bufferedCount < buffer.length) {
            int count = in.read(buffer, bufferedCount, buffer.length - bufferedCount);
            if (count < 0) {
                return consumeBytes(bufferedCount);
            }
            bufferedCount += count;
        }
        for (int end = bufferedCount; end > 0; end--) {
            // A carriage return at the end of the buffer may be the first half of CRLF.
            if (buffer[end - 1] == '\n' || (buffer[end - 1] == '\r' && end < bufferedCount)) {
                return consumeBytes(end);
            }
        }
        if (bufferedCount >= MAX_LINE_BYTES) {
            throw file.createError(
                    ErrorCode.SECTION_TOO_LARGE,
                    "line " + line + " is longer than " + MAX_LINE_BYTES + " bytes; use .npy for such rows");
        }
        buffer = Arrays.copyOf(buffer, 2 * bufferedCount);
        return readLines();
    }

    private String consumeBytes(int count) {
        String text = new String(buffer, 0, count, StandardCharsets.ISO_8859_1);
        bufferedCount -= count;
        System.arraycopy(buffer, count, buffer, 0, bufferedCount);
        return text;
    }

    private String normalizeLines(String raw) throws IOException {
        String text = line == 1 && raw.startsWith(ENCODED_BYTE_ORDER_MARK)
                ? raw.substring(ENCODED_BYTE_ORDER_MARK.length())
                : raw;
        int zeroIndex = text.indexOf('\0');
        if (zeroIndex >= 0) {
            throw source.createZeroCharacterError(
                    new TextBlock(text, line, charset).getLineNumber(zeroIndex),
                    text.startsWith("\0", zeroIndex + 2) && text.charAt(zeroIndex + 1) != 0);
        }
        text = replaceCarriageReturns(text);
        endsInsideField = !text.endsWith("\n") && !text.endsWith("\"") && !text.endsWith(" ");
        return text.endsWith("\n") ? text : text + '\n';
    }

    /** Replaces CRLF and CR with LF, several times faster than {@link String#replace(CharSequence, CharSequence)}. */
    private static String replaceCarriageReturns(String text) {
        int end = text.indexOf('\r');
        if (end < 0) {
            return text;
        }
        StringBuilder output = new StringBuilder(text.length());
        int start = 0;
        for (; end >= 0; end = text.indexOf('\r', start)) {
            output.append(text, start, end).append('\n');
            start = text.startsWith("\n", end + 1) ? end + 2 : end + 1;
        }
        return output.append(text, start, text.length()).toString();
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}

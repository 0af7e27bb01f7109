package dev.quadrille.io.format;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Splits a stream into tokens at white space, and tracks the current line number and byte offset. */
public final class TokenReader {
    /** Longer than the exact decimal expansion of any double. */
    private static final int MAX_TOKEN_BYTES = 2048;

    private static final int BUFFER_BYTES = 1 << 16;
    private static final int DOS_END_OF_FILE = 0x1a;

    private final InputFile file;
    private final InputStream in;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private final byte[] token = new byte[MAX_TOKEN_BYTES];
    private int bufferPosition;
    private int bufferLength;
    private long offset;
    private long limit = Long.MAX_VALUE;
    private long line = 1;
    private boolean followsCarriageReturn;

    public TokenReader(InputFile file, InputStream in) {
        this.file = file;
        this.in = in;
    }

    public long line() {
        return line;
    }

    public long offset() {
        return offset;
    }

    /** Treats {@code end} as the end offset of the stream. */
    public void setLimit(long end) {
        limit = end;
    }

    /** Returns the next token, or null at the end. */
    public @Nullable String next() throws IOException {
        return peekToken() < 0 ? null : readToken();
    }

    /** Returns the next token, or null if the line ends first. */
    public @Nullable String nextOnLine() throws IOException {
        while (peek() == ' ' || peek() == '\t') {
            read();
        }
        return isLineEnd(peek()) ? null : readToken();
    }

    /** Skips white space, and returns the first byte of the next token, or -1 at the end. */
    public int peekToken() throws IOException {
        while (Character.isWhitespace(peek()) || peek() == DOS_END_OF_FILE) {
            read();
        }
        return peek();
    }

    /** Whether no byte is left, not even a line end. */
    public boolean isAtEnd() throws IOException {
        return peek() < 0;
    }

    /** Skips the rest of the line. */
    public void skipLine() throws IOException {
        while (!isLineEnd(peek())) {
            read();
        }
    }

    /** Skips to the offset {@code target}. Returns false if the stream is shorter. */
    public boolean skipTo(long target) throws IOException {
        long buffered = Math.min(target - offset, bufferLength - bufferPosition);
        bufferPosition += (int) buffered;
        offset += buffered;
        while (offset < target) {
            long skipped = in.skip(target - offset);
            if (skipped <= 0) {
                return false;
            }
            offset += skipped;
        }
        return true;
    }

    /** The next byte, or -1 at the end. */
    public int read() throws IOException {
        int value = peek();
        if (value >= 0) {
            bufferPosition++;
            offset++;
            line += value == '\r' || (value == '\n' && !followsCarriageReturn) ? 1 : 0;
            followsCarriageReturn = value == '\r';
        }
        return value;
    }

    private String readToken() throws IOException {
        int start = bufferPosition;
        int end = start;
        int bufferEnd = (int) Math.min(bufferLength, start + Math.min(limit - offset, MAX_TOKEN_BYTES));
        while (end < bufferEnd && buffer[end] > ' ') {
            end++;
        }
        // Most tokens are ASCII, and end at white space in the buffer.
        if (end > start && end < bufferEnd && buffer[end] > 0) {
            bufferPosition = end;
            offset += end - start;
            followsCarriageReturn = false;
            return new String(buffer, start, end - start, StandardCharsets.ISO_8859_1);
        }
        int length = 0;
        while (peek() > ' ') {
            if (length == token.length) {
                throw file.createFormatError("the token at byte " + (offset - length) + " is longer than any number");
            }
            token[length++] = (byte) read();
        }
        if (length == 0 || peek() == 0) {
            throw file.createFormatError("byte " + offset + " is the control character 0x"
                    + HexFormat.of().toHexDigits((byte) peek()) + ", so the file is damaged");
        }
        return new String(token, 0, length, StandardCharsets.UTF_8);
    }

    private int peek() throws IOException {
        return bufferPosition < bufferLength && offset < limit ? buffer[bufferPosition] & 0xff : refillAndPeek();
    }

    private int refillAndPeek() throws IOException {
        if (offset >= limit) {
            return -1;
        }
        if (bufferPosition == bufferLength) {
            file.checkInterrupt(Thread.currentThread());
            bufferPosition = 0;
            bufferLength = Math.max(0, in.read(buffer));
        }
        return bufferPosition == bufferLength ? -1 : Byte.toUnsignedInt(buffer[bufferPosition]);
    }

    private static boolean isLineEnd(int value) {
        return value < 0 || value == '\n' || value == '\r';
    }
}

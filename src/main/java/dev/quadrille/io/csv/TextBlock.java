package dev.quadrille.io.csv;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/**
 * Complete lines of a file, each ending in a line feed, with the line number of the first.
 *
 * <p>Line ends, quotes and numbers are ASCII, so the lines stay encoded and only text fields are decoded.
 *
 * @param text one character for each byte in {@code charset}
 */
record TextBlock(String text, long firstLine, Charset charset) {
    static TextBlock encode(String lines, long firstLine) {
        return new TextBlock(encode(lines, StandardCharsets.UTF_8), firstLine, StandardCharsets.UTF_8);
    }

    private static String encode(String decoded, Charset charset) {
        return new String(decoded.getBytes(charset), StandardCharsets.ISO_8859_1);
    }

    /** Returns the byte that separates fields after {@link #replaceSeparator}. A file never contains a zero. */
    static char getSeparatorByte(char separator) {
        return separator <= Byte.MAX_VALUE ? separator : '\0';
    }

    /** Replaces a {@code separator} outside ASCII, which may take several bytes, with {@link #getSeparatorByte}. */
    TextBlock replaceSeparator(char separator) {
        return getSeparatorByte(separator) == separator || !charset.newEncoder().canEncode(separator)
                ? this
                : new TextBlock(text.replace(encode(String.valueOf(separator), charset), "\0"), firstLine, charset);
    }

    String decode() {
        return new String(text.getBytes(StandardCharsets.ISO_8859_1), charset);
    }

    /** Counts the non-empty lines, which is an upper bound on the block's row count. */
    int countNonEmptyLines() {
        int lineCount = 0;
        for (int start = 0; start < text.length(); ) {
            int end = text.indexOf('\n', start);
            lineCount += end > start ? 1 : 0;
            start = end + 1;
        }
        return lineCount;
    }

    /** Returns the line number of the character at {@code index}. */
    long getLineNumber(int index) {
        long line = firstLine;
        for (int end = text.indexOf('\n'); end >= 0 && end < index; end = text.indexOf('\n', end + 1)) {
            line++;
        }
        return line;
    }

    /** Returns the lines from line number {@code line} to the end. */
    TextBlock sliceFrom(long line) {
        int start = 0;
        long currentLine = firstLine;
        for (; currentLine < line && start < text.length(); currentLine++) {
            start = text.indexOf('\n', start) + 1;
        }
        return new TextBlock(text.substring(start), currentLine, charset);
    }

    /** Returns the lines up to and including line number {@code line}. */
    TextBlock sliceThrough(long line) {
        return slice(0, text.length() - sliceFrom(line + 1).text.length());
    }

    /** Returns the bytes from {@code start} to {@code end}, exclusive. */
    TextBlock slice(int start, int end) {
        return new TextBlock(text.substring(start, end), getLineNumber(start), charset);
    }

    TextBlock concat(TextBlock next) {
        return new TextBlock(text + next.text, firstLine, charset);
    }
}

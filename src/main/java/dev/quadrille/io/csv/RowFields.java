package dev.quadrille.io.csv;

import dev.quadrille.io.format.DecimalParser;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * The fields of the current row, without their quotes or the white space outside them.
 *
 * <p>A field is a range of bytes until its text is requested, so parsing a number allocates nothing.
 */
final class RowFields {
    private static final int INITIAL_WIDTH = 64;

    private final DecimalParser parser = new DecimalParser();
    private final byte[] bytes;
    private final Charset charset;
    private final char separator;

    /** The start and end offsets of each field, at twice its index. */
    private int[] ranges = new int[2 * INITIAL_WIDTH];

    private int width;

    /** @param text the tokenizer's input, with one character for each byte in {@code charset} */
    RowFields(String text, Charset charset, char separator) {
        this.bytes = text.getBytes(StandardCharsets.ISO_8859_1);
        this.charset = charset;
        this.separator = separator;
    }

    /** Appends a field from the tokenizer's {@code buffer}, where its quotes were unescaped in place. */
    void addQuoted(char[] buffer, int start, int end) {
        for (int index = start; index < end; index++) {
            bytes[index] = (byte) buffer[index];
        }
        add(start, end);
    }

    /** Appends a field without the white space around it. */
    void addTrimmed(int rawStart, int rawEnd, boolean keepsEmpty) {
        int start = rawStart;
        int end = rawEnd;
        while (start < end && Byte.toUnsignedInt(bytes[start]) <= ' ') {
            start++;
        }
        while (start < end && Byte.toUnsignedInt(bytes[end - 1]) <= ' ') {
            end--;
        }
        if (start < end || keepsEmpty) {
            add(start, end);
        }
    }

    /** Appends the field from {@code start} to {@code end}, exclusive. */
    private void add(int start, int end) {
        if (2 * width == ranges.length) {
            ranges = Arrays.copyOf(ranges, 2 * ranges.length);
        }
        ranges[2 * width] = start;
        ranges[2 * width++ + 1] = end;
    }

    int width() {
        return width;
    }

    /** Truncates the row, or pads it with empty fields. */
    void resize(int newWidth) {
        while (width < newWidth) {
            add(0, 0);
        }
        width = newWidth;
    }

    /** The width without trailing empty fields. */
    int usedWidth() {
        int usedWidth = width;
        while (usedWidth > 0 && getLength(usedWidth - 1) == 0) {
            usedWidth--;
        }
        return usedWidth;
    }

    /** Whether the row has only separators. pandas writes a missing value in a single column as a pair of quotes. */
    boolean isBlank() {
        return usedWidth() == 0 && width != 1;
    }

    boolean startsWith(char character) {
        return getLength(0) > 0 && bytes[ranges[0]] == character;
    }

    /** Whether a numeric field has at least three characters, and starts with 0 and another digit. */
    boolean hasLeadingZero(int index) {
        return getLength(index) > 2 && bytes[ranges[2 * index]] == '0' && bytes[ranges[2 * index] + 1] >= '0';
    }

    int getLength(int index) {
        return ranges[2 * index + 1] - ranges[2 * index];
    }

    String getText(int index) {
        String text = new String(bytes, ranges[2 * index], getLength(index), charset);
        return text.replace(TextBlock.getSeparatorByte(separator), separator);
    }

    /** Returns the value of a plain decimal number, or NaN for any other field. */
    double parsePlainNumber(int index, NumberNotation notation) {
        return notation.replaceMissingWithNaN(
                parser.parse(bytes, ranges[2 * index], ranges[2 * index + 1], notation.getDecimalMark()));
    }

    String[] toArray() {
        String[] texts = new String[width];
        for (int index = 0; index < width; index++) {
            texts[index] = getText(index);
        }
        return texts;
    }
}

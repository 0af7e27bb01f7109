package dev.quadrille.io.format;

import ch.randelshofer.fastdoubleparser.JsonDoubleParser;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Parses plain decimal numbers with FastDoubleParser: a sign, digits around a decimal mark, and an exponent. Any other
 * text gives NaN. The library's JSON grammar is used, as its Java grammar also accepts hexadecimal literals and type
 * suffixes. An instance is not thread-safe.
 *
 * <p>The input is bytes because the library reads a {@code char[]} through a new {@code MemorySegment} for every four
 * digits, which doubles the time unless the JIT compiler inlines the whole call chain.
 */
public final class DecimalParser {
    /** An exception costs as much as 100 numbers, so the syntax is checked in advance once one has occurred. */
    private boolean checksSyntax;

    /** Parses {@code text}, whose decimal mark is {@code mark}. */
    public static double parse(String text, char mark) {
        byte[] bytes = text.getBytes(StandardCharsets.ISO_8859_1);
        return parseChecked(bytes, 0, bytes.length, mark);
    }

    /** Parses the bytes from {@code start} to {@code end}, exclusive. Fastest if all calls pass numbers. */
    public double parse(byte[] text, int start, int end, char mark) {
        if (mark == '.' && !checksSyntax && end > start && isDigit(text[end - 1])) {
            try {
                return JsonDoubleParser.parseDouble(text, start, end - start);
            } catch (NumberFormatException invalid) {
                checksSyntax = true;
            }
        }
        return parseChecked(text, start, end, mark);
    }

    private static double parseChecked(byte[] text, int start, int end, char mark) {
        int digitsStart = skipSign(text, start, end);
        int markIndex = skipDigits(text, digitsStart, end);
        boolean hasMark = markIndex < end && text[markIndex] == mark;
        int digitsEnd = hasMark ? skipDigits(text, markIndex + 1, end) : markIndex;
        if (digitsEnd - digitsStart == (hasMark ? 1 : 0) || (digitsEnd < end && !isExponent(text, digitsEnd, end))) {
            return Double.NaN;
        }
        // JSON has neither a plus sign nor leading zeros.
        while (digitsStart + 1 < markIndex && text[digitsStart] == '0') {
            digitsStart++;
        }
        double magnitude;
        if (!hasMark || mark == '.') {
            magnitude = JsonDoubleParser.parseDouble(text, digitsStart, end - digitsStart);
        } else {
            byte[] withPoint = Arrays.copyOfRange(text, digitsStart, end);
            withPoint[markIndex - digitsStart] = '.';
            magnitude = JsonDoubleParser.parseDouble(withPoint);
        }
        return text[start] == '-' ? -magnitude : magnitude;
    }

    private static boolean isExponent(byte[] text, int start, int end) {
        int digitsStart = skipSign(text, start + 1, end);
        return isLetter(text[start], 'e') && digitsStart < end && skipDigits(text, digitsStart, end) == end;
    }

    private static int skipSign(byte[] text, int start, int end) {
        return start < end && (text[start] == '-' || text[start] == '+') ? start + 1 : start;
    }

    private static int skipDigits(byte[] text, int start, int end) {
        int index = start;
        while (index < end && isDigit(text[index])) {
            index++;
        }
        return index;
    }

    private static boolean isLetter(byte character, char lowerCase) {
        return (character | ' ') == lowerCase;
    }

    private static boolean isDigit(byte character) {
        return (char) (character - '0') <= 9;
    }
}

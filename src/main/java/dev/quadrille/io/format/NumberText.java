package dev.quadrille.io.format;

import dev.quadrille.graph.DType;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** Parses and formats numbers independently of the locale. */
public final class NumberText {
    /** From this magnitude on, a double does not represent every integer. */
    public static final double EXACT_INTEGER_LIMIT = 0x1p53;

    private static final Pattern INTEGER = Pattern.compile("[-+]?[0-9]{1,308}");
    private static final Pattern NAN = Pattern.compile("[-+]?nan(\\(\\w*\\))?");
    private static final Pattern INFINITY = Pattern.compile("[-+]?(inf|infinity|\u221e)");
    private static final Pattern FORTRAN = Pattern.compile("[-+]?[0-9]*\\.[0-9]*d[-+]?[0-9]+");
    private static final Pattern HEXADECIMAL =
            Pattern.compile("[-+]?0x([0-9a-f]+(\\.[0-9a-f]*)?|\\.[0-9a-f]+)p[-+]?[0-9]+");

    private NumberText() {}

    /** Parses a number as C or Fortran prints it. */
    public static OptionalDouble parse(String text) {
        double plain = DecimalParser.parse(text, '.');
        if (!Double.isNaN(plain)) {
            return OptionalDouble.of(plain);
        }
        String lowerCase = text.toLowerCase(Locale.ROOT);
        if (NAN.matcher(lowerCase).matches()) {
            return OptionalDouble.of(Double.NaN);
        }
        if (INFINITY.matcher(lowerCase).matches()) {
            return OptionalDouble.of(lowerCase.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY);
        }
        if (HEXADECIMAL.matcher(lowerCase).matches()) {
            return OptionalDouble.of(Double.parseDouble(lowerCase));
        }
        return FORTRAN.matcher(lowerCase).matches() ? parse(lowerCase.replace('d', 'e')) : OptionalDouble.empty();
    }

    /** Returns the bits of {@code text} if it is an integer in the range of {@code type}, which is I64 or U64. */
    public static OptionalLong parseInteger(String text, DType type) {
        try {
            return OptionalLong.of(type == DType.U64 ? Long.parseUnsignedLong(text) : Long.parseLong(text));
        } catch (NumberFormatException invalid) {
            return OptionalLong.empty();
        }
    }

    /** Whether {@code text} is an integer that differs from {@code nearest}, its nearest double. */
    public static boolean isRoundedInteger(String text, double nearest) {
        return Math.abs(nearest) >= EXACT_INTEGER_LIMIT
                && INTEGER.matcher(text).matches()
                && new BigDecimal(text).compareTo(new BigDecimal(nearest)) != 0;
    }

    /** Appends the shortest text that round-trips the element's value, also when it is read as {@code F64}. */
    public static void append(StringBuilder text, DType type, long bits) {
        if (!type.isFloating()) {
            text.append(type == DType.U64 ? Long.toUnsignedString(bits) : Long.toString(bits));
            return;
        }
        double value = type.toDouble(bits);
        if (Double.isInfinite(value)) {
            text.append(value > 0 ? "Inf" : "-Inf");
        } else {
            text.append(value);
        }
    }
}

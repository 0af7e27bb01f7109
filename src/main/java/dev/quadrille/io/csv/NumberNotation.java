package dev.quadrille.io.csv;

import dev.quadrille.graph.DType;
import dev.quadrille.io.format.DecimalParser;
import dev.quadrille.io.format.NumberText;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The decimal mark and the missing-value markers of a file. Parses fields accordingly. */
final class NumberNotation {
    private static final Set<String> MISSING =
            Set.of("", "na", "n/a", "#n/a", "#na", "<na>", "nan", "-nan", "+nan", "null", "none", "\\n", "?");

    private static final Set<String> MISSING_WORDS = Set.of("", "NA", "N/A", "#N/A", "NaN", "null", "NULL");
    /** Dots, a colon or stars; a spreadsheet error; or MM. A dash is not among them, as accounts write it for zero. */
    private static final Pattern PLACEHOLDER = Pattern.compile("\\.+|[:\u2026]|\\*{3,}|#[A-Z/0]+[!?]|MM");

    /** A number with a currency symbol, a percent sign, or parentheses for a negative amount. */
    private static final Pattern FORMATTED =
            Pattern.compile("(?<sign>[-+(]?)\\h*+(?<prefix>\\p{Sc}?)\\h*+(?<innerSign>[-(]?)"
                    + "(?<digits>[0-9.,][0-9.,'\u2019\\h]{0,40}?)?\\h*+(?<suffix>[%\\p{Sc}]?)(?<close>\\)?)");

    private static final String GROUP_MARKS = "'\u2019\u00a0\u202f\u2009 ";
    private static final Pattern GROUPED_WITH_POINT = compileGroupedPattern(',', '.');
    private static final Pattern GROUPED_WITH_COMMA = compileGroupedPattern('.', ',');
    private static final Pattern GROUPING_CHARACTER = Pattern.compile("[,." + GROUP_MARKS + "]");

    /** The classification of a field. */
    enum FieldKind {
        MISSING,
        NUMBER,
        TEXT
    }

    private final char decimal;
    private final List<String> markers;
    private final double[] missingValues;

    NumberNotation(char decimal, List<String> markers) {
        this.decimal = decimal;
        this.markers = markers.stream().map(NumberNotation::stripSpaces).toList();
        this.missingValues = markers.stream()
                .flatMapToDouble(marker -> parseNumber(marker).stream())
                .toArray();
    }

    NumberNotation withOtherMark() {
        return new NumberNotation(decimal == '.' ? ',' : '.', markers);
    }

    /** Returns the value of a plain decimal number, or NaN for any other field. */
    double parsePlainNumber(String field) {
        return replaceMissingWithNaN(DecimalParser.parse(field, decimal));
    }

    char getDecimalMark() {
        return decimal;
    }

    double replaceMissingWithNaN(double value) {
        return isMissingValue(value) ? Double.NaN : value;
    }

    FieldKind classify(String field) {
        OptionalDouble value = parseValue(field);
        if (value.isEmpty()) {
            return FieldKind.TEXT;
        }
        return Double.isNaN(value.getAsDouble()) ? FieldKind.MISSING : FieldKind.NUMBER;
    }

    /** Returns the value of a number, NaN for a missing value, and empty for text. */
    OptionalDouble parseValue(String field) {
        if (isWordOrDate(field) && !markers.contains(field)) {
            return OptionalDouble.empty();
        }
        double plain = parsePlainNumber(field);
        if (!Double.isNaN(plain)) {
            return OptionalDouble.of(plain);
        }
        String text = stripSpaces(field);
        if (MISSING.contains(text.toLowerCase(Locale.ROOT))
                || markers.contains(text)
                || (!Character.isDigit(text.charAt(text.length() - 1))
                        && PLACEHOLDER.matcher(text).matches())) {
            return OptionalDouble.of(Double.NaN);
        }
        OptionalDouble number = parseNumber(text);
        return number.isPresent() && isMissingValue(number.getAsDouble()) ? OptionalDouble.of(Double.NaN) : number;
    }

    /** A fast test that recognizes most text without a regular expression. False proves nothing. */
    private static boolean isWordOrDate(String field) {
        if (field.isEmpty() || isSpace(field.charAt(field.length() - 1))) {
            return false;
        }
        if (Character.isLetter(field.charAt(0))) {
            // The initials of NA, null, None, Inf, Infinity and MM.
            return field.length() > "Infinity".length() || "nNiIM".indexOf(field.charAt(0)) < 0;
        }
        int index = 0;
        while (index < field.length() - 1 && field.charAt(index) >= '0' && field.charAt(index) <= '9') {
            index++;
        }
        return index > 0 && "-/:".indexOf(field.charAt(index)) >= 0;
    }

    /** Whether the field is one of the unambiguous markers, or one that the options give. */
    boolean isMissingWord(String field) {
        return MISSING_WORDS.contains(field) || markers.contains(field);
    }

    /** Whether the options give the field as a marker. */
    boolean isExplicitMarker(String field) {
        return markers.contains(field);
    }

    /** Returns the bits of {@code field} if it is an integer that {@code type} represents. */
    OptionalLong parseInteger(String field, DType type) {
        String text = classify(field) == FieldKind.NUMBER ? canonicalize(field) : null;
        return text == null ? OptionalLong.empty() : NumberText.parseInteger(text, type);
    }

    boolean isRoundedInteger(String field, double value) {
        String text = Math.abs(value) < NumberText.EXACT_INTEGER_LIMIT ? null : canonicalize(field);
        return text != null && NumberText.isRoundedInteger(text, value);
    }

    /** Returns {@code field} with a decimal point and no digit grouping, or null if its separators are invalid. */
    private @Nullable String canonicalize(String field) {
        String text = stripSpaces(field).replace('\u2212', '-');
        return getFormatSymbol(text) == 0 ? removeGrouping(text) : removeFormatting(text);
    }

    /** Returns the currency symbol or percent sign in {@code number}, else its opening parenthesis, else 0. */
    static char getFormatSymbol(String number) {
        for (int index = 0; index < number.length(); index++) {
            char character = number.charAt(index);
            if (character == '%' || Character.getType(character) == Character.CURRENCY_SYMBOL) {
                return character;
            }
        }
        return number.startsWith("(") ? '(' : 0;
    }

    private @Nullable String removeFormatting(String text) {
        Matcher parts = FORMATTED.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        String sign = parts.group("sign") + parts.group("innerSign");
        String symbol = parts.group("prefix") + parts.group("suffix");
        if (sign.length() > 1
                || symbol.length() > 1
                || sign.equals("(") == parts.group("close").isEmpty()) {
            return null;
        }
        if (parts.group("digits") == null) {
            // The accounting format writes zero as a currency symbol and a dash.
            return sign.equals("-") && !symbol.equals("%") ? "0" : null;
        }
        String digits = removeGrouping(parts.group("digits"));
        return digits == null ? null : sign.replace('(', '-') + digits + (symbol.equals("%") ? "e-2" : "");
    }

    private @Nullable String removeGrouping(String text) {
        if ((decimal == '.' ? GROUPED_WITH_POINT : GROUPED_WITH_COMMA)
                .matcher(text)
                .matches()) {
            int mark = text.indexOf(decimal);
            String integerPart = GROUPING_CHARACTER
                    .matcher(mark < 0 ? text : text.substring(0, mark))
                    .replaceAll("");
            return mark < 0 ? integerPart : integerPart + '.' + text.substring(mark + 1);
        }
        return decimal == ',' && text.indexOf('.') >= 0 ? null : text.replace(decimal, '.');
    }

    private OptionalDouble parseNumber(String field) {
        if (!field.isEmpty() && Character.isLetter(field.charAt(0)) && Character.toLowerCase(field.charAt(0)) != 'i') {
            return OptionalDouble.empty();
        }
        String text = canonicalize(field);
        return text == null ? OptionalDouble.empty() : NumberText.parse(text);
    }

    private boolean isMissingValue(double value) {
        for (double missingValue : missingValues) {
            if (missingValue == value) {
                return true;
            }
        }
        return false;
    }

    /** Strips white space, including the no-break spaces that are common in text copied from web pages. */
    static String stripSpaces(String field) {
        int start = 0;
        int end = field.length();
        while (start < end && isSpace(field.charAt(start))) {
            start++;
        }
        while (end > start && isSpace(field.charAt(end - 1))) {
            end--;
        }
        return field.substring(start, end);
    }

    private static boolean isSpace(char character) {
        return character <= ' ' || Character.isSpaceChar(character) || character == '\u200b';
    }

    private static Pattern compileGroupedPattern(char group, char decimal) {
        String thousands = "[1-9][0-9]{0,2}([" + group + GROUP_MARKS + "])[0-9]{3}(\\2[0-9]{3}){0,8}";
        String lakhs = "[1-9][0-9]?([" + group + "][0-9]{2}){1,8}[" + group + "][0-9]{3}";
        String integerPart = group == ',' ? thousands + "|" + lakhs : thousands;
        return Pattern.compile("[-+]?(" + integerPart + ")([" + decimal + "][0-9]*)?");
    }
}

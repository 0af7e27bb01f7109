package dev.quadrille.io.excel;

import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.NumberText;
import dev.quadrille.io.format.ValueKind;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.jspecify.annotations.Nullable;

/** Formats worksheet cells as fields of comma-separated text. Text is quoted, and dates are in ISO 8601. */
final class CellFormatter {
    /** The field for any error value. */
    static final String ERROR = "#N/A";

    /** Numbers that a cell cannot hold, which {@link WorkbookWriter} stores as text. */
    private static final Pattern NUMBER_AS_TEXT = Pattern.compile("NaN|-?Inf|-?[1-9][0-9]{15,19}");

    /** Text that is a number with one decimal mark, in group 1, and cannot be read with the other. */
    private static final Pattern UNAMBIGUOUS_FRACTION = Pattern.compile(
            "[-+(\\p{Sc}\\h]*+(?![1-9][0-9]{0,2}[.,][0-9]{3}(?![0-9.,]))[0-9]++(?:[.,\\h'][0-9]{3}(?=[.,\\h']))*+([.,])[0-9]++[)%\\p{Sc}\\h]*");

    private static final Pattern ERROR_VALUE = Pattern.compile("#N/A|#[A-Z/0]+[!?]");
    private static final Pattern ESCAPED_CHARACTER = Pattern.compile("_x(?!0000)(\\p{XDigit}{4})_");

    /** The value of a date cell, which {@link PartTranslator} has made a string result. */
    private static final Pattern ISO_DATE_TIME = Pattern.compile("(?=.)(?<date>[0-9]{4}-[0-9]{2}-[0-9]{2})?"
            + "(?<time>T?(?<hour>[0-9]{2}):(?<minute>[0-9]{2}):(?<second>[0-9]{2}(\\.[0-9]+)?)Z?)?");

    /** Literal text, escapes, colours, conditions and locales in a number format. */
    private static final Pattern FORMAT_LITERAL = Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[[^]]*]|general|e[-+]");

    /** The serial number of 10000-01-01, in the 1900 date system. */
    private static final int SERIAL_LIMIT = 2_958_466;

    private final boolean isDate1904;
    private final Map<String, ValueKind> kindsByFormat = new HashMap<>();
    private long uncachedFormulaCount;

    /** The number of text cells with a decimal comma, minus those with a decimal point. */
    private long decimalCommaBalance;

    CellFormatter(boolean isDate1904) {
        this.isDate1904 = isDate1904;
    }

    long getUncachedFormulaCount() {
        return uncachedFormulaCount;
    }

    /** Returns the decimal mark of most of the numbers that were stored as text. */
    char detectDecimalMark() {
        return decimalCommaBalance > 0 ? ',' : '.';
    }

    String format(@Nullable Cell cell) {
        if (cell == null) {
            return "";
        }
        return switch (cell.getValue()) {
            case BigDecimal _ -> formatNumber(cell, cell.getRawValue());
            case Boolean value -> value.toString();
            case String text
            when cell.getType() == CellType.ERROR
                    || (cell.getType() == CellType.FORMULA
                            && ERROR_VALUE.matcher(text).matches()) -> ERROR;
            case String text -> cell.getType() == CellType.FORMULA ? formatStringResult(cell, text) : formatText(text);
            case null, default -> {
                if (cell.getRawValue() != null && !cell.getRawValue().isBlank()) {
                    yield formatUnparsed(cell, cell.getRawValue().strip());
                }
                // A formula whose result is the empty string has an empty value too.
                boolean isUncached =
                        cell.getFormula() != null && !cell.getFormula().contains("\"\"");
                uncachedFormulaCount += isUncached ? 1 : 0;
                yield isUncached ? ERROR : "";
            }
        };
    }

    static String quote(String text) {
        return text.isEmpty() ? "" : '"' + text.replace("\"", "\"\"") + '"';
    }

    static String unquote(String field) {
        return field.startsWith("\"") ? field.substring(1, field.length() - 1).replace("\"\"", "\"") : field;
    }

    /** The library rejects the white space that some programs write around a number, and NaN and infinities. */
    private String formatUnparsed(Cell cell, String value) {
        double number = NumberText.parse(value)
                .orElseThrow(() -> new IllegalArgumentException(
                        "cell " + cell.getAddress() + " has the invalid value " + Excerpt.of(value)));
        return Double.isFinite(number) ? formatNumber(cell, value) : value;
    }

    private void countDecimalMark(String text) {
        if (!Character.isLetter(text.charAt(0))) {
            Matcher fraction = UNAMBIGUOUS_FRACTION.matcher(text);
            // The same mark twice, as in 1,234,567, groups thousands.
            if (fraction.matches() && text.indexOf(fraction.group(1)) == fraction.start(1)) {
                decimalCommaBalance += fraction.group(1).equals(",") ? 1 : -1;
            }
        }
    }

    private String formatStringResult(Cell cell, String text) {
        ValueKind kind = classifyCell(cell);
        Matcher parts = ISO_DATE_TIME.matcher(text);
        return kind != ValueKind.NUMBER && parts.matches() ? formatIsoDateTime(parts, kind) : formatText(text);
    }

    private String formatText(String text) {
        if (text.isBlank() || NUMBER_AS_TEXT.matcher(text).matches()) {
            return text.strip();
        }
        countDecimalMark(text);
        String unescaped = !text.contains("_x")
                ? text
                : ESCAPED_CHARACTER
                        .matcher(text)
                        .replaceAll(match ->
                                Matcher.quoteReplacement(Character.toString(Integer.parseInt(match.group(1), 16))));
        return quote(unescaped.replace("\r\n", "\n").replace('\r', '\n'));
    }

    /** Returns what the cell's number format displays. */
    private ValueKind classifyCell(Cell cell) {
        Integer formatId = cell.getDataFormatId();
        if (formatId == null || formatId == 0) {
            return ValueKind.NUMBER;
        }
        // The built-in formats 27 to 36 and 50 to 58 are East Asian dates, and have no format string.
        boolean isLocalDate = (formatId >= 27 && formatId <= 36) || (formatId >= 50 && formatId <= 58);
        String format = Objects.requireNonNullElse(cell.getDataFormatString(), isLocalDate ? "y" : "0");
        return kindsByFormat.computeIfAbsent(format, CellFormatter::classifyFormat);
    }

    private String formatNumber(Cell cell, String number) {
        ValueKind kind = classifyCell(cell);
        if (kind == ValueKind.NUMBER) {
            return number;
        }
        double serial = Double.parseDouble(number);
        if (serial < 0 || serial >= SERIAL_LIMIT) {
            return number;
        }
        LocalDateTime dateTime = convertSerial(serial);
        if (serial < 1 && (kind == ValueKind.TIME || !isDate1904)) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(dateTime);
        }
        return formatDateTime(dateTime, kind);
    }

    /** Excel writes more digits than a time has, so seconds are rounded to milliseconds, as for serial numbers. */
    private static String formatIsoDateTime(Matcher parts, ValueKind kind) {
        Duration time = parts.group("time") == null
                ? Duration.ZERO
                : Duration.ofHours(Long.parseLong(parts.group("hour")))
                        .plusMinutes(Long.parseLong(parts.group("minute")))
                        .plusMillis(Math.round(Double.parseDouble(parts.group("second")) * 1000));
        return parts.group("date") == null
                ? DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.MIDNIGHT.plus(time))
                : formatDateTime(
                        LocalDate.parse(parts.group("date")).atStartOfDay().plus(time), kind);
    }

    private static String formatDateTime(LocalDateTime dateTime, ValueKind kind) {
        boolean isDate = kind == ValueKind.DATE && dateTime.toLocalTime().equals(LocalTime.MIDNIGHT);
        return (isDate ? DateTimeFormatter.ISO_LOCAL_DATE : DateTimeFormatter.ISO_LOCAL_DATE_TIME).format(dateTime);
    }

    /** The 1900 system counts a 29 February 1900, as serial number 60. */
    private LocalDateTime convertSerial(double serial) {
        LocalDate epoch = isDate1904 ? LocalDate.of(1904, 1, 1) : LocalDate.of(1899, 12, serial < 61 ? 31 : 30);
        return epoch.atStartOfDay()
                .plus(Duration.ofMillis(Math.round(serial * Duration.ofDays(1).toMillis())));
    }

    /** An elapsed time such as [h]:mm is a number of days. */
    private static ValueKind classifyFormat(String format) {
        String lowerCase = format.toLowerCase(Locale.ROOT);
        String codes = FORMAT_LITERAL.matcher(lowerCase).replaceAll("");
        if (lowerCase.matches(".*\\[(h+|m+|s+)].*") || !codes.matches("[^#?]*[dmyhs][^#?]*")) {
            return ValueKind.NUMBER;
        }
        if (!codes.matches(".*[hs].*")) {
            return ValueKind.DATE;
        }
        return codes.matches(".*[dy].*") ? ValueKind.DATE_TIME : ValueKind.TIME;
    }
}

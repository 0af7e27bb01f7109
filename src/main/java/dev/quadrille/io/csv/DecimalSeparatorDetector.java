package dev.quadrille.io.csv;

import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.InputFile;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Detects a file's decimal mark by counting the fields that parse with only one of the two. */
final class DecimalSeparatorDetector {
    private final char separator;
    private final NumberNotation point;
    private final NumberNotation comma;
    private long pointOnlyCount;
    private long commaOnlyCount;
    private @Nullable LocatedField firstAmbiguousField;

    DecimalSeparatorDetector(CsvOptions options, char separator) {
        this.separator = separator;
        point = new NumberNotation('.', options.missing);
        comma = point.withOtherMark();
    }

    void add(String text, long line) {
        // An IP address, or an identifier such as 1.234.567 in a comma-separated file, must not cause 1.234 in another
        // column to be read as 1234.
        boolean isIdentifier = text.indexOf(',') < 0
                && (separator == ','
                        ? text.indexOf('.') != text.lastIndexOf('.')
                        : IdentifierPatterns.isIpAddress(text));
        int pointIndex = text.indexOf('.');
        if (!isIdentifier && (pointIndex >= 0 || text.indexOf(',') >= 0)) {
            // A point groups thousands only before three digits. This spares most fields the regular expressions.
            boolean isPointOnly =
                    text.length() - pointIndex != ".000".length() && !Double.isNaN(point.parsePlainNumber(text));
            countField(
                    point.parseValue(text),
                    isPointOnly ? OptionalDouble.empty() : comma.parseValue(text),
                    new LocatedField(text, line));
        }
    }

    private synchronized void countField(OptionalDouble withPoint, OptionalDouble withComma, LocatedField field) {
        if (withPoint.equals(withComma) || Double.isNaN(withPoint.orElse(0))) {
            return;
        }
        if (withComma.isEmpty()) {
            pointOnlyCount++;
        } else if (withPoint.isEmpty()) {
            commaOnlyCount++;
        } else if (firstAmbiguousField == null || field.line() < firstAmbiguousField.line()) {
            firstAmbiguousField = field;
        }
    }

    synchronized boolean isConclusive() {
        return pointOnlyCount + commaOnlyCount > 0;
    }

    /**
     * Returns the notation that most fields require. If all fields parse both ways, as 1,234 does, the decimal point is
     * chosen where it is conventional for the separator; otherwise this throws.
     */
    synchronized NumberNotation selectNotation(InputFile file) {
        if (isConclusive() || firstAmbiguousField == null) {
            return commaOnlyCount > pointOnlyCount ? comma : point;
        }
        boolean hasComma = firstAmbiguousField.text().indexOf(',') >= 0;
        if (separator == ',' || (separator != ';' && !hasComma)) {
            return point;
        }
        throw file.createFormatError(Excerpt.of(firstAmbiguousField.text()) + " on line " + firstAmbiguousField.line()
                + " has either a decimal mark or a thousands separator, and no other field resolves the ambiguity;"
                + " give csv().decimal('.') or csv().decimal(',')");
    }
}

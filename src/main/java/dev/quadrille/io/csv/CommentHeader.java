package dev.quadrille.io.csv;

import dev.quadrille.io.csv.NumberNotation.FieldKind;
import dev.quadrille.io.format.Excerpt;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds column names in a {@code #} comment, where {@code numpy.savetxt} and many instruments write them. */
record CommentHeader(CsvSample sample, int width) {
    private static final Pattern UNIT = Pattern.compile("[(\\[].*[)\\]]|[-1%\u2030\\p{Sc}]|\u00b0.*|\\S{1,6}/\\S{1,6}"
            + "|[kMGhcmun\u00b5\u03bc]?(m|s|g|[lL]|V|A|Wh?|J|N|Pa|Hz|eV|bar|mol|Ohm|\u03a9)(\\^?-?[123\u00b2\u00b3])?( .*)?"
            + "|[CFK]|dB|pp[mbt]|rad|deg.*|UTC|USD|EUR|GBP|psi|rpm|lbs?|mmHg|k?cal|bpm|NTU|PSU"
            + "|(?i:(kilo|centi|milli|micro)?(met(er|re)|second|gram|lit(er|re)|volt|watt|minute|hour|day|year|knot|dollar)s?(/.*)?"
            + "|percent|celsius|kelvin|fahrenheit|feet|inches|unitless)"
            + "|yr|mo|dy|hr?|mn|min|sec|ft|in|mi|nmi|kts?|mph");

    static boolean isUnit(String field) {
        return UNIT.matcher(field).matches();
    }

    /** The names in the comments directly above {@code line}, or an empty list. */
    List<String> findNamesAbove(long line) {
        SampleRow last = splitComment(line - 1);
        SampleRow previous = splitComment(line - 2);
        if (!isHeader(previous) || last.width() != width) {
            return isHeader(last) ? last.fields() : List.of();
        }
        if (hasUnits(last)) {
            return chooseNames(line - 2, line - 1, previous);
        }
        return isHeader(last) ? chooseNames(line - 1, line - 2, last) : List.of();
    }

    /** The fields of an uncommented header, unless they are units under a commented one. */
    List<String> findNamesFor(SampleRow header) {
        SampleRow comment = splitComment(header.line() - 1);
        return isHeader(comment)
                        && header.width() == width
                        && header.usedWidth() == width
                        && hasUnits(header)
                        && !hasUnits(comment)
                ? chooseNames(header.line() - 1, header.line(), comment)
                : header.fields();
    }

    /** Whether {@code line} is a comment with one name for each column. */
    boolean isHeader(long line) {
        return isHeader(splitComment(line));
    }

    private boolean isHeader(SampleRow comment) {
        return comment.width() == width
                && comment.has(FieldKind.TEXT)
                && !comment.has(FieldKind.NUMBER)
                && !comment.fields().contains("");
    }

    /** Whether most fields of {@code row} are repeated or are common unit symbols, which is rare for column names. */
    private boolean hasUnits(SampleRow row) {
        long unitCount = row.fields().stream().filter(UNIT.asMatchPredicate()).count();
        return 2 * unitCount > width || 2 * Set.copyOf(row.fields()).size() <= width;
    }

    private List<String> chooseNames(long chosenLine, long otherLine, SampleRow names) {
        sample.file()
                .printNotice("took the column names from line " + chosenLine + ", not from line " + otherLine + ": "
                        + Excerpt.of(sample.getLine(otherLine)));
        return names.fields();
    }

    /** The fields after the {@code #}; none if the line is not a comment. */
    private SampleRow splitComment(long line) {
        String text = line < sample.firstLine() ? "" : sample.getLine(line).stripLeading();
        return sample.split(text.startsWith("#") ? text.replaceFirst("#+", "") : "");
    }
}

package dev.quadrille.io.csv;

import dev.quadrille.io.csv.NumberNotation.FieldKind;
import dev.quadrille.io.format.Excerpt;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Detects the separator for which most characters of a sample parse as numbers. */
final class SeparatorDetector {
    private static final List<Character> SEPARATORS = List.of('\t', ';', ',', '|');

    /** Titles and headers are poor evidence for the separator, so only this many final rows are scored. */
    private static final int SCORED_ROW_COUNT = 10;

    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*+\"");
    private static final Pattern COMMA_OUTSIDE_NUMBER = Pattern.compile("(?<![0-9]),|,(?![0-9])");

    private SeparatorDetector() {}

    static CsvSample splitAtBestSeparator(CsvSample unsplit) {
        String text = unsplit.lines().stream()
                .filter(line -> !CsvSample.isComment(line))
                .collect(Collectors.joining("\n"));
        String unquoted = maskQuotedFields(text);
        CsvSample best = SEPARATORS.stream()
                .filter(separator -> unquoted.indexOf(separator) >= 0)
                .map(unsplit::splitAt)
                .filter(sample -> splitsMostRows(sample) && !splitsAtDecimalMark(sample))
                .max(Comparator.comparingLong(SeparatorDetector::computeScore))
                .orElse(null);
        if (best != null && unquoted.indexOf(' ') < 0 && unquoted.indexOf('\t') < 0) {
            return best;
        }
        CsvSample spaceSeparated = unsplit.splitAt(RowTokenizer.SPACES);
        if (splitsMostRows(spaceSeparated) && computeScore(spaceSeparated) > (best == null ? 0 : computeScore(best))) {
            return best == null || prefersSpaces(spaceSeparated, best) ? spaceSeparated : best;
        }
        // Single column: an absent separator keeps spaces and quoted commas inside their field.
        return best != null
                ? best
                : unsplit.splitAt(Character.valueOf(',').equals(unsplit.options().decimal) ? ';' : ',');
    }

    /**
     * Text fields often contain spaces and numbers, so a higher score alone does not select spaces as the separator.
     */
    private static boolean prefersSpaces(CsvSample spaceSeparated, CsvSample other) {
        if (other.separator() != ',') {
            return getScoredRows(spaceSeparated).stream().noneMatch(row -> row.has(FieldKind.TEXT));
        }
        boolean commasSeparate = other.rows().stream()
                .filter(row -> row.width() == other.width())
                .anyMatch(row -> COMMA_OUTSIDE_NUMBER
                        .matcher(maskQuotedFields(other.getLine(row.line())))
                        .find());
        if (commasSeparate) {
            return false;
        }
        SampleRow last = spaceSeparated.rows().getLast();
        if (getScoredRows(spaceSeparated).stream()
                        .anyMatch(row -> row.count(FieldKind.NUMBER) > 1 && row.count(FieldKind.TEXT) == 0)
                || spaceSeparated.rows().stream()
                        .anyMatch(row -> row.count(FieldKind.TEXT) == spaceSeparated.width()
                                && row.width() == spaceSeparated.width())) {
            return true;
        }
        throw spaceSeparated
                .file()
                .createFormatError("line " + last.line() + ", " + Excerpt.of(spaceSeparated.getLine(last.line()))
                        + ", has either commas between its fields, or spaces and decimal commas;"
                        + " give csv().separator(',') or csv().separator(' ')");
    }

    /** With decimal commas, a comma separates fields only in a file that quotes its numbers. */
    private static boolean splitsAtDecimalMark(CsvSample sample) {
        return Character.valueOf(sample.separator()).equals(sample.options().decimal)
                && getScoredRows(sample).stream()
                        .allMatch(row -> sample.getLine(row.line()).indexOf('"') < 0);
    }

    private static boolean splitsMostRows(CsvSample sample) {
        List<SampleRow> scoredRows = getScoredRows(sample);
        return sample.width() > 1
                && 2 * scoredRows.stream().filter(row -> row.width() > 1).count() >= scoredRows.size();
    }

    private static long computeScore(CsvSample sample) {
        return getScoredRows(sample).stream()
                .mapToLong(SampleRow::countNumberCharacters)
                .sum();
    }

    private static List<SampleRow> getScoredRows(CsvSample sample) {
        List<SampleRow> rows = sample.rows();
        return rows.subList(rows.size() - Math.min(SCORED_ROW_COUNT, (rows.size() + 1) / 2), rows.size());
    }

    private static String maskQuotedFields(String text) {
        return text.indexOf('"') < 0 ? text : QUOTED.matcher(text).replaceAll("q");
    }
}

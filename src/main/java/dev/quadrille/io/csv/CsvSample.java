package dev.quadrille.io.csv;

import dev.quadrille.io.csv.NumberNotation.FieldKind;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.InputFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The first lines of a file, split at the given or detected separator. {@code rows} excludes blank lines and comments.
 */
record CsvSample(InputFile file, CsvOptions options, List<String> lines, char separator, List<SampleRow> rows) {
    private static final int MAX_LINES = 400;
    private static final int MIN_LINES = 20;
    private static final int TARGET_CHARACTERS = 1 << 15;
    private static final int MAX_CHARACTERS = 1 << 22;

    private static final int MIN_ROWS_FOR_WIDTH = 10;

    /** Excludes spreadsheet errors such as #N/A and #DIV/0!, and a first column named #. */
    private static final Pattern COMMENT = Pattern.compile("\\s*#(?!N/?A\\b|[A-Z/0]+[!?]|[,;\t|]).*", Pattern.DOTALL);

    private static final Pattern HORIZONTAL_RULE = Pattern.compile("[\\s,;|+:]*+([-=]{3,}+[\\s,;|+:]*+)++");

    static CsvSample of(TextFile text, CsvOptions options) throws IOException {
        List<String> lines = readFirstLines(text, options);
        CsvSample empty = new CsvSample(text.file(), options, lines, ',', List.of());
        return options.separator == null
                ? SeparatorDetector.splitAtBestSeparator(empty)
                : empty.splitAt(options.separator);
    }

    static boolean isComment(String line) {
        return COMMENT.matcher(line).matches();
    }

    /** Whether the line is a horizontal rule of dashes or equals signs. */
    static boolean isHorizontalRule(String line) {
        return HORIZONTAL_RULE.matcher(line).matches();
    }

    /** The text of a line, by its number in the file. */
    String getLine(long number) {
        return lines.get((int) (number - firstLine()));
    }

    /** Whether the line has separators and no other text. */
    boolean isSeparatorsOnly(long number) {
        return separator != RowTokenizer.SPACES
                && getLine(number).indexOf(separator) >= 0
                && getLine(number).replace(separator, ' ').isBlank();
    }

    /** Formats the row's line for a message. */
    String formatExcerpt(SampleRow row) {
        return Excerpt.of(getLine(row.line()));
    }

    boolean mayHaveHeader() {
        return !Boolean.FALSE.equals(options.header);
    }

    long firstLine() {
        return options.skipRows + 1;
    }

    /** Splits one line into fields. */
    SampleRow split(String line) {
        List<SampleRow> splitRows = split(TextBlock.encode(line + '\n', 1), separator);
        return splitRows.isEmpty() ? new SampleRow(1, List.of(), List.of()) : splitRows.getFirst();
    }

    /**
     * Returns the most frequent width of the later rows, among the widths of rows that contain a number. Ties resolve
     * to the first width, or to the largest if all rows are text.
     */
    int width() {
        List<SampleRow> laterRows =
                rows.subList(Math.max(0, rows.size() - Math.max(MIN_ROWS_FOR_WIDTH, rows.size() / 2)), rows.size());
        Map<Integer, Integer> counts = new LinkedHashMap<>();
        Set<Integer> widthsWithNumbers = new HashSet<>();
        for (SampleRow row : laterRows) {
            counts.merge(row.width(), 1, Integer::sum);
            if (row.has(FieldKind.NUMBER)) {
                widthsWithNumbers.add(row.width());
            }
        }
        return counts.entrySet().stream()
                .filter(entry -> widthsWithNumbers.isEmpty() || widthsWithNumbers.contains(entry.getKey()))
                .max(Map.Entry.<Integer, Integer>comparingByValue()
                        .thenComparing(entry -> widthsWithNumbers.isEmpty() ? entry.getKey() : 0))
                .map(Map.Entry::getKey)
                .orElse(0);
    }

    CsvSample splitAt(char candidate) {
        StringBuilder text = new StringBuilder();
        for (String line : lines) {
            text.append(isComment(line) || isHorizontalRule(line) ? "" : line).append('\n');
        }
        List<SampleRow> splitRows = split(TextBlock.encode(text.toString(), firstLine()), candidate);
        // Names such as 25% and (1) parse as numbers, but are not data if no other row has such a field.
        List<SampleRow> formattedRows = splitRows.stream()
                .filter(SampleRow::hasOnlyFormattedNumbers)
                .limit(2)
                .toList();
        if (formattedRows.size() == 1 && splitRows.size() > 1) {
            SampleRow row = formattedRows.getFirst();
            int index = splitRows.indexOf(row);
            if (splitRows.stream().limit(index).allMatch(previous -> previous.usedWidth() < row.usedWidth())) {
                splitRows.set(index, row.withNumbersAsText());
            }
        }
        return new CsvSample(file, options, lines, candidate, splitRows);
    }

    private List<SampleRow> split(TextBlock block, char candidate) {
        NumberNotation point = new NumberNotation('.', options.missing);
        NumberNotation comma = point.withOtherMark();
        List<SampleRow> splitRows = new ArrayList<>();
        RowTokenizer.split(file, block, candidate, (fields, line) -> {
            if (!fields.isBlank()) {
                splitRows.add(SampleRow.of(line, fields.toArray(), point, comma));
            }
        });
        return splitRows;
    }

    private static List<String> readFirstLines(TextFile text, CsvOptions options) throws IOException {
        List<String> lines = new ArrayList<>();
        int contentLineCount = 0;
        long characterCount = 0;
        try (LineBlockReader blocks = new LineBlockReader(text, options.skipRows + 1)) {
            for (TextBlock block = blocks.next(); block != null; block = blocks.next()) {
                for (Iterator<String> each = block.decode().lines().iterator(); each.hasNext(); ) {
                    String line = each.next();
                    lines.add(line);
                    if (!line.isBlank() && !isComment(line)) {
                        contentLineCount++;
                        characterCount += line.length();
                    }
                    if (contentLineCount >= MAX_LINES
                            || (contentLineCount >= MIN_LINES && characterCount >= TARGET_CHARACTERS)
                            || (contentLineCount > 2 && characterCount >= MAX_CHARACTERS)) {
                        return lines;
                    }
                }
            }
        }
        return lines;
    }
}

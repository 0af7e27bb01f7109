package dev.quadrille.io.csv;

import dev.quadrille.io.csv.NumberNotation.FieldKind;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The structure of the table in a sample: its width, its numeric columns and its first data row. */
final class SampleStructure {
    private final CsvSample sample;
    private final List<SampleRow> rows;
    private final int width;
    private final boolean[] isNumeric;
    private final List<SampleRow> preambleRows;
    private final List<SampleRow> dataRows;
    private final int usedWidth;

    SampleStructure(CsvSample sample) {
        this.sample = sample;
        this.rows = sample.rows();
        this.width = sample.width();
        this.isNumeric = findNumericColumns();
        this.preambleRows = rows.stream().takeWhile(row -> !looksLikeData(row)).toList();
        this.dataRows = rows.subList(preambleRows.size(), rows.size());
        this.usedWidth = dataRows.stream()
                .mapToInt(row -> Math.min(width, row.usedWidth()))
                .max()
                .orElse(width);
    }

    int width() {
        return width;
    }

    /** The width without the columns at the end that are empty in all the data. */
    int usedWidth() {
        return usedWidth;
    }

    boolean startsWithText() {
        return width > 0 && !isNumeric[0];
    }

    /** The rows before the first data row. */
    List<SampleRow> preambleRows() {
        return preambleRows;
    }

    List<SampleRow> dataRows() {
        return dataRows;
    }

    boolean hasCompatibleWidth(SampleRow row) {
        return row.width() >= usedWidth && row.usedWidth() <= width;
    }

    boolean looksLikeData(SampleRow row) {
        boolean hasValue = IntStream.range(0, width)
                .anyMatch(column -> isNumeric[column] && !row.field(column).isEmpty());
        boolean hasWidth =
                row.width() == width || row.usedWidth() == width || (sample.options().padRows && row.width() < width);
        return hasWidth && (hasValue || row.usedWidth() == 0) && !hasInNumericColumns(row, FieldKind.TEXT);
    }

    boolean hasInNumericColumns(SampleRow row, FieldKind kind) {
        return IntStream.range(0, width).anyMatch(column -> isNumeric[column] && row.kind(column) == kind);
    }

    /** Whether {@code row} is directly under {@code header}, and has no label or mostly units in the numeric columns. */
    boolean isUnitsRow(SampleRow row, SampleRow header) {
        long unitCount = countInNumericColumns(row, CommentHeader::isUnit);
        boolean lacksLabel = startsWithText()
                && row.field(0).isEmpty()
                && !header.fields().contains("")
                && dataRows.stream().noneMatch(data -> data.field(0).isEmpty());
        return row.line() == header.line() + 1
                && !hasInNumericColumns(row, FieldKind.NUMBER)
                && ((lacksLabel && hasInNumericColumns(row, FieldKind.TEXT))
                        || (2 * unitCount >= countInNumericColumns(row, field -> !field.isEmpty())
                                && countInNumericColumns(
                                                row, field -> !field.equals("-") && CommentHeader.isUnit(field))
                                        > countInNumericColumns(header, CommentHeader::isUnit)));
    }

    private long countInNumericColumns(SampleRow row, Predicate<String> condition) {
        return IntStream.range(0, width)
                .filter(column -> isNumeric[column] && condition.test(row.field(column)))
                .count();
    }

    boolean isSingleField(SampleRow row) {
        return row.usedWidth() == 1
                && usedWidth > 1
                && !lacksRowNameLabel(row)
                && !(hasCompatibleWidth(row) && isQuotedAbove(row, dataRows.getFirst()));
    }

    /** R's {@code write.table} gives its row names no field in the header. */
    boolean lacksRowNameLabel(SampleRow header) {
        return header.width() == usedWidth - 1
                && !header.has(FieldKind.NUMBER)
                && header.usedWidth() == header.width()
                && hasRowNames(dataRows)
                && (header.width() > 1 || sample.getLine(header.line()).startsWith("\""));
    }

    boolean hasRowNames(List<SampleRow> body) {
        return !body.isEmpty()
                && (!isNumeric[0]
                        || NumericLabels.startWithRowIndices(body)
                        || body.stream()
                                .allMatch(row -> sample.getLine(row.line()).startsWith("\"")));
    }

    /** Whether the row's first field is quoted and its last is not, as when row names precede unquoted values. */
    boolean hasQuotedLabel(SampleRow row) {
        String line = sample.getLine(row.line());
        return line.startsWith("\"") && !line.endsWith("\"");
    }

    /** Quotes around every field, above a row of unquoted values, mark names even if they look like numbers. */
    boolean isQuotedAbove(SampleRow row, SampleRow next) {
        String separator = String.valueOf(sample.separator());
        String quoted = row.fields().stream().map(FormulaEscaping::quote).collect(Collectors.joining(separator));
        String line = sample.getLine(row.line());
        boolean neededQuotes = IntStream.range(0, row.width())
                .anyMatch(column -> row.kind(column) == FieldKind.NUMBER
                        && row.field(column).contains(","));
        return (quoted + '\n').startsWith((line.startsWith(separator) ? "\"\"" : "") + line + '\n')
                && !neededQuotes
                && (!sample.getLine(next.line()).contains("\"")
                        || (hasQuotedLabel(next) && (row.field(0).isEmpty() || next.has(FieldKind.NUMBER))));
    }

    /**
     * Returns the number of preamble rows that cannot be the header. With spaces as the separator, a sentence may have
     * the table's width by chance, so only the last paragraph qualifies.
     */
    int countProseRows() {
        int first = sample.separator() == RowTokenizer.SPACES ? preambleRows.size() - 1 : 0;
        while (first > 0
                && preambleRows.get(first - 1).line() == preambleRows.get(first).line() - 1) {
            first--;
        }
        return Math.max(0, first);
    }

    /** Classifies each column by majority, over the rows from the first that contains a number. */
    private boolean[] findNumericColumns() {
        List<SampleRow> fullWidthRows =
                rows.stream().filter(row -> row.width() == width).toList();
        List<SampleRow> rowsFromFirstNumber = fullWidthRows.stream()
                .dropWhile(row -> !row.has(FieldKind.NUMBER))
                .toList();
        List<SampleRow> countedRows = rowsFromFirstNumber.isEmpty() && !fullWidthRows.isEmpty()
                ? fullWidthRows.subList(Math.min(1, fullWidthRows.size() - 1), fullWidthRows.size())
                : rowsFromFirstNumber;
        boolean[] numeric = new boolean[width];
        for (int column = 0; column < width; column++) {
            int balance = 0;
            for (SampleRow row : countedRows) {
                balance += switch (row.kind(column)) {
                    case NUMBER -> 1;
                    case TEXT -> -1;
                    case MISSING -> 0;
                };
            }
            numeric[column] = balance >= 0;
        }
        return numeric;
    }
}

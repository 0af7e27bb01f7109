package dev.quadrille.io.csv;

import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.ParallelBlocks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A delimited text file with its detected layout and number notation. Iterates over the data rows. */
final class DelimitedFile {
    private static final Pattern TOTALS = Pattern.compile("(?i)[\\s,;|\"]*+((grand )?totals?|sum|mean|average)\\b");

    /** What a decoder substitutes for invalid bytes. */
    private static final char REPLACEMENT_CHARACTER = '\ufffd';

    private final TextFile textFile;
    private final CsvOptions options;
    private final CsvLayout layout;
    private final ColumnSelection selection;

    /** For each block, and for the end of the file, an upper bound on the number of preceding rows. */
    private final List<Long> rowOffsets = new ArrayList<>(List.of(0L));

    private final NumberNotation notation;

    /** The last non-blank line. Blank lines after it are not rows. */
    private final long lastNonBlankLine;

    private final Set<Integer> textColumns;
    private final Set<Integer> numberColumns;
    private final SkippedRowCounter emptyRows = new SkippedRowCounter();
    private final SkippedRowCounter commentRows = new SkippedRowCounter();
    private boolean hasReportedSkippedRows;

    /** The data rows of one block: they have the layout's width, and exclude blank lines and comments. */
    record BlockRows(int index, Consumer<RowTokenizer.RowVisitor> rows) {
        void forEachRow(RowTokenizer.RowVisitor visitor) {
            rows.accept(visitor);
        }
    }

    DelimitedFile(InputFile file, TextSource source, CsvOptions options) throws IOException {
        this.options = options;
        this.textFile = TextFile.of(file, source, options);
        CsvSample sample = CsvSample.of(textFile, options);
        this.layout = new CsvLayoutDetector(sample).detectLayout();
        this.selection = new ColumnSelection(file, layout.names(), layout.width());
        this.textColumns = findColumns(options.textColumns);
        this.numberColumns = findColumns(options.numberColumns);
        boolean hasMarks = false;
        TextBlock lastBlock = TextBlock.encode("", 0);
        boolean lacksLineEnd;
        try (RowBlockReader blocks = new RowBlockReader(textFile, layout)) {
            for (TextBlock block = blocks.next(); block != null; block = blocks.next()) {
                rowOffsets.add(rowOffsets.getLast() + countPossibleRows(block));
                hasMarks = hasMarks || mayContainDecimalMark(block.text());
                lastBlock = block.text().isBlank() ? lastBlock : block;
            }
            lacksLineEnd = blocks.endsInsideField();
        }
        this.lastNonBlankLine =
                lastBlock.getLineNumber(lastBlock.text().stripTrailing().length());
        String lastLine = lastBlock
                .sliceFrom(lastNonBlankLine)
                .decode()
                .replace('\0', layout.separator())
                .stripTrailing();
        reportTotalsRow(lastLine);
        if (lacksLineEnd && !lastLine.isEmpty() && !CsvSample.isComment(lastLine)) {
            file.reportMissingLineEnd(lastNonBlankLine);
        }
        this.notation = options.decimal == null
                ? findNotation(sample, hasMarks)
                : new NumberNotation(options.decimal, options.missing);
    }

    InputFile file() {
        return textFile.file();
    }

    String encoding() {
        return textFile.charset().name();
    }

    /** Throws if {@code field} has undecodable bytes. The encoding is detected from the start of the file only. */
    String requireDecoded(String field, long line) {
        if (options.encoding == null && field.indexOf(REPLACEMENT_CHARACTER) >= 0) {
            throw file().createFormatError("line " + line + ": " + Excerpt.of(field) + " is not " + encoding()
                    + "; name the file's encoding, as in csv().encoding(\"windows-1252\")");
        }
        return field;
    }

    CsvLayout layout() {
        return layout;
    }

    NumberNotation notation() {
        return notation;
    }

    long getMaxRowCount() {
        return rowOffsets.getLast();
    }

    int getBlockCount() {
        return rowOffsets.size() - 1;
    }

    long getRowOffset(int blockIndex) {
        return rowOffsets.get(blockIndex);
    }

    /** Returns the indices of the columns that the options select, or of all columns. */
    int[] getSelectedColumns() {
        return selection.getSelectedColumns(options);
    }

    String describeLocation(long line, int column) {
        return textFile.source().describeLocation(line, column);
    }

    /** Whether the column is text regardless of its content: through {@code textColumns}, or as the row names. */
    boolean isDeclaredText(int column) {
        return textColumns.contains(column) || (column == 0 && layout.rowLabels() == CsvLayout.RowLabels.NAMES);
    }

    boolean isDeclaredNumeric(int column) {
        return numberColumns.contains(column);
    }

    /** Calls {@code action} for each block, in parallel. */
    void forEachBlock(Consumer<BlockRows> action) throws IOException {
        try (RowBlockReader blocks = new RowBlockReader(textFile, layout)) {
            ParallelBlocks.run(file(), getBlockCount(), index -> {
                TextBlock block = blocks.next();
                return () -> {
                    if (block == null || countPossibleRows(block) != getRowOffset(index + 1) - getRowOffset(index)) {
                        throw file().createFormatError(
                                        "the file changed while it was being read; load it again when it is complete");
                    }
                    action.accept(new BlockRows(index, visitor -> forEachRow(block, visitor)));
                };
            });
        }
        if (!hasReportedSkippedRows) {
            hasReportedSkippedRows = true;
            emptyRows.report(file(), "empty row", "; csv().keepEmptyRows() reads such rows as missing values");
            commentRows.report(
                    file(), "comment", "; a line that starts with # is not data, though it has the table's width");
        }
    }

    /** Prints one notice with an example of each format that was removed from the numbers of {@code columns}. */
    void reportFormattedNumbers(List<ColumnStatistics> columns) {
        Map<Character, LocatedField> examples = new TreeMap<>();
        columns.forEach(column -> column.firstFormattedNumbers.forEach(examples::putIfAbsent));
        if (!examples.isEmpty()) {
            file().printNotice("read formatted numbers, such as "
                    + Excerpt.formatList(examples.values().stream()
                            .map(field -> Excerpt.of(field.text()) + " as "
                                    + notation.parseValue(field.text()).orElseThrow())
                            .toList()));
        }
    }

    private long countPossibleRows(TextBlock block) {
        return options.keepEmptyRows
                ? block.getLineNumber(Integer.MAX_VALUE) - block.firstLine()
                : block.countNonEmptyLines();
    }

    /** Prints a notice if the last line looks like totals, which cannot be told from data once its label is omitted. */
    private void reportTotalsRow(String lastLine) {
        if (TOTALS.matcher(lastLine).lookingAt()) {
            file().printNotice("the last row looks like totals, and is read as data: " + Excerpt.of(lastLine)
                    + "; csv().skipFooter(1) omits it");
        }
    }

    private void forEachRow(TextBlock block, RowTokenizer.RowVisitor visitor) {
        RowTokenizer.split(file(), block, layout.separator(), (fields, line) -> {
            if (fields.isBlank()) {
                visitEmptyRow(fields, line, visitor);
            } else if (fields.startsWith('#') && isComment(fields)) {
                if (fields.width() == layout.width() && layout.width() > 1) {
                    commentRows.add(line);
                }
            } else {
                if (fields.width() != layout.width()) {
                    resizeToLayout(fields, line);
                }
                visitor.visit(fields, line);
            }
        });
    }

    /** A blank line is a row only in a single column, where spreadsheets write a missing value so. */
    private void visitEmptyRow(RowFields fields, long line, RowTokenizer.RowVisitor visitor) {
        if (fields.width() == 0 && (layout.width() != 1 || line > lastNonBlankLine)) {
            return;
        }
        if (options.keepEmptyRows) {
            fields.resize(layout.width());
            visitor.visit(fields, line);
        } else {
            emptyRows.add(line);
        }
    }

    /**
     * A first column of text may contain labels such as #ff0000. In a single column, a space after the # marks a
     * comment.
     */
    private boolean isComment(RowFields fields) {
        boolean mayBeLabel =
                fields.width() > 1 || (layout.width() == 1 && !fields.getText(0).startsWith("# "));
        return CsvSample.isComment(fields.getText(0))
                && !options.missing.contains(fields.getText(0))
                && !(layout.startsWithText() && fields.width() >= layout.minWidth() && mayBeLabel);
    }

    private void resizeToLayout(RowFields fields, long line) {
        int usedWidth = fields.usedWidth();
        if (usedWidth > layout.width() || fields.width() < layout.minWidth()) {
            String advice = usedWidth > layout.width()
                    ? "quote fields that contain the separator, or give csv().separator(...), decimal(',') or skipRows(...)"
                    : "give csv().padRows() if its last fields are missing values, or skipFooter(...) if the data has ended";
            throw file().createFormatError("line " + line + " has " + fields.width() + " fields where " + layout.width()
                    + " are expected: " + Excerpt.of(String.join(String.valueOf(layout.separator()), fields.toArray()))
                    + "; "
                    + advice);
        }
        fields.resize(layout.width());
    }

    /**
     * Whether {@code block} may contain a decimal comma. In a comma-separated file that needs quotes; in a
     * semicolon-separated file a point is ambiguous too.
     */
    private boolean mayContainDecimalMark(String block) {
        return switch (layout.separator()) {
            case ',' -> block.indexOf('"') >= 0;
            case ';' -> block.indexOf(',') >= 0 || block.indexOf('.') >= 0;
            default -> block.indexOf(',') >= 0;
        };
    }

    private NumberNotation findNotation(CsvSample sample, boolean hasMarks) throws IOException {
        DecimalSeparatorDetector detector = new DecimalSeparatorDetector(options, layout.separator());
        int[] columns = IntStream.of(getSelectedColumns())
                .filter(column -> !isDeclaredText(column))
                .toArray();
        for (SampleRow row : sample.rows()) {
            if (row.line() >= layout.firstLine()) {
                IntStream.of(columns).forEach(column -> detector.add(row.field(column), row.line()));
            }
        }
        if (hasMarks && !detector.isConclusive()) {
            forEachBlock(blockRows -> blockRows.forEachRow((fields, line) -> {
                for (int column : columns) {
                    detector.add(fields.getText(column), line);
                }
            }));
        }
        return detector.selectNotation(file());
    }

    private Set<Integer> findColumns(List<String> names) {
        return names.stream().map(selection::findIndex).collect(Collectors.toSet());
    }
}

package dev.quadrille.io.csv;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.io.format.InputFile;

/**
 * Splits a block into rows of fields. FastCSV parses a block with quotes, in a single buffer. Any other is cut at its
 * separators with {@link String#indexOf}, which is vectorized and was already compiled for counting the lines.
 */
final class RowTokenizer extends CsvCallbackHandler<RowFields> {
    /** As a separator, any run of spaces and tabs. */
    static final char SPACES = ' ';

    private static final int MAX_FIELDS = 1 << 22;

    /** Receives a row. Its fields are valid only during the call. */
    @FunctionalInterface
    interface RowVisitor {
        void visit(RowFields fields, long line);
    }

    private final InputFile file;
    private final String text;
    private final RowFields fields;
    private final char separator;
    private long lineInBlock;
    private boolean isLastQuoted;

    /** In a block without quotes, the index of the first separator after the last field, or -1. */
    private int nextSeparator;

    private RowTokenizer(InputFile file, TextBlock block, char separator) {
        String raw = block.replaceSeparator(separator).text();
        this.file = file;
        this.separator = TextBlock.getSeparatorByte(separator);
        this.text =
                new QuoteScanner(separator == SPACES ? raw.replace('\t', ' ') : raw, this.separator).normalizeQuotes();
        this.fields = new RowFields(text, block.charset(), separator);
    }

    /** Visits every row of {@code block}; a blank line has no fields. */
    static void split(InputFile file, TextBlock block, char separator, RowVisitor visitor) {
        new RowTokenizer(file, block, separator).visitRows(block.firstLine(), visitor);
    }

    private void visitRows(long firstLine, RowVisitor visitor) {
        if (text.indexOf('"') < 0) {
            nextSeparator = text.indexOf(separator);
            long line = firstLine;
            for (int start = 0; start < text.length(); line++) {
                start = splitLine(start);
                visitor.visit(checkWidth(buildRecord(), line), line);
            }
            return;
        }
        for (RowFields row : CsvReader.builder()
                .fieldSeparator(separator)
                .skipEmptyLines(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .build(this, text)) {
            long line = firstLine + lineInBlock - 1;
            visitor.visit(checkWidth(row, line), line);
        }
    }

    /** Returns the start of the next line. */
    private int splitLine(int lineStart) {
        int lineEnd = text.indexOf('\n', lineStart);
        int start = lineStart;
        int end = nextSeparator;
        fields.resize(0);
        for (; end >= 0 && end < lineEnd; end = text.indexOf(separator, start)) {
            addUnquotedField(start, end);
            start = end + 1;
        }
        addUnquotedField(start, lineEnd);
        nextSeparator = end;
        return lineEnd + 1;
    }

    private RowFields checkWidth(RowFields row, long line) {
        if (row.width() > MAX_FIELDS) {
            throw file.createError(
                    ErrorCode.SECTION_TOO_LARGE,
                    "line " + line + " has more than " + MAX_FIELDS + " fields; use .npy for such rows");
        }
        return row;
    }

    private void addUnquotedField(int start, int end) {
        if (fields.width() <= MAX_FIELDS) {
            fields.addTrimmed(start, end, separator != SPACES);
        }
    }

    @Override
    protected void beginRecord(long startingLineNumber) {
        lineInBlock = startingLineNumber;
        fields.resize(0);
    }

    @Override
    protected void addField(char[] buffer, int offset, int length, boolean isQuoted) {
        int previousWidth = fields.width();
        if (!isQuoted) {
            addUnquotedField(offset, offset + length);
        } else if (previousWidth <= MAX_FIELDS) {
            fields.addQuoted(buffer, offset, offset + length);
        }
        isLastQuoted = fields.width() > previousWidth ? isQuoted : isLastQuoted;
    }

    @Override
    protected RowFields buildRecord() {
        if (fields.width() == 1 && fields.getLength(0) == 0 && !isLastQuoted) {
            fields.resize(0);
        }
        return fields;
    }

    @Override
    protected RecordType getRecordType() {
        return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
        return fields.width();
    }

    @Override
    protected void setComment(char[] buffer, int offset, int length) {}

    @Override
    protected void setEmpty() {}
}

package dev.quadrille.io.csv;

import dev.quadrille.io.format.InputFile;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads blocks that can be parsed independently, because none ends inside a quoted field. */
final class RowBlockReader implements Closeable {
    private static final int MAX_QUOTED_BYTES = 1 << 22;

    private final InputFile file;
    private final LineBlockReader lines;
    private final char separator;
    private @Nullable TextBlock incompleteRow;

    RowBlockReader(TextFile text, CsvLayout layout) throws IOException {
        this.file = text.file();
        this.lines = new LineBlockReader(text, layout.firstLine());
        this.separator = layout.separator();
    }

    /** The next block, which may be empty, or null after the last. */
    @Nullable
    TextBlock next() throws IOException {
        TextBlock nextBlock = lines.next();
        if (incompleteRow != null && (nextBlock == null || incompleteRow.text().length() > MAX_QUOTED_BYTES)) {
            throw createUnclosedQuoteError(incompleteRow.firstLine());
        }
        if (nextBlock == null) {
            return null;
        }
        TextBlock block = incompleteRow == null ? nextBlock : incompleteRow.concat(nextBlock);
        block = block.replaceSeparator(separator);
        int length = block.text().length();
        int end = findEndOfCompleteRows(block);
        incompleteRow = end == length ? null : block.slice(end, length);
        return block.slice(0, end);
    }

    /** See {@link LineBlockReader#endsInsideField}. */
    boolean endsInsideField() {
        return lines.endsInsideField();
    }

    // The parser would silently extend an unmatched quote to the end of its input, merging the rows in between.
    private int findEndOfCompleteRows(TextBlock block) {
        String text = block.text();
        QuoteScanner scanner = new QuoteScanner(text, TextBlock.getSeparatorByte(separator));
        int rowStart = 0;
        int unquotedStart = 0;
        for (int open = scanner.findOpeningQuote(0); open >= 0; open = scanner.findOpeningQuote(unquotedStart)) {
            for (int end = open; end > unquotedStart; end--) {
                if (text.charAt(end - 1) == '\n') {
                    rowStart = end;
                    break;
                }
            }
            int close = scanner.findClosingQuote(open);
            if (close < 0) {
                return rowStart;
            }
            if (scanner.findFieldBoundary(close, 1) < 0 && text.indexOf('\n', open, close) >= 0) {
                throw createUnclosedQuoteError(block.getLineNumber(open));
            }
            unquotedStart = close + 1;
        }
        return text.length();
    }

    private RuntimeException createUnclosedQuoteError(long line) {
        return file.createFormatError("a quote on line " + line + " is never closed; close it or remove it");
    }

    @Override
    public void close() throws IOException {
        lines.close();
    }
}

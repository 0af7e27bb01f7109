package dev.quadrille.io.excel;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.io.csv.CsvOptions;
import dev.quadrille.io.csv.TextSource;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.InputFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.CellAddress;
import org.dhatim.fastexcel.reader.CellRangeAddress;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;

/** A worksheet as comma-separated text, with one row for each of its rows, from its first used column on. */
final class SheetText implements TextSource {
    /** Limits the bounding rectangle of the used cells, which one distant cell can make very large. */
    private static final long MAX_CELLS = 1L << 28;

    private static final int ROW_OVERHEAD_BYTES = 80;
    private static final int ROWS_PER_BATCH = 256;

    private final InputFile file;
    private final CellFormatter formatter;
    private final SheetGrid grid = new SheetGrid();
    private int firstColumn;
    private int endColumn;

    /** That of the numbers that are stored as text. The other numbers are written with it too. */
    private char decimalMark;

    SheetText(InputFile file, CellFormatter formatter) {
        this.file = file;
        this.formatter = formatter;
    }

    void read(Sheet sheet, List<CellRangeAddress> mergedRanges, CsvOptions options) throws IOException {
        readCells(sheet);
        decimalMark = CsvOptions.getDecimalMark(options, formatter.detectDecimalMark());
        if (formatter.getUncachedFormulaCount() > 0) {
            file.printNotice(
                    "read " + Excerpt.formatCount(formatter.getUncachedFormulaCount(), "formula")
                            + " without a stored result as missing; recalculate and save the workbook in a spreadsheet program");
        }
        removeFootnotes();
        firstColumn = grid.findFirstColumn();
        endColumn = grid.findEndColumn();
        if ((long) grid.getRowCount() * (endColumn - firstColumn) > MAX_CELLS) {
            throw file.createError(
                    ErrorCode.SECTION_TOO_LARGE,
                    "the used cells span " + grid.getRowCount() + " x " + (endColumn - firstColumn)
                            + ", which exceeds the limit of 2^28 cells");
        }
        new MergedCells(grid, firstColumn, endColumn).resolve(mergedRanges);
    }

    /** Returns {@code options} with the dialect of this text. */
    CsvOptions adaptOptions(CsvOptions options) {
        return options.separator(',').decimal(decimalMark).encoding("UTF-8").missing(CellFormatter.ERROR);
    }

    boolean isEmpty() {
        return grid.getRowCount() == 0;
    }

    @Override
    public InputStream open() {
        Iterator<InputStream> batches = IntStream.range(0, Math.ceilDiv(grid.getRowCount(), ROWS_PER_BATCH))
                .mapToObj(this::formatBatch)
                .iterator();
        return new SequenceInputStream(new Enumeration<>() {
            @Override
            public boolean hasMoreElements() {
                return batches.hasNext();
            }

            @Override
            public InputStream nextElement() {
                return batches.next();
            }
        });
    }

    @Override
    public String describeLocation(long line, int column) {
        int row = 0;
        for (long nextLine = 1 + grid.countLines(0); nextLine <= line; nextLine += grid.countLines(row)) {
            row++;
        }
        return "cell " + new CellAddress(row, firstColumn + column);
    }

    private InputStream formatBatch(int batchIndex) {
        StringBuilder text = new StringBuilder();
        int firstRow = grid.findFirstRow();
        for (int row = batchIndex * ROWS_PER_BATCH;
                row < Math.min(grid.getRowCount(), (batchIndex + 1) * ROWS_PER_BATCH);
                row++) {
            if (row >= firstRow) {
                grid.appendRow(text, row, firstColumn, endColumn, decimalMark);
            }
            text.append('\n');
        }
        return new ByteArrayInputStream(text.toString().getBytes(StandardCharsets.UTF_8));
    }

    private void readCells(Sheet sheet) throws IOException {
        long heapBytes = 0;
        try (Stream<Row> rows = sheet.openStream()) {
            int rowIndex = -1;
            for (Iterator<Row> iterator = rows.iterator(); iterator.hasNext(); ) {
                file.checkInterrupt(Thread.currentThread());
                Row row = iterator.next();
                // A row without a number follows the previous one.
                rowIndex = Math.max(rowIndex + 1, row.getRowNum() - 1);
                if (rowIndex >= WorkbookWriter.MAX_ROWS || row.getCellCount() > WorkbookWriter.MAX_COLUMNS) {
                    throw file.createFormatError(
                            "row " + (rowIndex + 1) + " has a cell outside the limits of a worksheet");
                }
                String[] fields = new String[row.getCellCount()];
                for (int column = 0; column < fields.length; column++) {
                    fields[column] = formatter.format(row.getCell(column));
                    heapBytes += fields[column].length() + 1;
                }
                grid.setRow(rowIndex, fields);
                heapBytes += ROW_OVERHEAD_BYTES;
                if (heapBytes > Runtime.getRuntime().maxMemory() / 2) {
                    throw file.createError(
                            ErrorCode.SECTION_TOO_LARGE,
                            "the sheet's text exceeds half the Java heap; raise -Xmx, or export it as CSV");
                }
            }
        }
    }

    /** Removes the rows of one text cell that are below a table of several columns, and separated by an empty row. */
    private void removeFootnotes() {
        int lastTableRow = grid.getRowCount() - 1;
        while (lastTableRow >= 0 && (grid.isEmptyRow(lastTableRow) || grid.isSingleText(lastTableRow))) {
            lastTableRow--;
        }
        int emptyRow = lastTableRow + 1;
        while (emptyRow < grid.getRowCount() && !grid.isEmptyRow(emptyRow)) {
            emptyRow++;
        }
        boolean isSingleColumn = IntStream.rangeClosed(0, lastTableRow).noneMatch(grid::hasSeveralColumns);
        if (!isSingleColumn && emptyRow < grid.getRowCount()) {
            file.printNotice("omitted the notes below the table: "
                    + Excerpt.ofAll(IntStream.range(emptyRow, grid.getRowCount())
                            .filter(row -> !grid.isEmptyRow(row))
                            .mapToObj(row -> CellFormatter.unquote(String.join("", grid.getRow(row))))
                            .toList()));
            grid.truncate(emptyRow);
        }
    }
}

package dev.quadrille.io.excel;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.OutputTable;
import dev.quadrille.io.format.ValueKind;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Progress;
import java.io.IOException;
import java.io.OutputStream;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** Writes matrices and tables as the sheets of an {@code .xlsx} workbook. Text is never written as a formula. */
public final class WorkbookWriter {
    static final int MAX_ROWS = 1 << 20;
    static final int MAX_COLUMNS = 1 << 14;

    private static final int MAX_TEXT_LENGTH = 32_767;
    private static final int MAX_SHEET_NAME_LENGTH = 31;
    private static final int CELLS_PER_FLUSH = 1 << 14;
    private static final int DATE_COLUMN_WIDTH = 20;
    private static final double MILLIS_PER_DAY = 86_400_000;

    /** Excel keeps 15 significant digits. */
    private static final long EXACT_INTEGER_LIMIT = 1_000_000_000_000_000L;

    /** Serial numbers count days from this one, except before March 1900. */
    private static final LocalDateTime EPOCH = LocalDate.of(1899, 12, 30).atStartOfDay();

    private static final LocalDateTime FIRST_SERIAL_DATE =
            LocalDate.of(1900, 3, 1).atStartOfDay();
    private static final Pattern INVALID_IN_SHEET_NAME = Pattern.compile("[\\[\\]:*?/\\\\\\p{Cntrl}]|^'|'$");

    /** Characters that XML cannot contain, and an underscore that would start an escape. */
    private static final Pattern NEEDS_ESCAPE =
            Pattern.compile("[\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\ufffe\uffff]|_(?=x\\p{XDigit}{4}_)");

    private final String operation;
    private final Workbook workbook;
    private final Set<String> sheetNames = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    private WorkbookWriter(String operation, OutputStream out) {
        this.operation = operation;
        this.workbook = new Workbook(out, "Quadrille", null);
    }

    public static void writeMatrices(String operation, Map<String, Matrix> matrices, OutputStream out)
            throws IOException {
        WorkbookWriter writer = new WorkbookWriter(operation, out);
        writer.require(!matrices.isEmpty(), "a workbook needs at least one matrix");
        for (Map.Entry<String, Matrix> entry : matrices.entrySet()) {
            Matrix matrix = entry.getValue();
            writer.checkSize(matrix.rows(), matrix.cols());
            OutputTable.withMatrix(matrix, table -> writer.writeSheet(entry.getKey(), table));
        }
        writer.workbook.finish();
    }

    public static void writeTable(String operation, String sheetName, OutputTable table, OutputStream out)
            throws IOException {
        WorkbookWriter writer = new WorkbookWriter(operation, out);
        writer.writeSheet(sheetName, table);
        writer.workbook.finish();
    }

    /** Derives a valid sheet name from a file name. */
    public static String toSheetName(String stem) {
        String prefix = stem.substring(0, Math.min(stem.length(), MAX_SHEET_NAME_LENGTH));
        return INVALID_IN_SHEET_NAME.matcher(prefix).replaceAll("_");
    }

    private void writeSheet(String name, OutputTable table) throws IOException {
        require(
                !name.isEmpty() && name.equals(toSheetName(name)) && sheetNames.add(name),
                Excerpt.of(name) + " cannot name a sheet; a name has 1 to 31 characters, none of []:*?/\\,"
                        + " and differs from the others in more than letter case");
        List<OutputTable.Field> fields = table.fields();
        int headerRowCount = table.hasHeader() ? 1 : 0;
        checkSize(table.rowCount() + headerRowCount, fields.size());
        Worksheet sheet = workbook.newWorksheet(name);
        for (int column = 0; table.hasHeader() && column < fields.size(); column++) {
            writeText(sheet, 0, column, fields.get(column).name());
            if (fields.get(column).kind().compareTo(ValueKind.DATE) >= 0) {
                sheet.width(column, DATE_COLUMN_WIDTH);
            }
        }
        try (Progress progress = Progress.start(operation, table.rowCount())) {
            for (int row = 0; row < table.rowCount(); row++) {
                writeRow(sheet, table, row, row + headerRowCount);
                if ((row + 1) % Math.max(1, CELLS_PER_FLUSH / Math.max(1, fields.size())) == 0) {
                    Interrupts.throwIfInterrupted(operation);
                    sheet.flush();
                }
                progress.advance();
            }
        }
        sheet.finish();
    }

    /** A missing value is an empty cell, except where the extent of the data depends on it. */
    private void writeRow(Worksheet sheet, OutputTable table, int row, int sheetRow) {
        boolean isEmpty = true;
        for (int column = 0; column < table.fields().size(); column++) {
            OutputTable.Field field = table.fields().get(column);
            Object value = field.values().apply(row);
            if (value != null && !value.equals(Double.NaN)) {
                writeValue(sheet, sheetRow, column, value, field.type());
                isEmpty = false;
            } else if (sheetRow == 0 || (isEmpty && column == table.fields().size() - 1)) {
                sheet.value(sheetRow, column, field.kind() == ValueKind.NUMBER ? "NaN" : CellFormatter.ERROR);
            }
        }
    }

    private void writeValue(Worksheet sheet, int row, int column, Object value, DType type) {
        switch (value) {
            case Double number when number.isInfinite() -> sheet.value(row, column, number > 0 ? "Inf" : "-Inf");
            case Long bits when type == DType.U64 && bits < 0 -> sheet.value(row, column, Long.toUnsignedString(bits));
            case Long number
            when number <= -EXACT_INTEGER_LIMIT || number >= EXACT_INTEGER_LIMIT ->
                sheet.value(row, column, number.toString());
            case Number number -> sheet.value(row, column, number);
            case Boolean flag -> sheet.value(row, column, flag);
            case LocalDate date
            when isSerialDate(date.atStartOfDay()) ->
                writeSerial(sheet, row, column, date.atStartOfDay(), "yyyy-mm-dd");
            case LocalDateTime dateTime
            when isSerialDate(dateTime) -> writeSerial(sheet, row, column, dateTime, "yyyy-mm-dd hh:mm:ss");
            case LocalTime time -> writeSerial(sheet, row, column, EPOCH.with(time), "hh:mm:ss");
            // Excel has no time zones and no dates before 1900, so these are ISO 8601 text.
            default -> writeText(sheet, row, column, value.toString());
        }
    }

    private static boolean isSerialDate(LocalDateTime dateTime) {
        return !dateTime.isBefore(FIRST_SERIAL_DATE) && dateTime.getYear() <= 9999;
    }

    private static void writeSerial(Worksheet sheet, int row, int column, LocalDateTime dateTime, String format) {
        sheet.value(row, column, ChronoUnit.MILLIS.between(EPOCH, dateTime) / MILLIS_PER_DAY);
        sheet.style(row, column).format(format).set();
    }

    private void writeText(Worksheet sheet, int row, int column, String text) {
        if (text.length() > MAX_TEXT_LENGTH) {
            throw new QuadrilleException(
                    ErrorCode.SECTION_TOO_LARGE,
                    operation,
                    Excerpt.of(text) + " exceeds Excel's limit of " + MAX_TEXT_LENGTH + " characters in a cell");
        }
        if (!text.isEmpty()) {
            sheet.value(
                    row,
                    column,
                    NEEDS_ESCAPE
                            .matcher(text)
                            .replaceAll(match -> "_x"
                                    + HexFormat.of()
                                            .withUpperCase()
                                            .toHexDigits(match.group().charAt(0)) + "_"));
        }
    }

    private void checkSize(long rows, long cols) {
        if (rows > MAX_ROWS || cols > MAX_COLUMNS) {
            throw new QuadrilleException(
                    ErrorCode.SECTION_TOO_LARGE,
                    operation,
                    rows + " x " + cols + " cells, including any names, exceed Excel's limit of " + MAX_ROWS + " x "
                            + MAX_COLUMNS + "; use .parquet or .csv");
        }
    }

    private void require(boolean condition, String detail) {
        if (!condition) {
            throw new QuadrilleException(ErrorCode.BAD_ARGUMENT, operation, detail);
        }
    }
}

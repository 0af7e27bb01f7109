package dev.quadrille.io.csv;

import dev.quadrille.io.format.ElementIo;
import dev.quadrille.io.format.OutputTable;
import dev.quadrille.io.format.ValueKind;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Writes a table as delimited text. Text is quoted and escaped against formulas, and dates are in ISO 8601. */
public final class CsvTableWriter {
    private CsvTableWriter() {}

    public static void write(OutputTable table, char separator, OutputStream out) throws IOException {
        // Without a byte-order mark, a spreadsheet assumes the system's legacy encoding.
        ElementIo.writeText(
                table.fields().stream()
                        .map(field -> FormulaEscaping.quote(FormulaEscaping.escape(field.name())))
                        .collect(Collectors.joining(
                                String.valueOf(separator),
                                hasOnlyAscii(table) ? "" : LineBlockReader.BYTE_ORDER_MARK,
                                "\n")),
                out);
        StringBuilder line = new StringBuilder();
        for (long row = 0; row < table.rowCount(); row++) {
            long rowIndex = row;
            // A row of only separators would be skipped on reading, so it gets one explicit marker.
            boolean needsMarker =
                    table.fields().stream().allMatch(field -> field.values().apply(rowIndex) == null);
            for (OutputTable.Field field : table.fields()) {
                boolean isMarked = needsMarker && field.kind() != ValueKind.TEXT;
                line.append(
                                isMarked
                                        ? "NA"
                                        : needsMarker
                                                ? "\"\""
                                                : formatValue(field.values().apply(row)))
                        .append(separator);
                needsMarker &= !isMarked;
            }
            line.setCharAt(line.length() - 1, '\n');
            ElementIo.writeText(line.toString(), out);
            line.setLength(0);
        }
    }

    private static boolean hasOnlyAscii(OutputTable table) {
        CharsetEncoder ascii = StandardCharsets.US_ASCII.newEncoder();
        return table.fields().stream()
                .allMatch(field -> ascii.canEncode(field.name())
                        && (field.kind() != ValueKind.TEXT
                                || LongStream.range(0, table.rowCount())
                                        .allMatch(row -> ascii.canEncode(
                                                String.valueOf(field.values().apply(row))))));
    }

    private static String formatValue(@Nullable Object value) {
        return switch (value) {
            case null -> "";
            case String text -> FormulaEscaping.quote(FormulaEscaping.escapeFormula(text));
            case Double number when number.isInfinite() -> number > 0 ? "Inf" : "-Inf";
            case LocalTime time -> DateTimeFormatter.ISO_LOCAL_TIME.format(time);
            case LocalDateTime time -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
            default -> value.toString();
        };
    }
}

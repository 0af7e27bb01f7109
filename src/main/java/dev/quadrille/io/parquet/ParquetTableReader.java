package dev.quadrille.io.parquet;

import dev.quadrille.io.csv.CsvOptions;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.ValueKind;
import dev.quadrille.io.table.TableColumns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/** Reads a Parquet file as a table. */
public final class ParquetTableReader {
    /** The heap size of a value in the table, plus an allowance for text and for the column being converted. */
    private static final int BYTES_PER_VALUE = 32;

    private ParquetTableReader() {}

    public static Table read(InputFile file, CsvOptions options) throws IOException {
        return ParquetSource.open(file, options, source -> {
            List<ParquetColumn> readable = source.filterColumns(
                    source.columns, column -> column.findKind() != null, "are nested or of an unsupported type");
            source.checkHeap(readable.size(), BYTES_PER_VALUE);
            source.reportRoundedDecimals(readable);
            List<Column<?>> columns = new ArrayList<>();
            List<String> textNames = new ArrayList<>();
            ParquetColumn index = source.findIndexColumn();
            for (ParquetColumn column : readable) {
                if (column.equals(index)) {
                    columns.addFirst(StringColumn.create("", source.readRowNames(column)));
                    continue;
                }
                ValueKind kind = Objects.requireNonNull(column.findKind());
                columns.add(TableColumns.createColumn(column.getName(), kind, source.readValues(column)));
                if (kind != ValueKind.TEXT && columns.getLast() instanceof StringColumn) {
                    textNames.add(column.getName());
                }
            }
            if (!textNames.isEmpty()) {
                file.printNotice(
                        "read " + Excerpt.ofAll(textNames) + " as text, since a table holds neither times finer"
                                + " than a millisecond nor integers outside -(2^63 - 1) to 2^63 - 1");
            }
            return TableColumns.createTable(String.valueOf(file.path().getFileName()), columns, file::printNotice);
        });
    }
}

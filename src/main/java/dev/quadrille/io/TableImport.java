package dev.quadrille.io;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.format.ElementIo;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.table.TableColumns;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Output;
import dev.quadrille.session.Session;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tech.tablesaw.api.BooleanColumn;
import tech.tablesaw.api.DateColumn;
import tech.tablesaw.api.DateTimeColumn;
import tech.tablesaw.api.InstantColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.LongColumn;
import tech.tablesaw.api.NumericColumn;
import tech.tablesaw.api.ShortColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/** Converts a table's numeric columns to a matrix. */
final class TableImport {
    private static final String FROM_TABLE = "fromTable";

    private TableImport() {}

    static Matrix toMatrix(Table table, String... names) {
        List<Column<?>> columns = names.length == 0
                ? listNumericColumns(table)
                : Stream.of(names)
                        .<Column<?>>map(name -> getNumericColumn(table, name))
                        .toList();
        DType type = inferElementType(columns);
        HostBuffer elements = Session.current().hostAccess().allocate(type, table.rowCount(), columns.size());
        long elementIndex = 0;
        for (int row = 0; row < table.rowCount(); row++) {
            for (Column<?> column : columns) {
                type.write(elements.segment(), elementIndex++, getElementBits(column, row, type));
            }
        }
        return ElementIo.toMatrix(elements)
                .withColumnNames(columns.stream().map(Column::name).toArray(String[]::new))
                .withRowNames(
                        TableColumns.hasRowNames(table) ? table.stringColumn(0).asList() : List.of());
    }

    private static List<Column<?>> listNumericColumns(Table table) {
        List<String> omittedNames = table.columns().stream()
                .skip(TableColumns.hasRowNames(table) ? 1 : 0)
                .filter(column -> !isNumeric(column))
                .map(Column::name)
                .toList();
        if (!omittedNames.isEmpty()) {
            Output.current().print(FROM_TABLE + ": omitted non-numeric columns: " + Excerpt.ofAll(omittedNames));
        }
        return table.columns().stream().filter(TableImport::isNumeric).toList();
    }

    private static Column<?> getNumericColumn(Table table, String name) {
        if (!table.containsColumn(name)) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    FROM_TABLE,
                    "no column is named " + Excerpt.of(name) + "; the table has " + Excerpt.ofAll(table.columnNames()));
        }
        Column<?> column = table.column(name);
        if (!isNumeric(column) && !isTemporal(column)) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    FROM_TABLE,
                    "the column " + Excerpt.of(name) + " is " + column.type()
                            + "; choose numeric, boolean or date columns");
        }
        return column;
    }

    private static boolean isTemporal(Column<?> column) {
        return column instanceof DateColumn || column instanceof DateTimeColumn || column instanceof InstantColumn;
    }

    private static double toEpochDays(Instant instant) {
        return (double) instant.toEpochMilli() / Duration.ofDays(1).toMillis();
    }

    private static boolean isNumeric(Column<?> column) {
        return column instanceof NumericColumn<?> || column instanceof BooleanColumn;
    }

    /**
     * Returns I64 if all values are integers and F64 would round one of them, and otherwise F64, as for delimited text.
     */
    private static DType inferElementType(List<Column<?>> columns) {
        List<String> roundedNames = columns.stream()
                .filter(TableImport::wouldBeRounded)
                .map(Column::name)
                .toList();
        if (roundedNames.isEmpty()) {
            return DType.F64;
        }
        if (columns.stream().allMatch(column -> isInteger(column) && column.countMissing() == 0)) {
            return DType.I64;
        }
        Output.current()
                .print(FROM_TABLE + ": rounded the integers above 2^53 in " + Excerpt.ofAll(roundedNames) + " to F64");
        return DType.F64;
    }

    private static boolean isInteger(Column<?> column) {
        return column instanceof LongColumn
                || column instanceof IntColumn
                || column instanceof ShortColumn
                || column instanceof BooleanColumn;
    }

    private static boolean wouldBeRounded(Column<?> column) {
        return column instanceof LongColumn longs
                && IntStream.range(0, longs.size())
                        .mapToLong(longs::getLong)
                        .anyMatch(value -> value == Long.MAX_VALUE || (long) (double) value != value);
    }

    private static long getElementBits(Column<?> column, int row, DType type) {
        if (column.isMissing(row)) {
            return type.bitsOf(Double.NaN);
        }
        return switch (column) {
            case LongColumn longs -> type.bitsOf(longs.getLong(row));
            case BooleanColumn booleans -> type.bitsOf(booleans.get(row) ? 1L : 0L);
            case DateColumn dates -> type.bitsOf(dates.get(row).toEpochDay());
            case DateTimeColumn times -> type.bitsOf(toEpochDays(times.get(row).toInstant(ZoneOffset.UTC)));
            case InstantColumn instants -> type.bitsOf(toEpochDays(instants.get(row)));
            default -> type.bitsOf(((NumericColumn<?>) column).getDouble(row));
        };
    }
}

package dev.quadrille.io.table;

import dev.quadrille.graph.DType;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.OutputTable;
import dev.quadrille.io.format.ValueKind;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.BooleanColumn;
import tech.tablesaw.api.DateColumn;
import tech.tablesaw.api.DateTimeColumn;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.FloatColumn;
import tech.tablesaw.api.InstantColumn;
import tech.tablesaw.api.LongColumn;
import tech.tablesaw.api.NumericColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.api.TimeColumn;
import tech.tablesaw.columns.Column;

/** Creates Tablesaw tables from Java values, and exposes their values to the writers. */
public final class TableColumns {
    /** The name of the column of row names, which is the same as in delimited text. */
    public static final String ROW_NAMES_COLUMN = "";

    private TableColumns() {}

    /**
     * Creates a table of {@code columns}. Tablesaw's column names are case-insensitive, so duplicates get their index
     * as a suffix.
     */
    public static Table createTable(String title, List<Column<?>> columns, Consumer<String> notices) {
        Table table = Table.create(title);
        List<String> renamings = new ArrayList<>();
        for (Column<?> column : columns) {
            String name = column.name().isBlank()
                    ? "C" + table.columnCount()
                    : column.name().trim();
            while (table.containsColumn(name)) {
                name = name + "_" + table.columnCount();
            }
            if (!column.name().isBlank() && !name.equals(column.name())) {
                renamings.add(Excerpt.of(column.name()) + " to " + Excerpt.of(name));
            }
            table.addColumns(column.setName(name));
        }
        if (!renamings.isEmpty()) {
            notices.accept("renamed " + Excerpt.formatList(renamings)
                    + ", as a table's column names are trimmed and must differ in more than letter case");
        }
        return table;
    }

    /**
     * Creates a column of {@code values}, in which null is a missing value. If the column type for {@code kind} would
     * alter a value, such as a time with microseconds, the column is text instead.
     */
    public static Column<?> createColumn(String name, ValueKind kind, List<? extends @Nullable Object> values) {
        Column<?> column = switch (kind) {
            case NUMBER ->
                values.stream().anyMatch(Double.class::isInstance)
                        ? DoubleColumn.create(name)
                        : LongColumn.create(name);
            case BOOLEAN -> BooleanColumn.create(name);
            case TEXT -> StringColumn.create(name);
            case DATE -> DateColumn.create(name);
            case DATE_TIME -> DateTimeColumn.create(name);
            case INSTANT -> InstantColumn.create(name);
            case TIME -> TimeColumn.create(name);
        };
        for (Object value : values) {
            if (value == null || value.equals(Double.NaN)) {
                column.appendMissing();
            } else if (value instanceof BigInteger
                    || !value.equals(column.appendObj(value).get(column.size() - 1))) {
                return StringColumn.create(
                        name,
                        values.stream().map(each -> Objects.toString(each, "")).toList());
            }
        }
        return column;
    }

    /** Whether the first column of {@code table} holds row names. */
    public static boolean hasRowNames(Table table) {
        return table.columnCount() > 0
                && table.column(0) instanceof StringColumn first
                && first.name().equals(ROW_NAMES_COLUMN);
    }

    public static OutputTable toOutputTable(Table table) {
        return new OutputTable(
                table.columns().stream().map(TableColumns::toField).toList(),
                table.rowCount(),
                true,
                hasRowNames(table));
    }

    private static OutputTable.Field toField(Column<?> column) {
        ValueKind kind = switch (column) {
            case NumericColumn<?> _ -> ValueKind.NUMBER;
            case BooleanColumn _ -> ValueKind.BOOLEAN;
            case DateColumn _ -> ValueKind.DATE;
            case DateTimeColumn _ -> ValueKind.DATE_TIME;
            case InstantColumn _ -> ValueKind.INSTANT;
            case TimeColumn _ -> ValueKind.TIME;
            default -> ValueKind.TEXT;
        };
        DType type = column instanceof DoubleColumn ? DType.F64 : column instanceof FloatColumn ? DType.F32 : DType.I64;
        return new OutputTable.Field(column.name(), kind, type, row -> getValue(column, (int) row));
    }

    private static @Nullable Object getValue(Column<?> column, int row) {
        return switch (column.isMissing(row) ? null : column.get(row)) {
            case null -> null;
            case Float value -> (Object) value.doubleValue();
            case Integer value -> (Object) value.longValue();
            case Short value -> (Object) value.longValue();
            case Object value -> value;
        };
    }
}

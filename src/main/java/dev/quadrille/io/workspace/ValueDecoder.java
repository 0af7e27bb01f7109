package dev.quadrille.io.workspace;

import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.numpy.NpzFile;
import dev.quadrille.matrix.Matrix;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.ColumnType;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/**
 * Rebuilds values from their manifest entries. Only the types listed here are created, so a file cannot run code. An
 * invalid entry throws {@code IllegalArgumentException}.
 */
final class ValueDecoder {
    /** By Tablesaw's name of the column type. */
    static final Map<String, Function<String, Object>> TEXT_PARSERS = Map.of(
            "STRING", text -> text,
            "BOOLEAN", Boolean::valueOf,
            "LOCAL_DATE", LocalDate::parse,
            "LOCAL_TIME", LocalTime::parse,
            "LOCAL_DATE_TIME", LocalDateTime::parse,
            "INSTANT", Instant::parse);

    private static final List<ColumnType> COLUMN_TYPES = List.of(
            ColumnType.DOUBLE,
            ColumnType.FLOAT,
            ColumnType.LONG,
            ColumnType.INTEGER,
            ColumnType.SHORT,
            ColumnType.STRING,
            ColumnType.BOOLEAN,
            ColumnType.LOCAL_DATE,
            ColumnType.LOCAL_TIME,
            ColumnType.LOCAL_DATE_TIME,
            ColumnType.INSTANT);

    private final InputFile file;
    private final Map<String, Matrix> matricesByMember = new HashMap<>();

    ValueDecoder(InputFile file) {
        this.file = file;
    }

    static <T> T requireField(@Nullable T value, String fieldName) {
        if (value == null) {
            throw new IllegalArgumentException("the field " + fieldName + " is missing");
        }
        return value;
    }

    Object decode(@Nullable StoredValue entry) throws IOException {
        StoredValue stored = requireField(entry, "type");
        String type = requireField(stored.type(), "type");
        return switch (type) {
            case "Matrix" -> decodeMatrix(stored);
            case "List" -> decodeItems(stored);
            case "Map" -> decodeMap(decodeItems(stored));
            case "Table" -> decodeTable(stored);
            default -> {
                Optional<ColumnType> columnType = COLUMN_TYPES.stream()
                        .filter(each -> each.name().equals(type))
                        .findFirst();
                String text = requireField(stored.text(), "text");
                yield columnType.isPresent()
                        ? decodeColumn(stored, columnType.get().create(text))
                        : decodeScalar(type, text);
            }
        };
    }

    private static Object decodeScalar(String type, String text) {
        return switch (type) {
            case "Boolean" -> Boolean.valueOf(text);
            case "Byte" -> Byte.valueOf(text);
            case "Short" -> Short.valueOf(text);
            case "Integer" -> Integer.valueOf(text);
            case "Long" -> Long.valueOf(text);
            case "Float" -> Float.valueOf(text);
            case "Double" -> Double.valueOf(text);
            case "Character" -> requireField(text.isEmpty() ? null : text.charAt(0), "text");
            case "String" -> text;
            default -> throw new IllegalArgumentException("type=" + type + " is unknown");
        };
    }

    private Matrix decodeMatrix(StoredValue stored) throws IOException {
        String member = requireField(stored.member(), "member");
        Matrix matrix = matricesByMember.get(member);
        if (matrix == null) {
            matrix = NpzFile.read(file, member);
            List<String> rowNames = readNames(stored.rowNames());
            List<String> columnNames = readNames(stored.columnNames());
            matrix = rowNames.isEmpty() ? matrix : matrix.withRowNames(rowNames);
            matrix = columnNames.isEmpty() ? matrix : matrix.withColumnNames(columnNames);
            matricesByMember.put(member, matrix);
        }
        return matrix;
    }

    private static List<String> readNames(@Nullable List<String> names) {
        return names == null
                ? List.of()
                : names.stream().map(name -> requireField(name, "name")).toList();
    }

    private List<Object> decodeItems(StoredValue stored) throws IOException {
        List<Object> items = new ArrayList<>();
        for (StoredValue item : requireField(stored.items(), "items")) {
            items.add(decode(item));
        }
        return items;
    }

    private static Map<Object, Object> decodeMap(List<Object> items) {
        if (items.size() % 2 != 0) {
            throw new IllegalArgumentException("a map has a key without a value");
        }
        Map<Object, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < items.size(); i += 2) {
            map.put(items.get(i), items.get(i + 1));
        }
        return map;
    }

    private Table decodeTable(StoredValue stored) throws IOException {
        Table table = Table.create(stored.text());
        for (Object item : decodeItems(stored)) {
            if (!(item instanceof Column<?> column)) {
                throw new IllegalArgumentException("a table has an item that is not a column");
            }
            table.addColumns(column);
        }
        return table;
    }

    private Column<?> decodeColumn(StoredValue stored, Column<?> column) throws IOException {
        ColumnType type = column.type();
        Function<String, Object> parser = TEXT_PARSERS.get(type.name());
        if (parser != null) {
            for (String text : requireField(stored.texts(), "texts")) {
                appendValue(column, text == null ? null : parser.apply(text));
            }
            return column;
        }
        Matrix values = NpzFile.read(file, requireField(stored.member(), "member"));
        if (type == ColumnType.DOUBLE || type == ColumnType.FLOAT) {
            for (double value : values.toVector()) {
                appendValue(column, type == ColumnType.FLOAT ? (Object) (float) value : (Object) value);
            }
            return column;
        }
        for (long row = 0; row < values.size(); row++) {
            long value = values.getLong(row);
            Object boxed = type == ColumnType.LONG
                    ? (Object) value
                    : type == ColumnType.INTEGER ? (Object) (int) value : (Object) (short) value;
            appendValue(column, value == Long.MIN_VALUE ? null : boxed);
        }
        return column;
    }

    private static void appendValue(Column<?> column, @Nullable Object value) {
        if (value == null) {
            column.appendMissing();
        } else {
            column.appendObj(value);
        }
    }
}

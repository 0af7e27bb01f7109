package dev.quadrille.io.workspace;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixFactory;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.FloatColumn;
import tech.tablesaw.api.NumberColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/** Converts values to their manifest entries, and collects the arrays that those refer to. */
final class ValueEncoder {
    private static final int MAX_DEPTH = 32;

    private final Map<String, Matrix> members = new LinkedHashMap<>();

    /** Variables that share a matrix share a member. */
    private final Map<Matrix, String> memberNames = new IdentityHashMap<>();

    Map<String, Matrix> getMembers() {
        return members;
    }

    /** Removes the members that the variable {@code name} added before its encoding failed. */
    void discardMembers(String name) {
        members.keySet().removeIf(member -> member.startsWith(name + "/"));
        memberNames.values().removeIf(member -> member.startsWith(name + "/"));
    }

    /** {@code path} is a variable's name, followed by a slash and an index for each level of nesting. */
    StoredValue encode(@Nullable Object value, String path) {
        return switch (value) {
            case null -> throw createUnsupportedError("null");
            case Matrix matrix ->
                new StoredValue(
                        "Matrix", null, addMember(matrix, path), matrix.rowNames(), matrix.columnNames(), null, null);
            case Boolean _, Byte _, Short _, Integer _, Long _, Float _, Double _, Character _, String _ ->
                new StoredValue(
                        value.getClass().getSimpleName(),
                        requireUnicode(value.toString()),
                        null,
                        null,
                        null,
                        null,
                        null);
            case List<?> items -> encodeItems("List", null, items, path);
            case Map<?, ?> map ->
                encodeItems(
                        "Map",
                        null,
                        map.entrySet().stream()
                                .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
                                .toList(),
                        path);
            case Table table -> encodeItems("Table", table.name(), table.columns(), path);
            case Column<?> column -> encodeColumn(column, path);
            default ->
                throw createUnsupportedError(
                        value.getClass().isSynthetic()
                                ? "a lambda"
                                : value.getClass().getSimpleName());
        };
    }

    private StoredValue encodeItems(String type, @Nullable String name, List<?> items, String path) {
        if (path.chars().filter(character -> character == '/').count() == MAX_DEPTH) {
            throw createUnsupportedError("nested more than " + MAX_DEPTH + " deep");
        }
        List<StoredValue> encoded = new ArrayList<>();
        for (Object item : items) {
            encoded.add(encode(item, path + "/" + encoded.size()));
        }
        return new StoredValue(type, name, null, null, null, encoded, null);
    }

    /** A missing value is NaN in a floating-point column, and {@code Long.MIN_VALUE} in an integer one. */
    private StoredValue encodeColumn(Column<?> column, String path) {
        String type = column.type().name();
        IntStream rows = IntStream.range(0, column.size());
        if (column instanceof NumberColumn<?, ?> numbers) {
            Matrix values = column instanceof DoubleColumn || column instanceof FloatColumn
                    ? MatrixFactory.column(numbers.asDoubleArray())
                    : MatrixFactory.fromRows(new long[][] {
                                rows.mapToLong(row -> readInteger(numbers, row)).toArray()
                            })
                            .reshape(column.size(), 1);
            return new StoredValue(type, column.name(), addMember(values, path), null, null, null, null);
        }
        if (!ValueDecoder.TEXT_PARSERS.containsKey(type)) {
            throw createUnsupportedError("a column of type " + type);
        }
        List<@Nullable String> texts = rows.<@Nullable String>mapToObj(row -> column.isMissing(row)
                        ? null
                        : requireUnicode(column.get(row).toString()))
                .toList();
        return new StoredValue(type, column.name(), null, null, null, null, texts);
    }

    private static long readInteger(NumberColumn<?, ?> column, int row) {
        return column.isMissing(row) ? Long.MIN_VALUE : column.get(row).longValue();
    }

    /** The matrix is evaluated here, so that a failure excludes only its own variable. */
    private String addMember(Matrix matrix, String path) {
        String name = memberNames.computeIfAbsent(matrix.eval(), _ -> path);
        members.put(name, matrix);
        return name;
    }

    private static String requireUnicode(String text) {
        if (!StandardCharsets.UTF_8.newEncoder().canEncode(text)) {
            throw createUnsupportedError("text with an unpaired surrogate");
        }
        return text;
    }

    private static QuadrilleException createUnsupportedError(String description) {
        return new QuadrilleException(ErrorCode.UNSUPPORTED, "saveWorkspace", description);
    }
}

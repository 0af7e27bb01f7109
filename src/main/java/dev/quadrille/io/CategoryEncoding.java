package dev.quadrille.io;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.matrix.ops.MatrixFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/** The distinct values of a table's column in ascending order, and each row's index among them or -1 if it is missing. */
@SuppressWarnings("ArrayRecordComponent")
record CategoryEncoding(String name, List<String> categories, int[] indices) {
    static CategoryEncoding create(String operation, Table table, String name) {
        if (!table.containsColumn(name)) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    operation,
                    "no column is named " + Excerpt.of(name) + "; the table has " + Excerpt.ofAll(table.columnNames()));
        }
        return encode(table.column(name));
    }

    private static <T> CategoryEncoding encode(Column<T> column) {
        Map<T, Integer> firstRows = new HashMap<>();
        for (int row = 0; row < column.size(); row++) {
            if (!column.isMissing(row)) {
                firstRows.putIfAbsent(column.get(row), row);
            }
        }
        List<String> categories = new ArrayList<>();
        Map<T, Integer> ranks = new HashMap<>();
        firstRows.entrySet().stream().sorted(Map.Entry.comparingByKey(column)).forEachOrdered(entry -> {
            ranks.put(entry.getKey(), categories.size());
            categories.add(column.getUnformattedString(entry.getValue()));
        });
        int[] indices = new int[column.size()];
        Arrays.setAll(indices, row -> column.isMissing(row) ? -1 : ranks.getOrDefault(column.get(row), -1));
        return new CategoryEncoding(column.name(), List.copyOf(categories), indices);
    }

    Matrix toCodes() {
        return MatrixFactory.generate(
                        indices.length, 1, (row, _) -> indices[(int) row] < 0 ? Double.NaN : indices[(int) row])
                .withColumnNames(name);
    }

    /** One indicator column for each category, except the first if {@code dropFirst}. */
    Matrix toIndicators(boolean dropFirst) {
        int first = dropFirst ? Math.min(1, categories.size()) : 0;
        Matrix codes = toCodes().withColumnNames();
        Matrix indicators =
                codes.eq(MatrixFactory.arange(first, categories.size(), 1).t());
        return MatrixCombinations.where(codes.isNaN(), codes, indicators)
                .withColumnNames(categories.stream()
                        .skip(first)
                        .map(category -> name + "_" + category)
                        .toList());
    }
}

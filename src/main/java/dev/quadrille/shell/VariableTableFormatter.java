package dev.quadrille.shell;

import dev.quadrille.matrix.Matrix;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Formats the output of {@code %who}, one aligned row per variable, without evaluating any matrix. */
final class VariableTableFormatter {
    private VariableTableFormatter() {}

    static String formatVariables(Map<String, TypedValue> variables) {
        List<List<String>> rows = variables.entrySet().stream()
                .map(variable -> formatFields(variable.getKey(), variable.getValue()))
                .toList();
        return rows.isEmpty()
                ? "No variables yet."
                : rows.stream().map(row -> formatRow(row, rows)).collect(Collectors.joining("\n"));
    }

    private static List<String> formatFields(String name, TypedValue variable) {
        if (variable.value() instanceof Matrix matrix) {
            return List.of(
                    name,
                    "Matrix",
                    LongStream.of(matrix.shape()).mapToObj(Long::toString).collect(Collectors.joining(" x ")),
                    matrix.dtype().toString(),
                    matrix.device(),
                    String.format(
                            Locale.ROOT,
                            "%,d bytes",
                            matrix.size() * matrix.dtype().bytes()));
        }
        return List.of(name, variable.typeName().replaceAll("\\b[a-z]\\w*\\.", ""));
    }

    private static String formatRow(List<String> row, List<List<String>> rows) {
        return IntStream.range(0, row.size())
                .mapToObj(column -> ("%-" + computeColumnWidth(rows, column) + "s").formatted(row.get(column)))
                .collect(Collectors.joining("  "))
                .stripTrailing();
    }

    /** Ignores each row's last field, so that a long type name does not widen the column. */
    private static int computeColumnWidth(List<List<String>> rows, int column) {
        return rows.stream()
                .filter(row -> column < row.size() - 1)
                .mapToInt(row -> row.get(column).length())
                .max()
                .orElse(1);
    }
}

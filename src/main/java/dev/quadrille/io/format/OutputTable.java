package dev.quadrille.io.format;

import dev.quadrille.graph.DType;
import dev.quadrille.io.AtomicFile;
import dev.quadrille.matrix.Matrix;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a matrix or of a table, as the writers of tabular formats see them.
 *
 * @param hasHeader whether the columns have names
 * @param hasRowNames whether the first column holds row names
 */
public record OutputTable(List<Field> fields, long rowCount, boolean hasHeader, boolean hasRowNames) {
    /**
     * One column.
     *
     * @param type the element type if {@code kind} is {@code NUMBER}
     * @param values returns the value in a row, or null if it is missing
     */
    public record Field(String name, ValueKind kind, DType type, LongFunction<@Nullable Object> values) {}

    /** Passes the columns of {@code matrix} to {@code writer}. They are valid only during that call. */
    public static void withMatrix(Matrix matrix, AtomicFile.ContentWriter<OutputTable> writer) {
        DType type = matrix.dtype();
        long cols = matrix.cols();
        List<String> rowNames = matrix.rowNames();
        List<String> columnNames = matrix.columnNames();
        ElementIo.read(matrix, elements -> {
            List<Field> fields = new ArrayList<>();
            if (!rowNames.isEmpty()) {
                fields.add(new Field("", ValueKind.TEXT, type, row -> rowNames.get((int) row)));
            }
            for (int column = 0; column < cols; column++) {
                int offset = column;
                String name = columnNames.isEmpty() ? Integer.toString(column) : columnNames.get(column);
                fields.add(new Field(
                        name, ValueKind.NUMBER, type, row -> box(type, type.read(elements, row * cols + offset))));
            }
            boolean hasHeader = !columnNames.isEmpty() || !rowNames.isEmpty();
            writer.writeTo(new OutputTable(fields, matrix.rows(), hasHeader, !rowNames.isEmpty()));
        });
    }

    private static Object box(DType type, long bits) {
        if (type.isFloating()) {
            return type.toDouble(bits);
        }
        return bits;
    }
}

package dev.quadrille.io;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.format.ElementIo;
import dev.quadrille.io.table.TableColumns;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Output;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import tech.tablesaw.api.BooleanColumn;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.LongColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;
import tech.tablesaw.columns.numbers.LongColumnType;

/** Converts a matrix to a table whose column type represents every element exactly. */
final class TableExport {
    /** The maximum array length that every JVM allows. */
    private static final int MAX_ROWS = Integer.MAX_VALUE - 8;

    private TableExport() {}

    static Table toTable(Matrix matrix) {
        long heapBytes = Runtime.getRuntime().maxMemory();
        if (Math.max(matrix.rows(), matrix.cols()) > MAX_ROWS || matrix.size() > heapBytes / Long.BYTES) {
            throw new QuadrilleException(
                    ErrorCode.OUT_OF_MEMORY,
                    "toTable",
                    "a table of " + matrix.rows() + " x " + matrix.cols()
                            + " elements does not fit in the Java heap; take a slice");
        }
        List<Column<?>> columns = new ArrayList<>();
        ElementIo.read(matrix, elements -> {
            for (int column = 0; column < matrix.cols(); column++) {
                columns.add(createColumn(matrix, elements, column));
            }
        });
        Table table =
                TableColumns.createTable("", columns, notice -> Output.current().print("toTable: " + notice));
        return matrix.rowNames().isEmpty()
                ? table
                : table.insertColumn(0, StringColumn.create(TableColumns.ROW_NAMES_COLUMN, matrix.rowNames()));
    }

    private static Column<?> createColumn(Matrix matrix, MemorySegment elements, int column) {
        DType type = matrix.dtype();
        long cols = matrix.cols();
        String name = matrix.columnNames().isEmpty() ? "" : matrix.columnNames().get(column);
        long[] bits = LongStream.range(0, matrix.rows())
                .map(row -> type.read(elements, row * cols + column))
                .toArray();
        if (type.isFloating()) {
            return DoubleColumn.create(
                    name, LongStream.of(bits).mapToDouble(type::toDouble).toArray());
        }
        if (type == DType.BOOL) {
            return BooleanColumn.create(
                    name, LongStream.of(bits).mapToObj(value -> value != 0).toList());
        }
        // Tablesaw uses a type's minimum as its missing value, so narrower integer types are also stored as longs.
        if (LongStream.of(bits)
                .anyMatch(value -> value == LongColumnType.missingValueIndicator() || !type.canRepresent(value))) {
            throw new QuadrilleException(
                    ErrorCode.UNSUPPORTED,
                    "toTable",
                    "column " + column + " contains an integer outside a table's range of -(2^63 - 1) to 2^63 - 1;"
                            + " round it with to(DType.F64)");
        }
        return LongColumn.create(name, bits);
    }
}

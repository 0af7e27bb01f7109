package dev.quadrille.display;

import dev.quadrille.matrix.ops.MatrixFactory;
import dev.quadrille.matrix.text.FormattedMatrix;
import dev.quadrille.matrix.text.FormattedMatrix.FormattedElement;
import dev.quadrille.matrix.text.FormattedMatrix.Headings;
import dev.quadrille.session.TerminalSanitizer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/** Converts the first and last rows and columns of a Tablesaw table to a matrix preview. */
final class TablePreview {

    /** A missing value of any type looks as it does in a matrix. */
    private static final String MISSING = "NaN";

    private TablePreview() {}

    static FormattedMatrix of(Table table) {
        List<Integer> rows = getDisplayedIndices(table.rowCount());
        List<Integer> columns = getDisplayedIndices(table.columnCount());
        List<List<FormattedElement>> byColumn = columns.stream()
                .map(column -> formatColumn(table.column(column), rows))
                .toList();
        List<List<FormattedElement>> elements = IntStream.range(0, rows.size())
                .mapToObj(
                        row -> byColumn.stream().map(column -> column.get(row)).toList())
                .toList();
        return new FormattedMatrix(
                table.rowCount() + " x " + table.columnCount() + " table",
                Headings.of(table.rowCount(), Long::toString, false),
                Headings.of(
                        table.columnCount(),
                        column -> table.column((int) column).name(),
                        true),
                elements);
    }

    /** Formats a double column like a matrix, so that the decimal points align and the print options apply. */
    private static List<FormattedElement> formatColumn(Column<?> column, List<Integer> rows) {
        if (column instanceof DoubleColumn numbers) {
            double[] values = rows.stream().mapToDouble(numbers::getDouble).toArray();
            return FormattedMatrix.of(MatrixFactory.column(values)).elements().stream()
                    .map(List::getFirst)
                    .toList();
        }
        return rows.stream()
                .map(row -> new FormattedElement(
                        column.isMissing(row) ? MISSING : TerminalSanitizer.sanitize(column.getString(row)),
                        Double.NaN))
                .toList();
    }

    private static List<Integer> getDisplayedIndices(int count) {
        return Arrays.stream(Headings.getDisplayedIndices(count))
                .mapToObj(Math::toIntExact)
                .toList();
    }
}

package dev.quadrille.io.csv;

import dev.quadrille.io.format.Excerpt;
import java.util.List;

/**
 * The position and shape of the data in a delimited text file.
 *
 * @param firstLine the line at which the data starts
 * @param width the number of fields in a row
 * @param minWidth the minimum number of fields, since trailing empty columns may be absent
 * @param names one name for each field, or empty if there is no header
 * @param rowLabels the kind of row label in the first field
 * @param startsWithText whether the first column is text, so that a {@code #} there need not start a comment
 */
record CsvLayout(
        char separator,
        long firstLine,
        int width,
        int minWidth,
        List<String> names,
        RowLabels rowLabels,
        boolean startsWithText) {

    /** The contents of an unnamed first column under a header. */
    enum RowLabels {
        NONE,
        /** Unquoted integers, as in pandas' default index. */
        INDICES,
        /** Text or quoted fields. */
        NAMES
    }

    String getColumnName(int column) {
        return names.isEmpty() ? "" : names.get(column);
    }

    /** Formats the column's name or number for a message. */
    String describeColumn(int column) {
        return getColumnName(column).isEmpty() ? "column " + (column + 1) : Excerpt.of(getColumnName(column));
    }
}

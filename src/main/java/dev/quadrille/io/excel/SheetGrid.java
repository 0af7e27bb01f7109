package dev.quadrille.io.excel;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/** The formatted fields of a worksheet. A row is stored as one string, which takes a fraction of an array's memory. */
final class SheetGrid {
    /** XML cannot contain this character. */
    private static final char FIELD_SEPARATOR = '\0';

    /** A whole unquoted field that is a number with a decimal point. */
    private static final Pattern FRACTION = Pattern.compile("(?<![^\\x00])([-+]?[0-9]*)\\.([-+0-9eE]*)(?![^\\x00])");

    /** The fields from {@code firstColumn} to {@code endColumn}, exclusive; those outside are empty. */
    private record PackedRow(int firstColumn, int endColumn, String text) {}

    private static final PackedRow EMPTY_ROW = new PackedRow(Integer.MAX_VALUE, 0, "");

    private final List<PackedRow> rows = new ArrayList<>();

    /** The number of rows up to the last that is not empty. */
    int getRowCount() {
        return rows.size();
    }

    void setRow(int row, String[] fields) {
        int first = 0;
        int end = fields.length;
        while (first < end && fields[first].isEmpty()) {
            first++;
        }
        while (first < end && fields[end - 1].isEmpty()) {
            end--;
        }
        if (first < end) {
            while (rows.size() <= row) {
                rows.add(EMPTY_ROW);
            }
            rows.set(
                    row,
                    new PackedRow(
                            first,
                            end,
                            String.join(String.valueOf(FIELD_SEPARATOR), Arrays.copyOfRange(fields, first, end))));
        } else if (row < rows.size()) {
            rows.set(row, EMPTY_ROW);
        }
    }

    /** Returns the fields from column 0 to the last that is not empty. */
    String[] getRow(int row) {
        return getRow(row, getPackedRow(row).endColumn);
    }

    /** Returns the fields from column 0 to {@code endColumn}, which must include all that are not empty. */
    String[] getRow(int row, int endColumn) {
        String[] fields = new String[endColumn];
        Arrays.fill(fields, "");
        if (!isEmptyRow(row)) {
            PackedRow packed = rows.get(row);
            String[] usedFields = packed.text.split(String.valueOf(FIELD_SEPARATOR), -1);
            System.arraycopy(usedFields, 0, fields, packed.firstColumn, usedFields.length);
        }
        return fields;
    }

    /** Appends the comma-separated fields from {@code firstColumn} to {@code endColumn}, exclusive. */
    void appendRow(StringBuilder text, int row, int firstColumn, int endColumn, char decimalMark) {
        PackedRow packed = rows.get(row);
        if (isEmptyRow(row)) {
            text.repeat(',', endColumn - firstColumn - 1);
        } else {
            String fields = decimalMark == '.'
                    ? packed.text
                    : FRACTION.matcher(packed.text).replaceAll("\"$1,$2\"");
            text.repeat(',', packed.firstColumn - firstColumn)
                    .append(fields.replace(FIELD_SEPARATOR, ','))
                    .repeat(',', endColumn - packed.endColumn);
        }
    }

    /** Removes the rows from {@code rowCount} on, and the empty rows before them. */
    void truncate(int rowCount) {
        while (rows.size() > rowCount || (!rows.isEmpty() && isEmptyRow(rows.size() - 1))) {
            rows.removeLast();
        }
    }

    boolean isEmptyRow(int row) {
        return getPackedRow(row).text.isEmpty();
    }

    boolean hasSeveralColumns(int row) {
        return getPackedRow(row).endColumn - getPackedRow(row).firstColumn > 1;
    }

    boolean isSingleText(int row) {
        return !hasSeveralColumns(row) && getPackedRow(row).text.startsWith("\"");
    }

    /** Counts the lines of text that a row takes, since a cell may contain line breaks. */
    long countLines(int row) {
        return 1
                + getPackedRow(row)
                        .text
                        .chars()
                        .filter(character -> character == '\n')
                        .count();
    }

    int findFirstRow() {
        return (int) rows.stream().takeWhile(packed -> packed.text.isEmpty()).count();
    }

    int findFirstColumn() {
        return rows.stream().mapToInt(PackedRow::firstColumn).min().orElse(0);
    }

    int findEndColumn() {
        return rows.stream().mapToInt(PackedRow::endColumn).max().orElse(0);
    }

    private PackedRow getPackedRow(int row) {
        return row < rows.size() ? rows.get(row) : EMPTY_ROW;
    }
}

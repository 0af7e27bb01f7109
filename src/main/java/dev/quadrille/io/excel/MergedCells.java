package dev.quadrille.io.excel;

import java.util.Arrays;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.CellRangeAddress;

/**
 * Resolves merged ranges, whose value is stored in their top left cell only. A group name that is merged over several
 * column names becomes their prefix, and a label that is merged down over several data rows is repeated in each.
 */
record MergedCells(SheetGrid grid, int firstColumn, int endColumn) {
    /** Rows further below the first are never part of the header. */
    private static final int MAX_HEADER_ROWS = 50;

    /** An unquoted number that is not a year. */
    private static final Pattern DATA_VALUE = Pattern.compile("(?!(1[89]|2[01])[0-9][0-9]$)-?[0-9][-+0-9.eE]*");

    /** @param ranges the merged ranges, from top to bottom */
    void resolve(List<CellRangeAddress> ranges) {
        if (ranges.isEmpty()) {
            return;
        }
        int firstDataRow = grid.findFirstRow();
        int rowLimit = Math.min(grid.getRowCount(), firstDataRow + MAX_HEADER_ROWS);
        while (firstDataRow < rowLimit && !hasData(firstDataRow)) {
            firstDataRow++;
        }
        NavigableSet<Integer> groupRows = new TreeSet<>();
        for (CellRangeAddress range : ranges) {
            if (range.getFirstRow() >= grid.getRowCount() || range.getFirstColumn() >= endColumn) {
                continue;
            }
            if (range.getFirstRow() >= firstDataRow) {
                repeatLabel(range);
            } else if (range.getLastColumn() > range.getFirstColumn() && !isTitle(range)) {
                repeatName(range);
                for (int row = range.getFirstRow(); row <= range.getLastRow() && row + 1 < firstDataRow; row++) {
                    groupRows.add(row);
                }
            }
        }
        if (firstDataRow < rowLimit) {
            groupRows.forEach(this::joinWithNextRow);
            if (!groupRows.isEmpty() && groupRows.last() + 3 == firstDataRow && isIndexName(firstDataRow - 1)) {
                joinWithNextRow(firstDataRow - 2);
            }
        }
    }

    private boolean hasData(int row) {
        return Stream.of(grid.getRow(row)).anyMatch(DATA_VALUE.asMatchPredicate());
    }

    /** Under grouped column names, pandas gives the name of the first column a row of its own. */
    private boolean isIndexName(int row) {
        return grid.isSingleText(row)
                && !grid.getRow(row, endColumn)[firstColumn].isEmpty()
                && grid.getRow(row - 1, endColumn)[firstColumn].isEmpty();
    }

    private boolean isTitle(CellRangeAddress range) {
        return range.getFirstColumn() <= firstColumn && !grid.hasSeveralColumns(range.getFirstRow());
    }

    private void repeatName(CellRangeAddress range) {
        String[] fields = grid.getRow(range.getFirstRow(), endColumn);
        String name = CellFormatter.quote(CellFormatter.unquote(fields[range.getFirstColumn()]));
        Arrays.fill(fields, range.getFirstColumn(), Math.min(endColumn, range.getLastColumn() + 1), name);
        grid.setRow(range.getFirstRow(), fields);
    }

    /** A number is not repeated, since that would change sums. */
    private void repeatLabel(CellRangeAddress range) {
        String label = grid.getRow(range.getFirstRow(), endColumn)[range.getFirstColumn()];
        for (int row = range.getFirstRow() + 1;
                label.startsWith("\"") && row <= range.getLastRow() && !grid.isEmptyRow(row);
                row++) {
            String[] fields = grid.getRow(row, endColumn);
            if (!fields[range.getFirstColumn()].isEmpty()) {
                return;
            }
            fields[range.getFirstColumn()] = label;
            grid.setRow(row, fields);
        }
    }

    private void joinWithNextRow(int row) {
        String[] prefixes = grid.getRow(row, endColumn);
        String[] names = grid.getRow(row + 1, endColumn);
        for (int column = 0; column < endColumn; column++) {
            names[column] = CellFormatter.quote(
                    (CellFormatter.unquote(prefixes[column]) + " " + CellFormatter.unquote(names[column])).strip());
        }
        grid.setRow(row, new String[0]);
        grid.setRow(row + 1, names);
    }
}

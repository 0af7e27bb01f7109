package dev.quadrille.io.csv;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.InputFile;
import java.util.List;
import java.util.stream.IntStream;

/** Resolves the columns that options name, among the {@code columnCount} columns of a file with the given {@code names}. */
public record ColumnSelection(InputFile file, List<String> names, int columnCount) {
    /** Returns the indices of the columns that {@code options} select, or of all columns. */
    public int[] getSelectedColumns(CsvOptions options) {
        if (!options.hasColumnSelection()) {
            return IntStream.range(0, columnCount).toArray();
        }
        return IntStream.concat(
                        options.columnNames.stream().mapToInt(this::findIndex),
                        options.columnIndices.stream().mapToInt(this::checkIndex))
                .toArray();
    }

    /** For a format with typed columns: returns whether {@code options} select columns, and rejects any other option. */
    public boolean requireOnlySelection(CsvOptions options) {
        if (options.hasParsingOptions()
                || options.separator != null
                || options.decimal != null
                || options.header != null) {
            throw file.createError(ErrorCode.BAD_ARGUMENT, "only the option columns(...) applies to this format");
        }
        return options.hasColumnSelection();
    }

    int findIndex(String name) {
        int index = names.indexOf(name);
        if (index < 0) {
            String availableColumns = names.isEmpty()
                    ? "the file has no header, so choose by index, as in csv().columns(0, 2)"
                    : "its columns are " + Excerpt.ofAll(names);
            throw file.createError(
                    ErrorCode.BAD_ARGUMENT, "no column is named " + Excerpt.of(name) + "; " + availableColumns);
        }
        if (index != names.lastIndexOf(name)) {
            throw file.createError(
                    ErrorCode.BAD_ARGUMENT, "several columns are named " + Excerpt.of(name) + "; choose by index");
        }
        return index;
    }

    private int checkIndex(int index) {
        if (index < 0 || index >= columnCount) {
            throw file.createError(
                    ErrorCode.BAD_INDEX,
                    "column index " + index + " is out of range; valid indices are 0 to " + (columnCount - 1));
        }
        return index;
    }
}

package dev.quadrille.io.csv;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.csv.CsvLayout.RowLabels;
import dev.quadrille.io.csv.NumberNotation.FieldKind;
import dev.quadrille.io.format.ElementIo;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.runtime.HostBuffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Reads the numeric columns of delimited text as a matrix. */
public final class CsvMatrixReader {
    /** A row name takes about 80 bytes, and all of them may use a quarter of the Java heap. */
    private static final int HEAP_BYTES_PER_ROW_NAME = 4 * 80;

    private static final String NO_NUMBERS = "no column contains numbers";

    private final InputFile file;
    private final DelimitedFile source;
    private final CsvLayout layout;
    private final boolean readsAllColumns;
    private final boolean keepsRowNames;
    private final int[] columns;

    private CsvMatrixReader(InputFile file, TextSource text, CsvOptions options) throws IOException {
        this.file = file;
        this.source = new DelimitedFile(file, text, options);
        this.layout = source.layout();
        this.readsAllColumns = !options.hasColumnSelection();
        this.keepsRowNames = layout.rowLabels() == RowLabels.NAMES
                && source.getMaxRowCount() <= Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_ROW_NAME;
        this.columns = IntStream.of(source.getSelectedColumns())
                .skip(keepsRowNames && readsAllColumns ? 1 : 0)
                .toArray();
    }

    public static Matrix read(InputFile file, TextSource text, CsvOptions options) throws IOException {
        return new CsvMatrixReader(file, text, options).read();
    }

    /** Whether {@code failure}, from reading {@code file}, is that all its columns are text. */
    public static boolean isOnlyText(InputFile file, QuadrilleException failure) {
        return file.getReason(failure).startsWith(NO_NUMBERS);
    }

    private Matrix read() throws IOException {
        ParsedColumns parsed = new ParsedColumns(source, columns, DType.F64, keepsRowNames);
        int[] positions;
        try {
            positions = findNumericPositions(parsed);
        } catch (RuntimeException failure) {
            parsed.discard();
            throw failure;
        }
        int[] keptColumns =
                IntStream.of(positions).map(position -> columns[position]).toArray();
        List<String> roundedNames = IntStream.of(positions)
                .filter(position -> parsed.getStatistics(position).hasRoundedInteger)
                .mapToObj(position -> layout.describeColumn(columns[position]))
                .toList();
        reportLeadingZeros(parsed, positions);
        source.reportFormattedNumbers(
                IntStream.of(positions).mapToObj(parsed::getStatistics).toList());
        HostBuffer buffer = parsed.extractColumns(positions);
        Matrix matrix = ElementIo.toMatrix(
                        roundedNames.isEmpty() ? buffer : reparseAsIntegers(buffer, keptColumns, roundedNames))
                .withRowNames(parsed.listRowNames());
        return layout.names().isEmpty()
                ? matrix
                : matrix.withColumnNames(IntStream.of(keptColumns)
                        .mapToObj(layout::getColumnName)
                        .toArray(String[]::new));
    }

    private void reportLeadingZeros(ParsedColumns parsed, int[] positions) {
        List<String> descriptions = new ArrayList<>();
        for (int position : positions) {
            LocatedField example = parsed.getStatistics(position).firstPaddedNumber;
            if (example != null && !source.isDeclaredNumeric(columns[position])) {
                descriptions.add(layout.describeColumn(columns[position]) + " (" + Excerpt.of(example.text()) + ")");
            }
        }
        if (!descriptions.isEmpty()) {
            file.printNotice("dropped the leading zeros in " + Excerpt.formatList(descriptions)
                    + "; readTable keeps such codes as text");
        }
    }

    /**
     * Parses the columns again as I64 or U64 if that type represents every field. Otherwise reports the rounding and
     * returns {@code floatingBuffer}.
     */
    private HostBuffer reparseAsIntegers(HostBuffer floatingBuffer, int[] keptColumns, List<String> roundedNames)
            throws IOException {
        int[] allPositions = IntStream.range(0, keptColumns.length).toArray();
        for (DType type : List.of(DType.I64, DType.U64)) {
            ParsedColumns integers = new ParsedColumns(source, keptColumns, type, false);
            if (IntStream.of(allPositions).allMatch(position -> integers.getStatistics(position).textCount == 0)) {
                floatingBuffer.close();
                return integers.extractColumns(allPositions);
            }
            integers.discard();
        }
        file.printNotice(
                "rounded the integers above 2^53 in " + Excerpt.formatList(roundedNames)
                        + " to F64, as not every field is a 64-bit integer; readTable or csv().columns(...) can keep them exact");
        return floatingBuffer;
    }

    private int[] findNumericPositions(ParsedColumns parsed) {
        int start = 0;
        int end = columns.length;
        while (readsAllColumns && start < end && isPadding(parsed, end - 1)) {
            end--;
        }
        while (readsAllColumns && start < end && isPadding(parsed, start)) {
            start++;
        }
        List<String> omittedNames = new ArrayList<>();
        IntStream.Builder keptColumns = IntStream.builder();
        for (int position = start; position < end; position++) {
            int column = columns[position];
            if (readsAllColumns && column == 0 && layout.rowLabels() != RowLabels.NONE) {
                omittedNames.add("the row names");
            } else if (isText(column, parsed.getStatistics(position))) {
                omittedNames.add(layout.describeColumn(column));
            } else {
                keptColumns.add(position);
            }
        }
        int[] positions = keptColumns.build().toArray();
        if ((positions.length == 0 && !omittedNames.isEmpty()) || (parsed.getRowCount() == 0 && layout.width() == 1)) {
            throw file.createFormatError(NO_NUMBERS + "; readTable reads text. If there should be numbers, give"
                    + " csv().separator(...), csv().skipRows(...) or csv().encoding(...): it was read as "
                    + source.encoding());
        }
        if (!omittedNames.isEmpty()) {
            file.printNotice("omitted text columns: " + Excerpt.formatList(omittedNames) + " (readTable keeps them)");
        }
        if (start > 0) {
            file.printNotice("omitted " + start + " empty column" + (start == 1 ? "" : "s") + " before the data");
        }
        if (parsed.getRowCount() == 0) {
            file.printNotice("the file has no rows of data");
        }
        return positions;
    }

    private boolean isPadding(ParsedColumns parsed, int position) {
        return columns.length > 1
                && parsed.getStatistics(position).isBlank()
                && layout.getColumnName(columns[position]).isEmpty();
    }

    /** Whether a column contains only text. Throws if it mixes text and numbers. */
    private boolean isText(int column, ColumnStatistics statistics) {
        LocatedField text = statistics.firstText;
        LocatedField number = statistics.firstNumber;
        boolean mayBeOmitted = readsAllColumns && !source.isDeclaredNumeric(column);
        boolean hasOnlyAddresses = statistics.addressCount == statistics.numberCount
                && (number != null || (text != null && IdentifierPatterns.isIpAddress(text.text())));
        if (mayBeOmitted && (source.isDeclaredText(column) || hasOnlyAddresses)) {
            return true;
        }
        if (text == null) {
            LocatedField conflict = statistics.findConflictingUnit();
            if (conflict != null) {
                throw createFieldError(
                        column,
                        conflict,
                        "has a different unit than other numbers in its column; omit the column with"
                                + " csv().textColumns(...), or give the field to csv().missing(...)");
            }
            return false;
        }
        if (source.notation().withOtherMark().classify(text.text()) == FieldKind.NUMBER) {
            throw createFieldError(
                    column,
                    text,
                    "has a different decimal mark than the rest of the file; correct it, or give"
                            + " csv().decimal(...) and csv().columns(...)");
        }
        // Labels such as 25% or (1) occur among text.
        boolean hasOnlyLabels =
                statistics.formattedCount == statistics.numberCount && statistics.numberCount <= statistics.textCount;
        if (hasOnlyLabels && mayBeOmitted) {
            return true;
        }
        if (number != null && statistics.numberCount < statistics.textCount) {
            throw createFieldError(
                    column,
                    number,
                    "is a number in a column that is mostly text, such as " + Excerpt.of(text.text())
                            + " on line " + text.line()
                            + "; choose columns with csv().columns(...), name missing values with"
                            + " csv().missing(...), or use readTable");
        }
        throw createFieldError(
                column,
                text,
                "is not a number; if it marks a missing value, give csv().missing(" + Excerpt.of(text.text())
                        + "); or choose other columns with csv().columns(...), or use readTable");
    }

    private RuntimeException createFieldError(int column, LocatedField field, String detail) {
        String name =
                layout.getColumnName(column).isEmpty() ? "" : " (" + Excerpt.of(layout.getColumnName(column)) + ")";
        return file.createFormatError(
                source.describeLocation(field.line(), column) + name + ": " + Excerpt.of(field.text()) + " " + detail);
    }
}

package dev.quadrille.io.csv;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.io.csv.NumberNotation.FieldKind;
import dev.quadrille.io.format.Excerpt;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.NumberText;
import dev.quadrille.io.table.DateColumnParser;
import dev.quadrille.io.table.TableColumns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tech.tablesaw.api.BooleanColumn;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.LongColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;
import tech.tablesaw.columns.numbers.LongColumnType;

/** Reads delimited text as a table. Each column gets the first type that represents all its fields. */
public final class TableReader {
    private static final Pattern BOOLEAN = Pattern.compile("true|false", Pattern.CASE_INSENSITIVE);

    /** The heap size of a field while it is a string. */
    private static final int BYTES_PER_FIELD = 80;

    private final DelimitedFile source;
    private final NumberNotation notation;

    /** The text columns in which a marker such as NA was kept as text. */
    private final List<String> columnsWithMarkers = new ArrayList<>();

    private final List<ColumnStatistics> numericColumns = new ArrayList<>();
    private final CsvOptions options;

    private TableReader(DelimitedFile source, CsvOptions options) {
        this.options = options;
        this.source = source;
        this.notation = source.notation();
    }

    public static Table read(InputFile file, TextSource text, CsvOptions options) throws IOException {
        DelimitedFile source = new DelimitedFile(file, text, options);
        int[] selectedColumns = source.getSelectedColumns();
        if ((double) source.getMaxRowCount() * selectedColumns.length * BYTES_PER_FIELD
                > Runtime.getRuntime().maxMemory()) {
            throw file.createError(
                    ErrorCode.SECTION_TOO_LARGE,
                    "a table of " + source.getMaxRowCount() + " x " + selectedColumns.length
                            + " fields does not fit in the Java heap; use load, or choose csv().columns(...)");
        }
        List<String[]> rows = readRows(source);
        TableReader reader = new TableReader(source, options);
        List<Column<?>> columns = new ArrayList<>();
        for (int column : selectedColumns) {
            List<String> fields = rows.stream().map(row -> row[column]).toList();
            String name = source.layout().getColumnName(column);
            if (options.hasColumnSelection()
                    || !name.isEmpty()
                    || !fields.stream().allMatch(String::isEmpty)) {
                columns.add(reader.createTypedColumn(column, fields));
            }
        }
        if (!reader.columnsWithMarkers.isEmpty()) {
            file.printNotice("kept markers such as NA as text in " + Excerpt.formatList(reader.columnsWithMarkers)
                    + "; csv().missing(\"NA\") makes them missing values");
        }
        source.reportFormattedNumbers(reader.numericColumns);
        return TableColumns.createTable(String.valueOf(file.path().getFileName()), columns, file::printNotice);
    }

    private static List<String[]> readRows(DelimitedFile source) throws IOException {
        List<List<String[]>> rowsByBlock = IntStream.range(0, source.getBlockCount())
                .<List<String[]>>mapToObj(_ -> new ArrayList<>())
                .toList();
        source.forEachBlock(block -> block.forEachRow(
                (fields, line) -> rowsByBlock.get(block.index()).add(decodeFields(source, fields, line))));
        return rowsByBlock.stream().flatMap(List::stream).toList();
    }

    private static String[] decodeFields(DelimitedFile source, RowFields fields, long line) {
        String[] texts = fields.toArray();
        for (String field : texts) {
            source.requireDecoded(field, line);
        }
        return texts;
    }

    private Column<?> createTypedColumn(int index, List<String> fields) {
        String name = source.layout().getColumnName(index);
        if (source.isDeclaredText(index)) {
            return name.isEmpty() && index == 0
                    ? StringColumn.create(
                            name, fields.stream().map(FormulaEscaping::unescape).toList())
                    : createTextColumn(name, fields);
        }
        Optional<String> firstText = fields.stream()
                .filter(field -> notation.classify(field) == FieldKind.TEXT)
                .findFirst();
        if (firstText.isEmpty() && (source.isDeclaredNumeric(index) || !hasCodes(fields))) {
            ColumnStatistics statistics = new ColumnStatistics();
            for (String field : fields) {
                double value = notation.parseValue(field).orElseThrow();
                if (!Double.isNaN(value)) {
                    statistics.addNumber(field, value, statistics.numberCount);
                }
            }
            if (statistics.findConflictingUnit() != null && !source.isDeclaredNumeric(index)) {
                return createTextColumn(name, fields);
            }
            numericColumns.add(statistics);
            return createNumericColumn(name, fields);
        }
        if (source.isDeclaredNumeric(index)) {
            throw source.file()
                    .createFormatError("numberColumns names " + Excerpt.of(name) + ", which contains "
                            + Excerpt.of(firstText.orElseThrow())
                            + "; if that marks a missing value, give it to csv().missing(...)");
        }
        List<String> words = fields.stream()
                .map(field -> notation.isMissingWord(field) ? "" : field)
                .toList();
        if (words.stream()
                .allMatch(word -> word.isEmpty() || BOOLEAN.matcher(word).matches())) {
            BooleanColumn column = BooleanColumn.create(name);
            words.forEach(word -> column.append(word.isEmpty() ? null : Boolean.valueOf(word)));
            return column;
        }
        Column<?> dates = new DateColumnParser(source.file(), name, words).parse(options.dayFirst);
        if (dates != null) {
            return dates;
        }
        if (fields.stream()
                .anyMatch(field ->
                        !field.isEmpty() && notation.isMissingWord(field) && !notation.isExplicitMarker(field))) {
            columnsWithMarkers.add(source.layout().describeColumn(index));
        }
        return createTextColumn(name, fields);
    }

    /** Whether fields that all parse as numbers or missing values are text nonetheless. */
    private boolean hasCodes(List<String> fields) {
        List<String> numbers = fields.stream()
                .filter(field -> notation.classify(field) == FieldKind.NUMBER)
                .toList();
        if (numbers.isEmpty()) {
            // In a column without numbers, "None" and "***" are more likely values than missing-value markers.
            return fields.stream()
                    .anyMatch(field -> !notation.isMissingWord(field)
                            && NumberText.parse(field).isEmpty());
        }
        return numbers.stream().anyMatch(field -> IdentifierPatterns.isDigitCode(field) || overflows(field))
                || numbers.stream().allMatch(IdentifierPatterns::isIpAddress);
    }

    /** Whether {@code number} overflows to infinity, as the hexadecimal identifier 12e456 does. */
    private boolean overflows(String number) {
        return Double.isInfinite(notation.parsePlainNumber(number));
    }

    /** Among text, NA may be a country or a name, so only the options' markers are missing values. */
    private Column<?> createTextColumn(String name, List<String> fields) {
        return StringColumn.create(
                name,
                fields.stream()
                        .map(field -> notation.isExplicitMarker(field) ? "" : FormulaEscaping.unescapeFormula(field))
                        .toList());
    }

    private Column<?> createNumericColumn(String name, List<String> fields) {
        long missing = LongColumnType.missingValueIndicator();
        long[] integers = new long[fields.size()];
        for (int row = 0; row < integers.length; row++) {
            OptionalLong integer = notation.parseInteger(fields.get(row), DType.I64);
            integers[row] = integer.orElse(missing);
            if (integers[row] == missing && notation.classify(fields.get(row)) != FieldKind.MISSING) {
                return createDoubleColumn(name, fields);
            }
        }
        return LongColumn.create(name, integers);
    }

    /** Integers that neither long nor double represents exactly, such as long serial numbers, stay text. */
    private Column<?> createDoubleColumn(String name, List<String> fields) {
        double[] values = fields.stream()
                .mapToDouble(field -> notation.parseValue(field).orElseThrow())
                .toArray();
        boolean isRounded = IntStream.range(0, values.length)
                .anyMatch(row -> notation.isRoundedInteger(fields.get(row), values[row]));
        return isRounded ? createTextColumn(name, fields) : DoubleColumn.create(name, values);
    }
}

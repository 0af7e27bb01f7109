package dev.quadrille.io.csv;

import dev.quadrille.io.csv.NumberNotation.FieldKind;
import dev.quadrille.io.format.DecimalParser;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Recognizes numbers that serve as labels: years, the coordinates of an axis, and pandas' default indices 0, 1, 2. */
final class NumericLabels {
    private static final Pattern INTEGER = Pattern.compile("-?[0-9]{1,18}");
    private static final Pattern YEAR = Pattern.compile("(1[89]|2[01])[0-9][0-9]");

    private static final int MIN_AXIS_LENGTH = 3;
    private static final int MIN_ROWS_BELOW_AXIS = 5;

    private NumericLabels() {}

    static boolean isInteger(String field) {
        return INTEGER.matcher(field).matches();
    }

    /** Whether the row's numbers are two or more years in ascending order. */
    static boolean areYears(SampleRow row) {
        List<String> numbers = listNumberFields(row);
        return numbers.size() > 1
                && numbers.stream().allMatch(NumericLabels::isYear)
                && numbers.equals(numbers.stream().sorted().distinct().toList());
    }

    /** Whether {@code row} has ascending years, and most numbers in {@code rowsBelow} are not years. */
    static boolean areYearsAbove(SampleRow row, List<SampleRow> rowsBelow) {
        if (!areYears(row)) {
            return false;
        }
        List<String> numbers = rowsBelow.stream()
                .flatMap(other -> listNumberFields(other).stream())
                .toList();
        return 2 * numbers.stream().filter(NumericLabels::isYear).count() < numbers.size();
    }

    /** Whether the years in {@code row} are consecutive, or are three or more with a constant step. */
    static boolean areEvenlySpaced(SampleRow row) {
        int[] years = listNumberFields(row).stream().mapToInt(Integer::parseInt).toArray();
        int step = years[1] - years[0];
        return (step == 1 || years.length > 2)
                && IntStream.range(1, years.length).allMatch(index -> years[index] - years[index - 1] == step);
    }

    static boolean mayBeLabels(SampleRow row) {
        return areYears(row) || areConsecutiveFrom(0, listNumberFields(row));
    }

    /** Whether the first fields are consecutive row indices, from 0 or from 1. */
    static boolean startWithRowIndices(List<SampleRow> rows) {
        List<String> first = rows.stream().map(row -> row.field(0)).toList();
        return areConsecutiveFrom(0, first) || areConsecutiveFrom(1, first);
    }

    /** Whether {@code row} could be a header and differs in kind from all rows of {@code rowsBelow}. */
    static boolean isLikelyHeader(SampleRow row, List<SampleRow> rowsBelow) {
        if (rowsBelow.isEmpty()) {
            return false;
        }
        if (areYears(row)) {
            return areYearsAbove(row, rowsBelow) || rowsBelow.stream().noneMatch(other -> other.has(FieldKind.NUMBER));
        }
        // Some programs write 0.0 as 0, so one integer in the later rows means that this row may be data.
        boolean isIntegerAxis =
                isAxis(row, rowsBelow) && listNumberFields(row).stream().allMatch(NumericLabels::isInteger);
        return (isIntegerAxis || (row.width() > 1 && areConsecutiveFrom(0, row.fields())))
                && rowsBelow.stream()
                        .flatMap(other -> listNumberFields(other).stream())
                        .noneMatch(NumericLabels::isInteger);
    }

    /**
     * Whether {@code row} is monotonic, like wavelengths or doses, and each of its numbers is an outlier in its column.
     */
    static boolean isOutlierAxis(SampleRow row, List<SampleRow> rowsBelow) {
        return isAxis(row, rowsBelow)
                && findNumberColumns(row).allMatch(column -> {
                    DoubleSummaryStatistics others = rowsBelow.stream()
                            .mapToDouble(other -> parseField(other, column))
                            .filter(Double::isFinite)
                            .summaryStatistics();
                    double range = others.getMax() - others.getMin();
                    return others.getCount() > 0 && Math.abs(parseField(row, column) - others.getAverage()) > 2 * range;
                });
    }

    /**
     * Whether the row's numbers are strictly monotonic, with enough numbers and later rows for that to be significant.
     */
    private static boolean isAxis(SampleRow row, List<SampleRow> rowsBelow) {
        double[] values = findNumberColumns(row)
                .mapToDouble(column -> parseField(row, column))
                .toArray();
        return values.length >= MIN_AXIS_LENGTH
                && rowsBelow.size() >= MIN_ROWS_BELOW_AXIS
                && IntStream.range(1, values.length)
                        .allMatch(index -> (values[index] - values[index - 1]) * (values[1] - values[0]) > 0);
    }

    private static double parseField(SampleRow row, int column) {
        return DecimalParser.parse(row.field(column).replace(',', '.'), '.');
    }

    private static IntStream findNumberColumns(SampleRow row) {
        return IntStream.range(0, row.width()).filter(column -> row.kind(column) == FieldKind.NUMBER);
    }

    private static boolean areConsecutiveFrom(int start, List<String> fields) {
        return !fields.isEmpty()
                && IntStream.range(0, fields.size())
                        .allMatch(index -> fields.get(index).equals(Integer.toString(start + index)));
    }

    private static boolean isYear(String field) {
        return YEAR.matcher(field).matches();
    }

    private static List<String> listNumberFields(SampleRow row) {
        return findNumberColumns(row).mapToObj(row::field).toList();
    }
}

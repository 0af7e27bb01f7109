package dev.quadrille.matrix.text;

import static dev.quadrille.matrix.MatrixInternals.findComposite;
import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.matrix.MatrixInternals.getPlanes;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static dev.quadrille.matrix.complex.ComplexParts.isComplex;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.PrintOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/**
 * The formatted elements of a matrix that are displayed. Right-aligning a column aligns its decimal points.
 *
 * @param header the shape, type and device
 * @param elements one list per displayed row, with one entry per displayed column
 */
public record FormattedMatrix(String header, Headings rows, Headings columns, List<List<FormattedElement>> elements) {
    /** One element as text, and as the nearest {@code double}. */
    public record FormattedElement(String text, double value) {}

    /**
     * The headings of the displayed rows or columns.
     *
     * @param labels their names, which are user-supplied text, or else their indices
     * @param named whether the labels are names
     * @param gap the number of labels before the elided range, or {@link #NO_GAP}
     */
    public record Headings(List<String> labels, boolean named, int gap) {
        /** The {@code gap} of an axis that is displayed in full. */
        public static final int NO_GAP = -1;

        /** The headings of an axis of length {@code size}. Calls {@code label} only for the displayed indices. */
        public static Headings of(long size, LongFunction<String> label, boolean named) {
            List<String> labels =
                    Arrays.stream(getDisplayedIndices(size)).mapToObj(label).toList();
            return new Headings(labels, named, labels.size() == size ? NO_GAP : labels.size() / 2);
        }

        /**
         * The displayed indices of an axis of length {@code size}: all of a short axis, and both ends of a long one.
         */
        public static long[] getDisplayedIndices(long size) {
            return EdgeItems.listIndices(EdgeItems.selectEdgeSlices(size));
        }

        /**
         * Copies {@code items}, which has one item per label, and inserts {@code ellipsis} at the gap if there is one.
         */
        public List<String> withGap(List<String> items, String ellipsis) {
            List<String> all = new ArrayList<>(items);
            if (gap != NO_GAP) {
                all.add(gap, ellipsis);
            }
            return all;
        }
    }

    /** Evaluates only the displayed elements, without a cost limit. Throws the error of a failed guard. */
    public static FormattedMatrix of(Matrix matrix) {
        if (matrix.ndim() > 2) {
            throw Objects.requireNonNull(findComposite(matrix)).createUnsupportedError();
        }
        long[][] bits = getPlanes(matrix).stream()
                .flatMap(plane -> Arrays.stream(EdgeItems.of(peekNode(plane)).fetch()))
                .toArray(long[][]::new);
        ElementFormat format = ElementFormat.choose(
                matrix.dtype().partType(), bits, PrintOptions.current().digits());
        int columnCount = bits.length / getPlanes(matrix).size();
        List<List<FormattedElement>> columns = IntStream.range(0, columnCount)
                .mapToObj(column -> isComplex(matrix)
                        ? joinParts(formatReal(format, bits[column]), formatReal(format, bits[columnCount + column]))
                        : formatReal(format, bits[column]))
                .toList();
        Headings rows = createHeadings(matrix.rows(), matrix.rowNames());
        List<List<FormattedElement>> elements = IntStream.range(0, rows.labels().size())
                .mapToObj(row -> columns.stream().map(column -> column.get(row)).toList())
                .toList();
        return new FormattedMatrix(header(matrix), rows, createHeadings(matrix.cols(), matrix.columnNames()), elements);
    }

    /** Formats aligned plain text, eliding middle columns until the lines fit the print width. */
    @Override
    public String toString() {
        return TextTable.layOut(this, PrintOptions.current().width());
    }

    static String header(Matrix matrix) {
        return formatShape(matrix) + " " + matrix.dtype() + " on " + matrix.device();
    }

    private static List<FormattedElement> formatReal(ElementFormat format, long[] column) {
        List<String> texts = format.format(column);
        return IntStream.range(0, column.length)
                .mapToObj(row ->
                        new FormattedElement(texts.get(row), format.type().toDouble(column[row])))
                .toList();
    }

    /** Joins the parts as in {@code 1.5 -2j}, padded so that both align. The value is the magnitude. */
    private static List<FormattedElement> joinParts(List<FormattedElement> real, List<FormattedElement> imag) {
        List<String> suffixes = imag.stream()
                .map(part -> (part.text().startsWith("-") ? "" : "+") + part.text() + "j")
                .toList();
        int width = suffixes.stream().mapToInt(String::length).max().orElse(0);
        return IntStream.range(0, real.size())
                .mapToObj(row -> new FormattedElement(
                        real.get(row).text()
                                + " ".repeat(width - suffixes.get(row).length())
                                + suffixes.get(row),
                        Math.hypot(real.get(row).value(), imag.get(row).value())))
                .toList();
    }

    private static Headings createHeadings(long size, List<String> names) {
        return Headings.of(
                size, index -> names.isEmpty() ? Long.toString(index) : names.get((int) index), !names.isEmpty());
    }
}

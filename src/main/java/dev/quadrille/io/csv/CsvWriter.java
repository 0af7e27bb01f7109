package dev.quadrille.io.csv;

import static dev.quadrille.matrix.MatrixInternals.formatShape;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.format.ElementIo;
import dev.quadrille.io.format.NumberText;
import dev.quadrille.matrix.Matrix;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Writes a matrix as delimited text, with its row and column names, so that it loads without options. */
public final class CsvWriter {
    private static final Pattern PLAIN_NAME = Pattern.compile("\\p{L}[\\p{L}\\p{N}_.]*");

    /** A fraction whose decimal mark could also be read as a thousands separator. */
    private static final Pattern AMBIGUOUS_FRACTION = Pattern.compile("-?[1-9][0-9]{0,2}\\.[0-9]{3}");

    private static final NumberNotation NOTATION = new NumberNotation('.', List.of());

    private final Matrix matrix;
    private final CsvOptions options;
    private final char decimal;
    private final char separator;
    private final List<String> rowNames;
    private final List<String> header;

    /** Whether each row is one field, in which a decimal comma would be read as a separator unless it is quoted. */
    private final boolean quotesFractions;

    /** Whether an empty last field ends each row; see {@link #needsTrailingSeparator}. */
    private final boolean hasTrailingSeparator;

    /** Uses the options' separator, decimal mark and header. */
    public CsvWriter(Matrix matrix, CsvOptions options, char defaultSeparator) {
        this.matrix = matrix;
        this.options = options;
        decimal = options.decimal == null ? '.' : options.decimal;
        separator =
                options.separator != null ? options.separator : defaultSeparator == decimal ? ';' : defaultSeparator;
        if (separator == decimal) {
            throw new QuadrilleException(
                    ErrorCode.BAD_ARGUMENT,
                    "save",
                    "the separator and the decimal mark must differ; give separator(';')");
        }
        boolean omitsNames = Boolean.FALSE.equals(options.header);
        rowNames = omitsNames ? List.of() : matrix.rowNames();
        header = omitsNames ? List.of() : listHeaderFields();
        hasTrailingSeparator = needsTrailingSeparator();
        quotesFractions = hasLoneDecimalCommas() && !hasTrailingSeparator;
    }

    public void write(OutputStream out) throws IOException {
        // Without a byte-order mark, a spreadsheet assumes the system's legacy encoding.
        if (Stream.concat(header.stream(), rowNames.stream())
                .flatMapToInt(String::chars)
                .anyMatch(code -> code >= 0x80)) {
            ElementIo.writeText(LineBlockReader.BYTE_ORDER_MARK, out);
        }
        if (!header.isEmpty()) {
            ElementIo.writeText(formatHeader(), out);
        }
        String lineEnding = hasTrailingSeparator ? separator + "\n" : "\n";
        ElementIo.writeRows(matrix, this::appendElement, String.valueOf(separator), lineEnding, out);
    }

    /** Returns a notice for each part of the matrix or of the options that the file does not store. */
    public List<String> listOmissions() {
        List<String> omissions = new ArrayList<>();
        if (rowNames.isEmpty() && !matrix.rowNames().isEmpty()) {
            omissions.add("header(false) omits the row names too");
        }
        if (matrix.size() == 0 && (matrix.rows() > 0 || (header.isEmpty() && matrix.cols() > 0))) {
            omissions.add("delimited text does not store the empty shape " + formatShape(matrix) + "; .npy does");
        }
        if (options.hasReadOnlyOptions()) {
            omissions.add("only the options separator, decimal and header apply to saving; the others were ignored");
        }
        return omissions;
    }

    /** Unnamed columns are numbered where a header is required. Row names go under an empty name, as in pandas and R. */
    private List<String> listHeaderFields() {
        List<String> names = matrix.columnNames();
        boolean isRequired = !rowNames.isEmpty() || Boolean.TRUE.equals(options.header);
        if (isRequired && names.stream().allMatch(String::isEmpty)) {
            names = LongStream.range(0, matrix.cols()).mapToObj(Long::toString).toList();
        }
        return rowNames.isEmpty()
                ? names
                : Stream.concat(Stream.of(""), names.stream()).toList();
    }

    private boolean hasLoneDecimalCommas() {
        return decimal == ','
                && matrix.cols() == 1
                && rowNames.isEmpty()
                && matrix.dtype().isFloating();
    }

    /**
     * A quoted name such as 2020 above quoted values would be read as a value. With a trailing separator, the values
     * need no quotes.
     */
    private boolean needsTrailingSeparator() {
        return hasLoneDecimalCommas()
                && !header.isEmpty()
                && NOTATION.classify(header.getFirst()) != NumberNotation.FieldKind.TEXT;
    }

    // Quoting every name marks the row as a header for the reader, even if the names look like numbers.
    private String formatHeader() {
        boolean arePlain = header.stream()
                .allMatch(name ->
                        PLAIN_NAME.matcher(name).matches() && NOTATION.classify(name) == NumberNotation.FieldKind.TEXT);
        String lineEnding = hasTrailingSeparator ? separator + "\"\"\n" : "\n";
        return header.stream()
                .map(name -> arePlain ? name : quoteName(name))
                .collect(Collectors.joining(String.valueOf(separator), "", lineEnding));
    }

    private void appendElement(StringBuilder text, long row, long column, long bits) {
        if (column == 0 && !rowNames.isEmpty()) {
            text.append(quoteName(rowNames.get((int) row))).append(separator);
        }
        int start = text.length();
        NumberText.append(text, matrix.dtype(), bits);
        int markIndex = decimal == ',' || separator == ';' ? text.indexOf(".", start) : -1;
        if (markIndex < 0) {
            return;
        }
        if (AMBIGUOUS_FRACTION.matcher(text).region(start, text.length()).matches()) {
            text.append('0');
        }
        text.setCharAt(markIndex, decimal);
        if (quotesFractions) {
            text.insert(start, '"').append('"');
        }
    }

    private static String quoteName(String name) {
        return FormulaEscaping.quote(FormulaEscaping.escape(name));
    }
}

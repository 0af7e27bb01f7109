package dev.quadrille.io.csv;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Options for reading or writing delimited text. Unset options are detected from the file. Each method returns a copy.
 */
public final class CsvOptions implements Serializable {
    private static final long serialVersionUID = 1L;

    @Nullable
    Character separator;

    @Nullable
    Character decimal;

    @Nullable
    Boolean header;

    @Nullable
    transient Charset encoding;

    @Nullable
    Boolean dayFirst;

    long skipRows;
    long skipFooter;
    boolean padRows;
    boolean keepEmptyRows;
    List<String> textColumns = List.of();
    List<String> numberColumns = List.of();
    List<String> missing = List.of();
    List<String> columnNames = List.of();
    List<Integer> columnIndices = List.of();

    /**
     * The character between fields; a space stands for any run of spaces and tabs.
     * {@snippet :
     * csv().separator(';')
     * }
     *
     * @param character the field separator
     */
    public CsvOptions separator(char character) {
        require(
                !Character.isLetterOrDigit(character) && "\"\r\n.-+\0".indexOf(character) < 0,
                "the separator cannot be a quote, a line ending or part of a number: '" + character + "'");
        return copyWith(copy -> copy.separator = character);
    }

    /**
     * The decimal mark, {@code '.'} or {@code ','}; the other one may then group thousands.
     * {@snippet :
     * csv().separator(';').decimal(',')
     * }
     *
     * @param mark the decimal mark
     */
    public CsvOptions decimal(char mark) {
        require(mark == '.' || mark == ',', "the decimal mark must be '.' or ',', not '" + mark + "'");
        return copyWith(copy -> copy.decimal = mark);
    }

    /** Returns the decimal mark that {@code options} give, or {@code defaultMark}. */
    public static char getDecimalMark(CsvOptions options, char defaultMark) {
        return options.decimal == null ? defaultMark : options.decimal;
    }

    /**
     * Whether a row of column names comes before the data.
     * {@snippet :
     * csv().header(false)
     * }
     *
     * @param present whether the file has a header row
     */
    public CsvOptions header(boolean present) {
        return copyWith(copy -> copy.header = present);
    }

    /**
     * Ignores this many lines at the top of the file, blank lines and comments included.
     * {@snippet :
     * csv().skipRows(2)
     * }
     *
     * @param count the number of lines to ignore
     */
    public CsvOptions skipRows(long count) {
        require(count >= 0, "skipRows takes 0 or more lines, not " + count);
        return copyWith(copy -> copy.skipRows = count);
    }

    /**
     * Ignores this many lines at the end of the file, such as totals or notes. Empty lines after them do not count.
     * {@snippet :
     * csv().skipFooter(1)
     * }
     *
     * @param count the number of lines to ignore
     */
    public CsvOptions skipFooter(long count) {
        require(count >= 0, "skipFooter takes 0 or more lines, not " + count);
        return copyWith(copy -> copy.skipFooter = count);
    }

    /**
     * Pads rows that have too few fields with missing values. Such rows are otherwise an error.
     * {@snippet :
     * csv().padRows()
     * }
     */
    public CsvOptions padRows() {
        return copyWith(copy -> copy.padRows = true);
    }

    /**
     * Reads a row of only separators, or a blank line in a single column, as missing values instead of skipping it.
     * {@snippet :
     * csv().keepEmptyRows()
     * }
     */
    public CsvOptions keepEmptyRows() {
        return copyWith(copy -> copy.keepEmptyRows = true);
    }

    /**
     * Treats these columns as text even if they look numeric: {@code readTable} keeps them as written.
     * {@snippet :
     * csv().textColumns("postcode")
     * }
     *
     * @param names the column names
     */
    public CsvOptions textColumns(String... names) {
        require(Stream.of(names).noneMatch(numberColumns::contains), "textColumns repeats a name of numberColumns");
        return copyWith(copy -> copy.textColumns = concatenate(textColumns, names));
    }

    /**
     * Treats these columns as numbers even if they look like codes, such as 007. Text in them is an error.
     * {@snippet :
     * csv().numberColumns("id")
     * }
     *
     * @param names the column names
     */
    public CsvOptions numberColumns(String... names) {
        require(Stream.of(names).noneMatch(textColumns::contains), "numberColumns repeats a name of textColumns");
        return copyWith(copy -> copy.numberColumns = concatenate(numberColumns, names));
    }

    /**
     * Adds field values that denote a missing value, besides the default markers and those of earlier calls.
     * {@snippet :
     * csv().missing("-999", "unknown")
     * }
     *
     * @param markers the field values that mean missing
     */
    public CsvOptions missing(String... markers) {
        return copyWith(copy -> copy.missing = concatenate(missing, markers));
    }

    /**
     * Reads only the columns with these names, in this order.
     * {@snippet :
     * csv().columns("age", "area")
     * }
     *
     * @param names the column names
     */
    public CsvOptions columns(String... names) {
        require(names.length > 0, "columns takes at least one name");
        return copyWith(copy -> {
            copy.columnNames = List.of(names);
            copy.columnIndices = List.of();
        });
    }

    /**
     * Reads only the columns at these indices, counted from 0, in this order.
     *
     * @param indices the 0-based column indices
     */
    public CsvOptions columns(int... indices) {
        require(indices.length > 0, "columns takes at least one index");
        return copyWith(copy -> {
            copy.columnNames = List.of();
            copy.columnIndices = Arrays.stream(indices).boxed().toList();
        });
    }

    /**
     * The character encoding of a file that is read, such as {@code "windows-1252"}.
     * {@snippet :
     * csv().encoding("windows-1252")
     * }
     *
     * @param name a charset name
     */
    public CsvOptions encoding(String name) {
        Charset charset = Charset.forName(name, null);
        require(charset != null, "unknown encoding \"" + name + "\"; try \"UTF-8\" or \"windows-1252\"");
        return copyWith(copy -> copy.encoding = charset);
    }

    /** Whether {@code readTable} reads a date such as 01/02/2024 as the first of February, or as the second of January. */
    public CsvOptions dayFirst(boolean isDayFirst) {
        return copyWith(copy -> copy.dayFirst = isDayFirst);
    }

    boolean hasColumnSelection() {
        return !columnNames.isEmpty() || !columnIndices.isEmpty();
    }

    /** Whether any option is set that has no effect on saving. */
    boolean hasReadOnlyOptions() {
        return hasColumnSelection() || hasParsingOptions();
    }

    boolean hasParsingOptions() {
        return dayFirst != null
                || skipRows > 0
                || skipFooter > 0
                || padRows
                || keepEmptyRows
                || !missing.isEmpty()
                || !textColumns.isEmpty()
                || !numberColumns.isEmpty()
                || (encoding != null && !encoding.equals(StandardCharsets.UTF_8));
    }

    @Override
    public String toString() {
        return "options for delimited text";
    }

    private void writeObject(ObjectOutputStream out) throws IOException {
        out.defaultWriteObject();
        out.writeUTF(encoding == null ? "" : encoding.name());
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        in.defaultReadObject();
        encoding = Charset.forName(in.readUTF(), null);
    }

    private CsvOptions copyWith(Consumer<CsvOptions> mutator) {
        CsvOptions copy = new CsvOptions();
        copy.separator = separator;
        copy.decimal = decimal;
        copy.header = header;
        copy.encoding = encoding;
        copy.dayFirst = dayFirst;
        copy.skipRows = skipRows;
        copy.skipFooter = skipFooter;
        copy.padRows = padRows;
        copy.keepEmptyRows = keepEmptyRows;
        copy.textColumns = textColumns;
        copy.numberColumns = numberColumns;
        copy.missing = missing;
        copy.columnNames = columnNames;
        copy.columnIndices = columnIndices;
        mutator.accept(copy);
        return copy;
    }

    private static List<String> concatenate(List<String> existing, String... added) {
        return Stream.concat(existing.stream(), Stream.of(added)).toList();
    }

    private static void require(boolean condition, String detail) {
        if (!condition) {
            throw new QuadrilleException(ErrorCode.BAD_ARGUMENT, "csv", detail);
        }
    }
}

package dev.quadrille.io;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.io.csv.CsvOptions;
import dev.quadrille.io.csv.CsvTableWriter;
import dev.quadrille.io.csv.TableReader;
import dev.quadrille.io.excel.WorkbookReader;
import dev.quadrille.io.excel.WorkbookWriter;
import dev.quadrille.io.format.FileExtension;
import dev.quadrille.io.format.InputFile;
import dev.quadrille.io.format.OutputTable;
import dev.quadrille.io.parquet.ParquetTableReader;
import dev.quadrille.io.parquet.ParquetWriter;
import dev.quadrille.io.table.TableColumns;
import dev.quadrille.matrix.Matrix;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.Table;

/** The free functions that accept or return a Tablesaw table. */
public final class Tables {

    private Tables() {}

    /**
     * Reads a file as {@code load} does, and keeps the columns of text, dates and booleans too.
     * {@snippet :
     * Files.writeString(Path.of("towns.csv"), "name,area\nAda,12\n");
     * readTable("towns.csv")
     * }
     *
     * @param path the file, relative to the working directory unless it is absolute
     */
    public static Table readTable(String path) {
        return readTable(MatrixFiles.parsePath("readTable", path));
    }

    /** As the {@code readTable} that takes the path as a string. */
    public static Table readTable(Path path) {
        return read(path, null, null);
    }

    /**
     * Reads one sheet of a workbook, or one matrix of a file that has several.
     *
     * @param name the name of the sheet or matrix
     */
    public static Table readTable(String path, String name) {
        return readTable(MatrixFiles.parsePath("readTable", path), name);
    }

    /** As the {@code readTable} that takes the path as a string, with a name. */
    public static Table readTable(Path path, String name) {
        return read(path, name, null);
    }

    /** Reads the sheet called {@code name} with {@code options}, such as the rows to skip. */
    public static Table readTable(String path, String name, CsvOptions options) {
        return readTable(MatrixFiles.parsePath("readTable", path), name, options);
    }

    /** As the {@code readTable} that takes the path as a string, with a name and options. */
    public static Table readTable(Path path, String name, CsvOptions options) {
        return read(path, name, options);
    }

    /**
     * Reads delimited text with options, such as the separator or a column's type.
     *
     * @param options the format of delimited text, from {@code csv()}
     */
    public static Table readTable(String path, CsvOptions options) {
        return readTable(MatrixFiles.parsePath("readTable", path), options);
    }

    /** As the {@code readTable} that takes the path as a string, with options. */
    public static Table readTable(Path path, CsvOptions options) {
        return read(path, null, options);
    }

    /**
     * Saves a table as delimited text, .xlsx or .parquet. If saving fails, an existing file is unchanged.
     * {@snippet :
     * save(toTable(matrix("1 2; 3 4").withColumnNames("age", "area")), "towns.xlsx");
     * }
     *
     * @param table the table to save
     * @param path the file, whose extension selects the format
     */
    public static void save(Table table, String path) {
        save(table, MatrixFiles.parsePath("save", path));
    }

    /** As the {@code save} that takes the path as a string. */
    public static void save(Table table, Path path) {
        OutputTable output = TableColumns.toOutputTable(table);
        switch (FileFormat.ofOutput("save", path)) {
            case DELIMITED ->
                MatrixFiles.writeText(
                        "save", path, out -> CsvTableWriter.write(output, MatrixFiles.getDefaultSeparator(path), out));
            case EXCEL -> {
                String sheetName = WorkbookWriter.toSheetName(FileExtension.getStem(path));
                AtomicFile.write("save", path, out -> WorkbookWriter.writeTable("save", sheetName, output, out));
            }
            case PARQUET ->
                AtomicFile.writeChannel("save", path, 0, channel -> ParquetWriter.write("save", output, channel));
            default ->
                throw new QuadrilleException(
                        ErrorCode.BAD_ARGUMENT,
                        "save",
                        path + " cannot hold a table; use .csv, .xlsx or .parquet, or save fromTable(table)");
        }
    }

    private static Table read(Path path, @Nullable String name, @Nullable CsvOptions givenOptions) {
        InputFile file = new InputFile("readTable", path);
        CsvOptions options = givenOptions == null ? new CsvOptions() : givenOptions;
        return file.read(() -> switch (MatrixFiles.checkRequest(file, name, givenOptions)) {
            case DELIMITED -> TableReader.read(file, file::open, options);
            case EXCEL -> WorkbookReader.read(file, name, options, TableReader::read);
            case PARQUET -> ParquetTableReader.read(file, options);
            default -> toTable(MatrixFiles.load(file, name, null));
        });
    }

    /**
     * The named columns, or with no names every numeric and boolean one. Missing values become NaN.
     * {@snippet :
     * fromTable(toTable(matrix("1 2; 3 4").withColumnNames("age", "area")), "area")
     * }
     *
     * @param table the table to convert
     * @param names the columns to convert; all numeric columns if there are none
     */
    public static Matrix fromTable(Table table, String... names) {
        return TableImport.toMatrix(table, names);
    }

    /**
     * A table of the matrix's columns, under their names or as C0, C1 and so on. NaN becomes a missing value. Row names
     * become a first column with an empty name, which {@code fromTable} restores.
     * {@snippet :
     * toTable(matrix("1 2; 3 4").withColumnNames("age", "area"))
     * }
     *
     * @param matrix the matrix whose columns become those of the table
     */
    public static Table toTable(Matrix matrix) {
        return TableExport.toTable(matrix);
    }

    /**
     * An indicator column for each category of the column {@code name} of {@code table}, in ascending order and named as
     * in {@code species_Adelie}. A missing value gives a row of NaN.
     * {@snippet :
     * dummies(toTable(column(3, 1, 3).withColumnNames("dose")), "dose")
     * }
     */
    public static Matrix dummies(Table table, String name) {
        return dummies(table, name, false);
    }

    /**
     * The indicator columns of the column {@code name} of {@code table}; {@code dropFirst} leaves out the first category,
     * which a regression with an intercept needs as its reference.
     */
    public static Matrix dummies(Table table, String name, boolean dropFirst) {
        return CategoryEncoding.create("dummies", table, name).toIndicators(dropFirst);
    }

    /**
     * For each row of {@code table}, the index in {@code categories} of its value in the column {@code name}, or NaN if
     * that is missing.
     * {@snippet :
     * codes(toTable(column(3, 1, 3).withColumnNames("dose")), "dose")
     * }
     */
    public static Matrix codes(Table table, String name) {
        return CategoryEncoding.create("codes", table, name).toCodes();
    }

    /** The distinct values of the column {@code name} of {@code table} as text, in the order of their {@code codes}. */
    public static List<String> categories(Table table, String name) {
        return CategoryEncoding.create("categories", table, name).categories();
    }
}

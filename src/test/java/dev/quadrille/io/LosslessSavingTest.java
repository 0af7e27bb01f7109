package dev.quadrille.io;

import static dev.quadrille.Workbench.csv;
import static dev.quadrille.Workbench.load;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.ones;
import static dev.quadrille.Workbench.save;
import static dev.quadrille.Workbench.saveAll;
import static dev.quadrille.Workbench.saveImage;
import static dev.quadrille.Workbench.zeros;
import static dev.quadrille.graph.ErrorCode.BAD_FORMAT;
import static dev.quadrille.graph.ErrorCode.WRITE_FAILED;
import static dev.quadrille.io.Tables.fromTable;
import static dev.quadrille.io.Tables.readTable;
import static dev.quadrille.io.Tables.toTable;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quadrille.graph.DType;
import dev.quadrille.io.csv.CsvOptions;
import dev.quadrille.matrix.Matrix;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Saving keeps everything, or reports what the format cannot store. */
class LosslessSavingTest extends FileFixture {
    @ParameterizedTest
    @ValueSource(
            strings = {"a.xlsm", "a.xls", "a.tex", "a.HTML", "a.md", "a.pdf", "a.svg", "a.7z", "a.mat.gz", "a.tar.gz"})
    void extensionOfAnotherFormatIsRejected(String name) {
        Path file = tempDirectory.resolve(name);
        assertFails(BAD_FORMAT, () -> save(matrix("1"), file), name, ".csv", ".npy");
        assertFails(BAD_FORMAT, () -> save(matrix("1"), file, csv().separator(';')), name, ".csv");
        assertFails(BAD_FORMAT, () -> saveAll(Map.of("m", matrix("1")), file), name, ".npz");
        assertThat(tempDirectory).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "a.dat", "a.psv", "a.TXT.gz", "rate_0.01"})
    void plainTextExtensionRoundTrips(String name) {
        save(matrix("1.5 2"), tempDirectory.resolve(name));
        assertValues(load(tempDirectory.resolve(name)), "1.5 2");
    }

    @Test
    void textUnderAnotherExtensionStillLoads() {
        assertValues(load(write("a.mat", "1.5,2.0\n")), "1.5 2");
    }

    @Test
    void rowNamesRoundTripThroughTextAndTables() {
        Matrix summary = matrix("1 2; 3 5").withColumnNames("a", "b").describe();
        Path file = tempDirectory.resolve("d.csv");
        save(summary, file);

        assertThat(file).content().startsWith("\"\",\"a\",\"b\"\n\"count\",2.0,2.0\n");
        assertThat(toTable(summary).stringColumn(0).asList()).isEqualTo(summary.rowNames());
        assertThat(readTable(file).stringColumn(0).asList()).isEqualTo(summary.rowNames());
        for (Matrix restored : List.of(load(file), fromTable(toTable(summary)))) {
            assertSameValues(restored, summary);
            assertThat(restored.rowNames()).isEqualTo(summary.rowNames());
            assertThat(restored.columnNames()).containsExactly("a", "b");
        }
        assertThat(load(file, csv().columns("b")).rowNames()).isEqualTo(summary.rowNames());
        assertThat(notices).isEmpty();
        runPython("""
        import pandas as pd
        assert pd.read_csv('d.csv', index_col=0).loc['50%', 'b'] == 3.5
        """, "pandas");
    }

    @Test
    void anyRowNamesRoundTripInEveryDialect() {
        List<String> names =
                List.of("a", "0", "007", "1.234", "1,5", "NA", "#x", " y ", "a;b", "q\"q", "a\nb", "é", "=A1", "");
        Path file = tempDirectory.resolve("x.csv");
        for (CsvOptions options : List.of(csv(), csv().decimal(','), csv().separator('\t'))) {
            for (String rowName : names) {
                for (List<String> columnNames : List.of(List.of("a", "b"), List.of("7", "3"), List.of("x", "1"))) {
                    for (List<String> rowNames : List.of(List.of(rowName, rowName), List.of("1", rowName))) {
                        save(
                                matrix("1.125 2; 3 nan")
                                        .withColumnNames(columnNames)
                                        .withRowNames(rowNames),
                                file,
                                options);
                        Matrix loaded = load(file);
                        assertThat(loaded.rowNames()).isEqualTo(rowNames);
                        assertThat(loaded.columnNames()).isEqualTo(columnNames);
                        assertValues(loaded, "1.125 2; 3 nan");
                    }
                }
            }
        }
    }

    @Test
    void requiredHeaderNumbersUnnamedColumns() {
        Path file = tempDirectory.resolve("x.csv");
        save(matrix("1 2; 3 4"), file, csv().header(true));
        assertValues(load(file, csv().header(true)), "1 2; 3 4");
        assertValues(load(file), "1 2; 3 4");

        save(matrix("1 2").withRowNames("r"), file);
        assertThat(load(file).rowNames()).containsExactly("r");
        assertThat(load(file).columnNames()).containsExactly("0", "1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.5; 2.25", "1.234; 5.678", "7", "nan; 1e-7; inf", "1.234 -56.789"})
    void everyDialectLoadsWithoutOptions(String values) {
        Matrix unnamed = matrix(values);
        for (String name : List.of("x.csv", "x.tsv")) {
            for (CsvOptions options : List.of(csv().decimal(','), csv().separator(';'))) {
                for (String columnName : List.of("", "x", "body mass", "2020", "NA")) {
                    Matrix saved =
                            columnName.isEmpty() || unnamed.cols() > 1 ? unnamed : unnamed.withColumnNames(columnName);
                    save(saved, tempDirectory.resolve(name), options);
                    Matrix loaded = load(tempDirectory.resolve(name));
                    assertSameValues(loaded, saved);
                    assertThat(loaded.columnNames()).isEqualTo(saved.columnNames());
                }
            }
        }
        assertThat(notices).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"npy", "npz", "mtx", "nerv"})
    void formatWithoutNamesReportsThem(String extension) {
        save(matrix("1").withColumnNames("a").withRowNames("r"), tempDirectory.resolve("x." + extension));
        assertThat(notices).singleElement().asString().contains("x." + extension, "row and column names");
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "xlsx", "parquet", "wav", "nerv"})
    void twoDimensionalRealFormatRejectsOtherMatrices(String extension) {
        Path file = tempDirectory.resolve("x." + extension);
        assertThatThrownBy(() -> save(zeros(2, 2, 2), file)).hasMessageContaining("2 x 2 x 2");
        assertThatThrownBy(() -> save(ones(2, 2).to(DType.C128), file)).hasMessageContaining("C128");
        assertThat(tempDirectory).isEmptyDirectory();
    }

    @Test
    void omissionsFromDelimitedTextAreReported() {
        Path file = tempDirectory.resolve("x.csv");
        save(zeros(3, 0), file);
        save(matrix("1 2"), file, csv().columns(0));
        save(matrix("1 2").withRowNames("r"), file, csv().header(false));
        assertThat(file).hasContent("1.0,2.0\n");
        assertThat(notices)
                .satisfiesExactly(
                        notice -> assertThat(notice).contains("3 x 0"),
                        notice -> assertThat(notice).contains("ignored"),
                        notice -> assertThat(notice).contains("row names"));
    }

    @Test
    void clippedPixelsAreReported() {
        saveImage(matrix("-1e-9 1.001"), tempDirectory.resolve("x.png"));
        assertThat(notices).isEmpty();
        saveImage(matrix("0 1.2"), tempDirectory.resolve("x.png"));
        assertThat(notices).singleElement().asString().contains("clipped");
    }

    @Test
    void saveCreatesTargetOfDanglingLink() throws IOException {
        Path directory = Files.createDirectory(tempDirectory.resolve("results"));
        Files.createSymbolicLink(directory.resolve("second.csv"), Path.of("../target.csv"));
        Path link = Files.createSymbolicLink(tempDirectory.resolve("first.csv"), Path.of("results/second.csv"));
        save(matrix("1"), link);
        assertThat(link).isSymbolicLink();
        assertThat(directory.resolve("second.csv")).isSymbolicLink();
        assertThat(tempDirectory.resolve("target.csv")).hasContent("1.0");
    }

    @Test
    void unresolvableLinkFailsAndIsPreserved() throws IOException {
        Path cycle = Files.createSymbolicLink(tempDirectory.resolve("cycle.csv"), Path.of("cycle.csv"));
        Path orphan = Files.createSymbolicLink(tempDirectory.resolve("orphan.csv"), Path.of("absent/x.csv"));
        assertFails(WRITE_FAILED, () -> save(matrix("1"), cycle), "symbolic links");
        assertFails(WRITE_FAILED, () -> save(matrix("1"), orphan), "does not exist");
        assertThat(cycle).isSymbolicLink();
        assertThat(orphan).isSymbolicLink();
    }
}

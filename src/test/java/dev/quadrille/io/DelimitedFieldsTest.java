package dev.quadrille.io;

import static dev.quadrille.functions.FileFunctions.csv;
import static dev.quadrille.functions.FileFunctions.load;
import static dev.quadrille.functions.FileFunctions.save;
import static dev.quadrille.functions.MatrixFunctions.matrix;
import static dev.quadrille.graph.ErrorCode.BAD_ARGUMENT;
import static dev.quadrille.graph.ErrorCode.BAD_FORMAT;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DelimitedFieldsTest extends FileFixture {
    private static final int ROWS_BEYOND_SAMPLE = 5000;

    @ParameterizedTest
    @ValueSource(
            strings = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "-nan", "null", "NULL", "None", "?", "***", "\"\"", " "})
    void defaultMarkersLoadAsMissingValues(String marker) {
        assertValues(loadText("a,b\n" + marker + ",1\n2," + marker + "\n"), "nan 1; 2 nan");
    }

    @Test
    void numbersAfterSupplementaryCharactersAndEscapedQuotesAreExact() {
        assertValues(
                loadText("name,v\nx,1.5\n\ud83d\ude00,22.25\n\"a \"\"b\"\"\",\"333.125\"\n"), "1.5; 22.25; 333.125");
    }

    @Test
    void surrogatePairsInUtf16SurviveBufferBoundaries() {
        String name = "\ud83d\ude00".repeat(5000) + "x" + "\ud83d\ude00".repeat(5000);
        Path file = write("data.csv", (name + ",b\r\n1,2\r\n").getBytes(StandardCharsets.UTF_16));
        assertThat(load(file).columnNames()).containsExactly(name, "b");
    }

    @Test
    void missingOptionAcceptsWordsAndDates() {
        assertValues(loadText("a,b\n1,2\nabsent,0-0\n", csv().missing("absent", "0-0")), "1 2; nan nan");
    }

    @Test
    void missingOptionAddsMarkers() {
        assertValues(loadText("a,b\n-9.990,1\n2,-\n", csv().missing("-9.99", "-")), "nan 1; 2 nan");
    }

    @Test
    void textColumnsAreOmittedWithOneNotice() {
        assertValues(loadText("name,v,day\nx,1,2024-01-02\nNA,2,2024-01-03\n"), "1; 2");
        assertThat(notices).singleElement().asString().contains("data.csv", "\"name\", \"day\"", "readTable");
    }

    @ParameterizedTest
    @ValueSource(strings = {"oops", "1.5f", "12%", "0x1F", "1.2.3", "-"})
    void textInNumericColumnFailsWithItsLocation(String field) {
        String text = "a,b\n" + "1.5,2\n".repeat(ROWS_BEYOND_SAMPLE) + field + ",3\n";
        assertFails(BAD_FORMAT, () -> loadText(text), "data.csv", "line 5002, column 1 (\"a\")", field, "missing(");
    }

    @Test
    void numberInTextColumnFails() {
        assertFails(BAD_FORMAT, () -> loadText("t,v\nx,1\ny,2\n7,3\n"), "line 4, column 1", "mostly text", "columns(");
    }

    @Test
    void typeInferenceUsesWholeColumn() {
        String zeros = "0;0\n".repeat(ROWS_BEYOND_SAMPLE);
        assertThat(loadText(zeros + "0.1;-2147483648\n").toArray()[ROWS_BEYOND_SAMPLE])
                .containsExactly(0.1, -2147483648.0);
        assertThat(loadText(zeros + "1,234;0,1\n").toArray()[ROWS_BEYOND_SAMPLE])
                .containsExactly(1.234, 0.1);
        assertThat(loadText("a,b\n" + ",1\n".repeat(ROWS_BEYOND_SAMPLE) + "x,2\n")
                        .columnNames())
                .containsExactly("b");
    }

    @Test
    void ambiguousDecimalMarkErrorNamesDecimalOption() {
        assertFails(BAD_FORMAT, () -> loadText("a;b\n1.234;5\n"), "\"1.234\" on line 2", "decimal(");
        assertFails(BAD_FORMAT, () -> loadText("a\tb\n1,234\t5\n"), "\"1,234\" on line 2", "decimal(");
        assertValues(loadText("a;b\n1.234;5\n", csv().decimal(',')), "1234 5");
        assertValues(loadText("a;b\n1.234;5\n", csv().decimal('.')), "1.234 5");
        assertValues(loadText("a,b\n\"1,234\",\"12,34,567\"\n"), "1234 1234567");
    }

    @Test
    void mixedDecimalMarksFail() {
        assertFails(BAD_FORMAT, () -> loadText("a;b\n1,5;2.5\n2,5;\n"), "line 2, column 2", "decimal mark");
    }

    @Test
    void integersAboveDoublePrecisionLoadExactly() {
        Matrix loaded = loadText("id,n,name\n9007199254740993,-9223372036854775808,x\n1,2,y\n");
        assertThat(loaded.dtype()).isEqualTo(DType.I64);
        assertThat(loaded.getLong(0, 0)).isEqualTo(9007199254740993L);
        assertThat(loaded.getLong(0, 1)).isEqualTo(Long.MIN_VALUE);
        assertThat(loadText("18446744073709551615,1\n").dtype()).isEqualTo(DType.U64);
        assertThat(loadText("9007199254740992,1\n").dtype()).isEqualTo(DType.F64);
    }

    @Test
    void integerRoundingInFloatingMatrixIsReported() {
        assertThat(loadText("id,v\n9007199254740993,0.5\n").dtype()).isEqualTo(DType.F64);
        assertThat(notices).singleElement().asString().contains("rounded", "\"id\"");
    }

    @Test
    void pandasAndNumPyOutputLoadsExactly() {
        runPython("""
                import numpy as np, pandas as pd
                x = np.random.default_rng(1).standard_normal((300, 3)) * [1, 1e-30, 1e30]
                x[0, 0], x[1, 1], x[2, 2] = np.nan, np.inf, -np.inf
                np.save('x.npy', x)
                frame = pd.DataFrame(x, columns=list('abc'))
                frame.to_csv('0.txt')
                frame.to_csv('1.txt', sep=';', decimal=',', index=False)
                frame.to_csv('2.txt', sep='\\t', encoding='utf-16', header=False, index=False)
                pd.DataFrame(x).to_csv('3.txt')
                np.savetxt('4.txt', x)
                np.savetxt('5.txt', x, delimiter=',', header='a,b,c', footer='the end')
                """, "numpy", "pandas");
        for (int file = 0; file <= 5; file++) {
            assertSameValues(load(tempDirectory.resolve(file + ".txt")), load(tempDirectory.resolve("x.npy")));
        }
    }

    @Test
    void pandasReadsSavedFile() {
        Matrix saved = matrix("0.1 nan; inf -1e-300").withColumnNames("a, b", "é");
        save(saved, tempDirectory.resolve("x.csv.gz"));
        runPython("""
                import numpy as np, pandas as pd
                frame = pd.read_csv('x.csv.gz', float_precision='round_trip')
                assert list(frame.columns) == ['a, b', '\\u00e9']
                np.testing.assert_array_equal(frame, [[0.1, np.nan], [np.inf, -1e-300]])
                """, "numpy", "pandas");
    }

    @Test
    void formulaLikeNameIsEscapedAndRoundTrips() throws IOException {
        Path file = tempDirectory.resolve("x.csv");
        save(matrix("1 2 3 4 5").withColumnNames("=A1", "+1", "-x", "@y", "'=z"), file);
        assertThat(Files.readAllLines(file).getFirst()).isEqualTo("\"'=A1\",\"'+1\",\"'-x\",\"'@y\",\"''=z\"");
        assertThat(load(file).columnNames()).containsExactly("=A1", "+1", "-x", "@y", "'=z");
    }

    @Test
    void arbitraryColumnNamesRoundTrip() {
        List<String> names = List.of(
                "a", "1", "2.5", "1,5", "NA", "inf", "#", "# x", " y ", "a,b", "a;b", "a\tb", "q\"q", "a\nb", "é", "温度",
                "-", "");
        for (String extension : List.of("csv", "tsv")) {
            Path file = tempDirectory.resolve("x." + extension);
            for (String first : names) {
                for (String second : names) {
                    if (!(first + second).isEmpty()) {
                        save(matrix("1 2; 3 4").withColumnNames(first, second), file);
                        Matrix loaded = load(file);
                        assertThat(loaded.columnNames()).containsExactly(first, second);
                        assertValues(loaded, "1 2; 3 4");
                    }
                }
            }
        }
    }

    @Test
    void saveAppliesOptions() {
        Path file = tempDirectory.resolve("x.csv");
        save(matrix("1.5 2").withColumnNames("a", "b"), file, csv().decimal(','));
        assertThat(file).hasContent("a;b\n1,5;2,0\n");
        assertFails(
                BAD_ARGUMENT, () -> save(matrix("1"), file, csv().decimal(',').separator(',')), "must differ");
    }

    @Test
    void missingMarkersAccumulateAcrossCalls() {
        assertValues(loadText("a,b\n-99,1\n2,-1\n", csv().missing("-99").missing("-1")), "nan 1; 2 nan");
    }
}

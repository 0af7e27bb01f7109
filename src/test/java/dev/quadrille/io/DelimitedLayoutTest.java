package dev.quadrille.io;

import static dev.quadrille.functions.FileFunctions.csv;
import static dev.quadrille.functions.FileFunctions.load;
import static dev.quadrille.graph.ErrorCode.BAD_ARGUMENT;
import static dev.quadrille.graph.ErrorCode.BAD_FORMAT;
import static dev.quadrille.graph.ErrorCode.BAD_INDEX;
import static dev.quadrille.graph.ErrorCode.CANNOT_OPEN;
import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.matrix.Matrix;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DelimitedLayoutTest extends FileFixture {
    private static final String EXPECTED_VALUES = "1.5 2; -3 1234.25";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a,b\n1.5,2\n-3,1234.25\n",
                "a,b\r\n1.5,2\r\n-3,1234.25",
                "a,b\r1.5,2\r-3,1234.25\r",
                "\ufeffa,b\n1.5,2\r\n-3,1234.25\n\n\n",
                "a;b\n1,5;2\n-3;1.234,25\n",
                "sep=;\na;b\n1,5;2\n\u22123;1\u00a0234,25\n",
                "a\tb\n1,5\t2\n-3\t1234,25\n",
                "\"a \"|\" b\"\n1.5|2\n-3|1234.25\n",
                "   a \t  b\n  ---  ---\n 1.5    2 \n  -3\t1234.25\n",
                "a b\n1,5 2\n-3 1234,25\n",
                "a, b\n1.5 , 2\n -3, \"1,234.25\"\n",
                "a,b\n\"1,5\",2\n-3,\"1234,25\"\n",
                "\"a\",\"b\"\n\"1.5\",\"2\"\n\"-3\",\"1234.25\"\n",
                "Report, 2024, final\n\na,b\n1.5,2\n-3,1234.25\n",
                "Report,\n,\na,b\n1.5,2\n,\n-3,1234.25\n,\n",
                "# it's \"open, 1, 2\na,b\n1.5,2\n# 7,8\n-3,1234.25\n",
                "# a b\n1.5e+00 2.0e+00\n-3.0e+00 1.23425D+03\n",
                "a,b,,\n1.5,2,,\n-3,1234.25,,\n",
                "a,b\n1.5,2,\n-3,1234.25,\n",
                "a,b,\n1.5,2\n-3,1234.25\n",
                ",,\n,a,b\n,1.5,2\n,-3,1234.25\n",
                ",a,b\n0,1.5,2\n1,-3,1234.25\n",
                "\"\",\"a\",\"b\"\n\"7\",1.5,2\n\"3\",-3,1234.25\n",
                "\"a\" \"b\"\n\"1\" 1.5 2\n\"2\" -3 1234.25\n",
                "a\tb\nx\t1.5\t2\ny\t-3\t1234.25\n",
                "tag,a,b\n#f00,1.5,2\n\"two\nlines, \"\"quoted\"\"\",-3,1234.25\n",
                "note,a,b\n\ud83d\ude00,1.5,2\n\u6e29,-3,1234.25\n",
                "a,note,b\n1.5,5\" pipe; red,2\n-3,,1234.25\n",
                "a,note,b\n1.5,\"5\" pipe\",2\n-3,  \"x, y\" ,1234.25\n",
            })
    void allDialectsLoadTheSameMatrix(String text) {
        Matrix loaded = loadText(text);
        assertValues(loaded, EXPECTED_VALUES);
        assertThat(loaded.columnNames()).containsExactly("a", "b");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1.5,2\n-3,1234.25",
                "1,5;2\n-3;1234,25",
                "Two words\n\nRun 7 of 9\n1.5 2\n-3 1234.25",
                "Title,\n1.5,2\n-3,1234.25",
                "1.5,2,x\n-3,1234.25,y",
                "\"1,5\",\"2\"\n-3,\"1234,25\""
            })
    void headerlessFileKeepsFirstRow(String text) {
        Matrix loaded = loadText(text);
        assertValues(loaded, EXPECTED_VALUES);
        assertThat(loaded.columnNames()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16", "x-UTF-16LE-BOM", "UTF-16LE", "windows-1252"})
    void allEncodingsLoadTheSameNames(String encoding) {
        byte[] bytes = "Größe;Preis €\n1,5;2\n-3;1234,25\n".getBytes(Charset.forName(encoding));
        Matrix loaded = load(write("DATA.CSV", bytes));
        assertValues(loaded, EXPECTED_VALUES);
        assertThat(loaded.columnNames()).containsExactly("Größe", "Preis €");
    }

    @ParameterizedTest
    @ValueSource(strings = {"T °C,µm", "é,x", "€,£", "Año,m²", "Ø,‰", "São,Ñu", "çà,ÿþ"})
    void shortHeaderDecodesInWindows1252AndUtf8(String header) {
        for (String encoding : new String[] {"windows-1252", "UTF-8"}) {
            Path file = write("data.csv", (header + "\n1,2\n").getBytes(Charset.forName(encoding)));
            assertThat(load(file).columnNames()).as(encoding).containsExactly(header.split(","));
        }
    }

    @Test
    void undecodableTextBeyondSampleNamesEncodingOption() {
        String text = "town,n\n" + "Bern,1\n".repeat(20_000) + "Zürich,2\n";
        Path file = write("data.csv", text.getBytes(Charset.forName("windows-1252")));
        assertThat(load(file).get(20_000)).isEqualTo(2);
        assertFails(BAD_FORMAT, () -> Tables.readTable(file), "line 20002", "encoding(");
        assertThat(Tables.readTable(file, csv().encoding("windows-1252")).getString(20_000, 0))
                .isEqualTo("Zürich");
    }

    @Test
    void singleDecimalCommaColumnIsNotSplitSilently() {
        assertFails(BAD_FORMAT, () -> loadText("1,5\n2,05\n"), "line 2", "decimal(',')", "separator(',')");
        assertFails(BAD_FORMAT, () -> loadText("1,5\n-0,25\n"), "line 2", "decimal(',')");
        assertValues(loadText("1,5\n2,05\n", csv().decimal(',')), "1.5; 2.05");
        assertValues(loadText("1,5\n2,05\n", csv().separator(',')), "1 5; 2 5");
        assertThat(loadText("1,10\n2,25\n".repeat(5)).cols()).isEqualTo(2);
        assertThat(notices).isEmpty();
        assertThat(loadText("1,5\n2,25\n".repeat(5)).cols()).isEqualTo(2);
        assertThat(notices).singleElement().asString().contains("decimal(',')");
    }

    @Test
    void numericAxisHeaderIsNotReadAsDataSilently() {
        String rows = "0.5,0.25,0.75\n0.1,0.9,0.3\n".repeat(3);
        assertFails(BAD_FORMAT, () -> loadText("400,410,425\n" + rows), "line 1", "header(true)");
        assertThat(loadText("0.2,0.4,0.6\n" + rows).rows()).isEqualTo(7);
        assertThat(notices).isEmpty();
        assertThat(loadText("4000.5,3998.6,3996.7\n" + rows).rows()).isEqualTo(7);
        assertThat(notices).singleElement().asString().contains("line 1", "header(true)");
    }

    @Test
    void encodingOptionOverridesDetection() {
        Path file = write("data.csv", "łąka,x\n1,2\n".getBytes(Charset.forName("ISO-8859-2")));
        assertThat(load(file, csv().encoding("ISO-8859-2")).columnNames()).containsExactly("łąka", "x");
        assertFails(BAD_ARGUMENT, () -> csv().encoding("no such"), "no such");
    }

    @Test
    void singleColumnsAndSingleRowsLoad() {
        assertValues(loadText("body mass\n1\n\"\"\n\n3\n"), "1; nan; 3");
        assertValues(loadText("x\n1,5\n2\n", csv().decimal(',')), "1.5; 2");
        assertFails(BAD_FORMAT, () -> loadText("x\n1,5\n2,25\n"), "decimal(',')", "separator(',')");
        assertValues(loadText("1,2,3"), "1 2 3");
        assertValues(loadText("7"), "7");
    }

    @Test
    void fileWithoutRowsLoadsEmptyWithNotice() {
        assertThat(formatShape(loadText("Title\na,b\n"))).isEqualTo("0 x 2");
        assertThat(loadText("").size()).isZero();
        assertThat(notices).hasSize(2).allMatch(notice -> notice.contains("no rows"));
    }

    @Test
    void numericHeaderIsDetected() {
        assertThat(loadText(",0,1\n0,5,6\n1,7,8\n").columnNames()).containsExactly("0", "1");
        assertThat(loadText("id,2019,2020\n1,5,6\n2,7,8\n").columnNames()).containsExactly("id", "2019", "2020");
        assertValues(loadText("0,1,2\n3,4,5\n"), "0 1 2; 3 4 5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0,1\n0.5,1.5\n", "country,1990,2020\nChad,1.5,2\nPeru,3,4\n", "1,oops\n3,4\n5,6\n"})
    void ambiguousFirstRowErrorNamesHeaderOption(String text) {
        assertFails(BAD_FORMAT, () -> loadText(text), "line 1", "header(true)");
        assertThat(loadText(text, csv().header(true)).rows())
                .isEqualTo(text.lines().count() - 1);
    }

    @Test
    void leadingDataRowsAreNotSkippedAsTitles() {
        assertValues(loadText("name,a,b\nx,,\ny,1,2\n"), "nan nan; 1 2");
        assertValues(loadText("# note\n#f00,1\nblue,2\n"), "1; 2");
        assertValues(loadText("NA,NA\n#N/A,2\n"), "nan nan; nan 2");
        assertFails(BAD_FORMAT, () -> loadText("2,3\n1,2,3\n4,5,6\n"), "line 1 has 2 fields", "skipRows(1)");
        assertFails(BAD_FORMAT, () -> loadText("name,v\nx,oops\ny,1\nz,2\n"), "lines 1 and 2", "oops");
        assertFails(BAD_FORMAT, () -> loadText("a,b\n1,oops\n3,4\n"), "line 2, column 2", "oops");
        assertFails(BAD_FORMAT, () -> loadText("a,b\n1,2\n", csv().header(false)), "line 1, column 1");
    }

    @Test
    void headerWidthMismatchFailsUnlessSkipped() {
        String text = "# note\na,b\n5,6,7\n8,9,1\n";
        assertFails(BAD_FORMAT, () -> loadText(text), "line 2 has 2 names", "3 fields", "skipRows(2)");
        assertValues(loadText(text, csv().skipRows(2)), "5 6 7; 8 9 1");
        assertValues(loadText(text, csv().header(false)), "5 6 7; 8 9 1");
    }

    @Test
    void rowWidthMismatchReportsFileLineAndCounts() {
        assertFails(BAD_FORMAT, () -> loadText("a,b\n1,2\n3,4,5\n"), "data.csv", "line 3 has 3 fields where 2");
        assertFails(BAD_FORMAT, () -> loadText("a,b\n1,2\n\n3\n"), "line 4 has 1 fields where 2", "padRows");
        assertValues(loadText("a,b\n1,2\n\n3\n", csv().padRows()), "1 2; 3 nan");
        assertValues(loadText("a,b,c\n1\n2\n3,4,5\n", csv().padRows().separator(',')), "1 nan nan; 2 nan nan; 3 4 5");
    }

    @Test
    void unmatchedQuoteFails() {
        String rows = "x,1\n".repeat(500);
        assertFails(BAD_FORMAT, () -> loadText("t,v\n" + rows + "\"y,2\n" + rows), "line 502", "never closed");
        assertFails(
                BAD_FORMAT,
                () -> loadText("t,v\n" + rows + "\"y,2\n" + rows + "\"z\",3\n"),
                "line 502",
                "never closed");
    }

    @Test
    void rowsAndLineNumbersAreCorrectAcrossBlocks() {
        int count = 40_000;
        String text = IntStream.range(0, count)
                .mapToObj(row -> "\"two\r\nlines\"," + row + (row % 100 == 0 ? "\r\n\r\n" : "\r\n"))
                .collect(Collectors.joining("", "note,n\r\n", ""));
        assertThat(loadText(text).toVector())
                .isEqualTo(IntStream.range(0, count).asDoubleStream().toArray());
        assertFails(BAD_FORMAT, () -> loadText(text + "x,oops\r\n"), "line " + (2 + 2 * count + count / 100) + ",");
    }

    @Test
    void rowLongerThanBlockLoads() {
        String row = "1.25,".repeat(49_999) + "7\n";
        Matrix loaded = loadText(row + row);
        assertThat(formatShape(loaded)).isEqualTo("2 x 50000");
        assertThat(loaded.get(1, 49_999)).isEqualTo(7);
    }

    @Test
    void ambiguousCommaErrorNamesSeparatorOption() {
        assertFails(BAD_FORMAT, () -> loadText("Jan 5,1\nJan 6,2\n"), "line 2", "separator(',')", "separator(' ')");
        assertThat(loadText("day,n\nJan 5,1\nJan 6,2\n").toVector()).containsExactly(1, 2);
        assertThat(loadText("month n\nJan 5,1\nFeb 6,2\n").toVector()).containsExactly(5.1, 6.2);
    }

    @Test
    void spaceGroupsThousandsOnlyWithAnotherSeparator() {
        assertValues(loadText("1,5 200,5\n"), "1.5 200.5");
        assertValues(loadText("100 200\t300\n"), "100 200 300");
        assertValues(loadText("1 200,5;3\n"), "1200.5 3");
    }

    @Test
    void footerIsReportedAndSkippable() {
        String text = "t,v\nx,1\ny,2\nTotal,3\n\n";
        assertValues(loadText(text), "1; 2; 3");
        assertThat(notices).anyMatch(notice -> notice.contains("totals") && notice.contains("skipFooter(1)"));
        assertValues(loadText(text, csv().skipFooter(1)), "1; 2");
        assertFails(BAD_FORMAT, () -> loadText(text + "Source: a survey"), "line 6", "skipFooter");
        assertValues(loadText(text + "Source: a survey", csv().skipFooter(3)), "1; 2");
    }

    @Test
    void columnsAreSelectedByNameOrIndex() {
        String text = "a,b,c\n1,x,3\n4,5,6\n";
        assertValues(loadText(text, csv().columns("c", "a")), "3 1; 6 4");
        assertThat(loadText(text, csv().columns(2)).columnNames()).containsExactly("c");
        assertFails(BAD_ARGUMENT, () -> loadText(text, csv().columns("d")), "\"d\"", "\"a\", \"b\", \"c\"");
        assertFails(BAD_INDEX, () -> loadText(text, csv().columns(3)), "0 to 2");
    }

    @Test
    void nonDelimitedInputIsRejected() {
        byte[] randomBytes = new byte[4000];
        new Random(1).nextBytes(randomBytes);
        Arrays.fill(randomBytes, 8, 16, (byte) 0);
        assertFails(BAD_FORMAT, () -> load(write("data.bin", randomBytes)), "binary file");
        assertFails(BAD_FORMAT, () -> load(write("data.xlsx", randomBytes)), ".xlsx");
        assertFails(BAD_FORMAT, () -> load(write("data.csv.gz", "1,2\n")), "damaged");
        assertFails(BAD_FORMAT, () -> loadText("a,b\nx,y\n"), "no column contains numbers", "readTable");
        assertFails(CANNOT_OPEN, () -> load(tempDirectory.resolve("absent.csv")), "no such file");
        assertFails(CANNOT_OPEN, () -> load(tempDirectory), "directory");
    }
}

package dev.quadrille.io;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.graph.ErrorCode.BAD_FORMAT;
import static dev.quadrille.io.Tables.readTable;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.matrix.Matrix;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.columns.Column;

/** The conventions of spreadsheets, statistical offices and instruments. */
class PublishedCsvTest extends FileFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "$16,185.00" | 16185
            (3.25)       | -3.25
            ($5)         | -5
            $ (5.50)     | -5.5
            -$5          | -5
            $-           | 0
            12%          | 0.12
            -0.07 %      | -0.0007
            "1.234,5 €"  | 1234.5
            """)
    void formattedNumberLoadsWithNotice(String field, double expected) {
        String text = "a,b\n" + field + ",1\n0,2\n";
        assertThat(loadText(text).col("a").toVector()).containsExactly(expected, 0);
        assertThat(notices).singleElement().asString().contains("formatted numbers");
        assertThat(readTable(write("x.csv", text)).numberColumn("a").getDouble(0))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"(5", "5)", "(-5)", "$5%", "$", "%", "$1,23"})
    void malformedAmountIsText(String field) {
        assertFails(BAD_FORMAT, () -> loadText("a;b\n1.5;1\n2.5;1\n" + field + ";2\n"), "line 4", field);
    }

    @Test
    void mixedUnitsAreNotConverted() {
        assertFails(BAD_FORMAT, () -> loadText("a,b\n$1,1\n£2,2\n"), "line 3", "different unit");
        assertFails(BAD_FORMAT, () -> loadText("a,b\n12,1\n12%,2\n"), "line 3", "different unit");
        assertThat(readTable(write("x.csv", "a,b\n$1,1\n£2,2\n"))
                        .stringColumn("a")
                        .asList())
                .containsExactly("$1", "£2");
    }

    @Test
    void formattedLabelsStayNames() {
        assertThat(loadText("name,25%,50%\nx,1,2\ny,3,4\n").columnNames()).containsExactly("25%", "50%");
        assertThat(loadText("(1),(2)\n1,2\n3,4\n").columnNames()).containsExactly("(1)", "(2)");
        assertThat(loadText(",a\nmin,1\n50%,2\nmax,3\n").rowNames()).containsExactly("min", "50%", "max");
        assertValues(loadText("statistic,a\nmin,1\n50%,2\nmax,3\n"), "1; 2; 3");
    }

    @ParameterizedTest
    @ValueSource(strings = {".", "..", ":", ": ", "MM", "#DIV/0!", "#VALUE!", "#NAME?"})
    void placeholderIsMissingInNumericColumn(String marker) {
        assertValues(loadText("a,b\n" + marker + ",1\n2.5," + marker + "\n"), "nan 1; 2.5 nan");
        assertThat(readTable(write("x.csv", "a,b\nx,1\n\"" + marker + "\",2\n")).getString(1, 0))
                .isEqualTo(marker);
    }

    @Test
    void commentedHeaderMayContainMissingMarker() {
        Matrix loaded = loadText("#YY  MM WDIR\n#yr  mo degT\n2024 01   MM\n2024 02  130\n");
        assertThat(loaded.columnNames()).containsExactly("YY", "MM", "WDIR");
        assertValues(loaded, "2024 1 nan; 2024 2 130");
    }

    @Test
    void quotedYearsAboveLabelledRowsAreNames() {
        Matrix loaded = loadText("""
                "Data Source","Indicators",

                "Last Updated Date","2024-01-02",

                "Country Name","Country Code","1960","1961","1962",
                "Chad","TCD","","1990","2.5",
                "Korea, Rep.","KOR","","3","4",
                """);
        assertThat(loaded.columnNames()).containsExactly("1960", "1961", "1962");
        assertValues(loaded, "nan 1990 2.5; nan 3 4");
        assertValues(loadText("Ann,1990,1991\nBo,1985,1999\n"), "1990 1991; 1985 1999");
    }

    @ParameterizedTest
    @ValueSource(strings = {",s,m/s", "UTC,(s),[kg]", "-,degrees_north,°C", ",,%", ",epochs,AU", "name,Days,Knots"})
    void unitsRowIsOmittedWithNotice(String units) {
        Matrix loaded = loadText("site,time,speed\n" + units + "\nx,1,2\ny,3,4\n");
        assertThat(loaded.columnNames()).containsExactly("time", "speed");
        assertValues(loaded, "1 2; 3 4");
        assertThat(notices.getFirst()).contains("units on line 2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2024/2/13                 | 2024-02-13
            13/02/2024                | 2024-02-13
            2/13/24                   | 2024-02-13
            01.02.2024                | 2024-02-01
            13-FEB-24                 | 2024-02-13
            13 February 2024          | 2024-02-13
            "Feb 13, 2024"            | 2024-02-13
            2024-02-13 06:30          | 2024-02-13T06:30
            2024-02-13T06:30:15.25    | 2024-02-13T06:30:15.250
            2/13/2024 6:30:15 PM      | 2024-02-13T18:30:15
            2024-02-13 06:30:00+01:00 | 2024-02-13T05:30:00Z
            2024-02-13T06:30:00Z      | 2024-02-13T06:30:00Z
            06:30:15                  | 06:30:15
            6:30 PM                   | 18:30
            13.02.24                  | 2024-02-13
            2024.02.13                | 2024-02-13
            13FEB2024                 | 2024-02-13
            13 Feb 24                 | 2024-02-13
            Feb-13-2024               | 2024-02-13
            2/13/2024 6:30pm          | 2024-02-13T18:30
            20240213T063000Z          | 2024-02-13T06:30:00Z
            2024-02-13 06:30:00 UTC   | 2024-02-13T06:30:00Z
            "Tue, 13 Feb 2024 06:30:00 GMT" | 2024-02-13T06:30:00Z
            "Tuesday, February 13, 2024"    | 2024-02-13
            """)
    void dateSpellingsParse(String field, String expected) {
        Column<?> column =
                readTable(write("x.csv", "at,v\n" + field + ",1\n,2\n")).column("at");
        assertThat(column).isNotInstanceOf(StringColumn.class);
        assertThat(column.get(0)).hasToString(expected);
        assertThat(column.isMissing(1)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"2024-02-30", "1.2.10", "2024-02-13T06:30:15.000001", "12:30"})
    void invalidOrTooPreciseDateStaysText(String field) {
        assertThat(readTable(write("x.csv", "at,v\n" + field + ",1\n"))
                        .stringColumn("at")
                        .get(0))
                .isEqualTo(field);
        assertThat(notices).hasSize(field.endsWith(".000001") ? 1 : 0);
    }

    @Test
    void ambiguousDayAndMonthNeedOption() {
        Path file = write("x.csv", "at,v\n01/01/2024,1\n01/02/2024,2\n");
        assertFails(BAD_FORMAT, () -> readTable(file), "\"01/02/2024\"", "dayFirst");
        assertThat(readTable(file, csv().dayFirst(true)).dateColumn("at").get(1))
                .isEqualTo("2024-02-01");
        assertThat(readTable(file, csv().dayFirst(false)).dateColumn("at").get(1))
                .isEqualTo("2024-01-02");
    }
}

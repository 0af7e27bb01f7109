package dev.quadrille.io;

import static dev.quadrille.Workbench.csv;
import static dev.quadrille.functions.MatrixFunctions.matrix;
import static dev.quadrille.graph.ErrorCode.BAD_ARGUMENT;
import static dev.quadrille.graph.ErrorCode.UNSUPPORTED;
import static dev.quadrille.io.Tables.fromTable;
import static dev.quadrille.io.Tables.readTable;
import static dev.quadrille.io.Tables.toTable;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tech.tablesaw.api.ColumnType;
import tech.tablesaw.api.Table;

class TablesTest extends FileFixture {
    @Test
    void readTableInfersLosslessColumnTypes() {
        Table table = readTable(write("x.csv", """
                Title
                name;n;x;ok;day;mixed;N
                Ann;-2147483648;0;TRUE;2024-02-01;1;1
                NA;;0,1;false;;one;2
                """));
        assertThat(table.types())
                .containsExactly(
                        ColumnType.STRING,
                        ColumnType.LONG,
                        ColumnType.DOUBLE,
                        ColumnType.BOOLEAN,
                        ColumnType.LOCAL_DATE,
                        ColumnType.STRING,
                        ColumnType.LONG);
        assertThat(table.stringColumn("name").asList()).containsExactly("Ann", "NA");
        assertThat(table.dateColumn("day").asList()).containsExactly(LocalDate.of(2024, 2, 1), null);
        assertValues(fromTable(table), "-2147483648 0 1 1; nan 0.1 0 2");
        assertThat(fromTable(table, "x", "n").columnNames()).containsExactly("x", "n");
        assertThat(notices).hasSize(3).last().asString().contains("\"name\", \"day\", \"mixed\"");
        assertFails(BAD_ARGUMENT, () -> fromTable(table, "name"), "STRING");
        assertFails(BAD_ARGUMENT, () -> fromTable(table, "absent"), "\"absent\"", "\"mixed\"");
    }

    @Test
    void textOnlyFileUsesFirstRowAsHeader() {
        Table table = readTable(write("x.csv", "first name,city\nAnn Lee,Oslo\nBo,\"Rome, Italy\"\n"));
        assertThat(table.columnNames()).containsExactly("first name", "city");
        assertThat(table.stringColumn("city").asList()).containsExactly("Oslo", "Rome, Italy");
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"U64", "C64", "C128"})
    void matrixRoundTripsThroughTable(DType type) {
        Matrix original = createRandomMatrix(type, 20, 2, new Random(5)).withColumnNames("a", "b");
        Matrix returned = fromTable(toTable(original));
        assertSameValues(returned, original);
        assertThat(returned.columnNames()).containsExactly("a", "b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "tsv.gz", "xlsx", "parquet"})
    void tableRoundTripsThroughFile(String extension) {
        Table saved = readTable(write("source.csv", """
                name,n,x,ok,day,at,utc,time
                "=1+1, ""é""\",9007199254740993,0.1,true,2024-02-29,2024-03-01 12:30:15.25,2024-03-01T12:30:00Z,06:30:00
                ,,,,,,,
                Bo,-7,-inf,false,1850-01-01,2024-03-02 00:00,,23:59:59
                """), csv().keepEmptyRows());
        Path file = tempDirectory.resolve("x." + extension);
        Tables.save(saved, file);
        Table loaded = readTable(file);
        assertThat(loaded.columnNames()).isEqualTo(saved.columnNames());
        assertThat(loaded.types()).isEqualTo(saved.types()).doesNotHaveDuplicates();
        for (String name : saved.columnNames()) {
            assertThat(loaded.column(name).asList())
                    .as(name)
                    .isEqualTo(saved.column(name).asList());
        }
        assertThat(notices).isEmpty();
    }

    @Test
    void pandasReadsSavedTables() {
        Table saved = readTable(write("source.csv", "name,n,day\n=A1,1,2024-02-29\nBo,,2024-03-01\n"));
        for (String extension : List.of("csv", "xlsx", "parquet")) {
            Tables.save(saved, tempDirectory.resolve("x." + extension));
        }
        runPython("""
                import pandas as pd
                for frame, name in (pd.read_csv('x.csv'), "'=A1"), (pd.read_excel('x.xlsx'), '=A1'), (pd.read_parquet('x.parquet'), '=A1'):
                    assert frame['name'].tolist() == [name, 'Bo'] and frame['n'][0] == 1 and pd.isna(frame['n'][1])
                    assert pd.to_datetime(frame['day'])[0] == pd.Timestamp('2024-02-29')
                """, "pandas", "openpyxl", "pyarrow.parquet");
        assertFails(BAD_ARGUMENT, () -> Tables.save(saved, tempDirectory.resolve("x.npy")), "fromTable");
    }

    @Test
    void toTableNeverConvertsIntegerToMissingValue() {
        assertThat(toTable(matrix(new int[][] {{Integer.MIN_VALUE}}))
                        .longColumn("C0")
                        .get(0))
                .isEqualTo(Integer.MIN_VALUE);
        assertFails(UNSUPPORTED, () -> toTable(matrix(new long[][] {{Long.MIN_VALUE}})), "column 0");
    }
}

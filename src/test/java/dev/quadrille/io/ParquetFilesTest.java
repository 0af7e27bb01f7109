package dev.quadrille.io;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.graph.ErrorCode.BAD_ARGUMENT;
import static dev.quadrille.graph.ErrorCode.UNSUPPORTED;
import static dev.quadrille.io.Tables.readTable;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import tech.tablesaw.api.Table;

class ParquetFilesTest extends FileFixture {
    @Test
    void pyarrowFilesLoad() {
        runPython("""
                import datetime as dt, decimal, pyarrow as pa, pyarrow.parquet as pq
                table = pa.table({
                    'x': [0.5, None], 'n': pa.array([None, -7], 'int32'), 'u': pa.array([2**32 - 1, 0], 'uint32'),
                    'ok': [True, False], 'id': [2**53 + 1, 1], 'price': [decimal.Decimal('1.10'), None],
                    'a.b': pa.array([1.5, 2], 'float32'), 's': [{'v': 3}, None], 'name': ['\\u00e9', None],
                    'day': [dt.date(2024, 2, 29), None], 'at': [dt.datetime(1969, 12, 31, 23, 59, 59, 500000), None],
                    'utc': pa.array([0, None], pa.timestamp('ns', 'UTC')), 'fine': pa.array([1, None], pa.timestamp('us')),
                    'time': [dt.time(6, 30), None], 'list': [[1, 2], []], '__index_level_0__': ['r', 's'],
                    '__index_level_1__': [7, 8]})
                for codec in 'none', 'snappy', 'gzip', 'zstd', 'lz4', 'brotli':
                    pq.write_table(table, codec + '.parquet', compression=codec, row_group_size=1)
                """, "pyarrow.parquet");
        for (String codec : List.of("none", "snappy", "gzip", "zstd", "lz4")) {
            notices.clear();
            Matrix loaded = load(tempDirectory.resolve(codec + ".parquet"));
            assertValues(loaded, "0.5 nan 4294967295 1 9007199254740992 1.1 1.5 3; nan -7 0 0 1 nan 2 nan");
            assertThat(loaded.columnNames()).containsExactly("x", "n", "u", "ok", "id", "price", "a.b", "s.v");
            assertThat(loaded.rowNames()).containsExactly("r", "s");
            assertThat(notices)
                    .satisfiesExactly(
                            notice -> assertThat(notice).contains("\"__index_level_1__\""),
                            notice -> assertThat(notice).contains("\"name\"", "\"day\"", "\"list\""),
                            notice -> assertThat(notice).contains("rounded", "\"id\""));
        }
        Path file = tempDirectory.resolve("snappy.parquet");
        assertSameValues(load(file, csv().columns("id", "ok")), matrix(new long[][] {{9007199254740993L, 1}, {1, 0}}));
        assertValues(load(file, csv().columns("n")), "nan; -7");
        assertThat(load(file, csv().columns("a.b")).dtype()).isEqualTo(DType.F32);
        assertValues(load(file, csv().columns("a.b")), "1.5; 2");
        assertFails(UNSUPPORTED, () -> load(file, csv().columns("name")), "\"name\"");
        assertFails(BAD_ARGUMENT, () -> load(file, csv().skipRows(1)), "columns(");
        assertFails(UNSUPPORTED, () -> load(tempDirectory.resolve("brotli.parquet")), "BROTLI");

        Table table = readTable(file);
        assertThat(table.stringColumn(0).asList()).containsExactly("r", "s");
        assertThat(table.stringColumn("name").asList()).containsExactly("é", "");
        assertThat(table.longColumn("id").getLong(0)).isEqualTo(9007199254740993L);
        assertThat(table.longColumn("n").isMissing(0)).isTrue();
        assertThat(table.dateColumn("day").asList()).containsExactly(LocalDate.of(2024, 2, 29), null);
        assertThat(table.dateTimeColumn("at").get(0)).isEqualTo("1969-12-31T23:59:59.500");
        assertThat(table.instantColumn("utc").get(0)).isEqualTo(Instant.EPOCH);
        assertThat(table.stringColumn("fine").get(0)).isEqualTo("1970-01-01T00:00:00.000001");
        assertThat(table.timeColumn("time").get(0)).isEqualTo(LocalTime.of(6, 30));
    }

    @Test
    void matrixRoundTripsWithNamesAcrossBatches() {
        Matrix saved = arange(0, 200_000).reshape(100_000, 2).to(DType.U32).withColumnNames("a", "b.c");
        Path file = tempDirectory.resolve("x.parquet");
        save(saved, file);
        Matrix loaded = load(file);
        assertThat(loaded.dtype()).isEqualTo(DType.U32);
        assertThat(loaded.toArray()).isDeepEqualTo(saved.toArray());
        assertThat(loaded.columnNames()).containsExactly("a", "b.c");

        save(matrix("1 2").withRowNames("r"), file);
        assertThat(load(file).rowNames()).containsExactly("r");
        assertFails(BAD_ARGUMENT, () -> save(matrix("1 2").withColumnNames("a", "a"), file), "repeated");
        assertThat(notices).isEmpty();
    }
}

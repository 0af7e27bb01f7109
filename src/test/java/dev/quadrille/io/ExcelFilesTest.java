package dev.quadrille.io;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.graph.ErrorCode.BAD_ARGUMENT;
import static dev.quadrille.graph.ErrorCode.BAD_FORMAT;
import static dev.quadrille.graph.ErrorCode.SECTION_TOO_LARGE;
import static dev.quadrille.graph.ErrorCode.UNSUPPORTED;
import static dev.quadrille.io.Tables.readTable;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.matrix.Matrix;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tech.tablesaw.api.Table;

class ExcelFilesTest extends FileFixture {
    @Test
    void numbersStoredAsTextOrWithSpacesLoad() {
        runPython("""
                import openpyxl, zipfile
                book = openpyxl.Workbook()
                book.active.append(['Read me'])
                for name, rows in dict(comma=[['3.000', '1,5', 2.125], ['4', '1.234,56', 77]], ambiguous=[['1,234', 0.5]],
                                       point=[['3.000', '1,234,567', '0.5']]).items():
                    sheet = book.create_sheet(name)
                    for row in [list('abc')[:len(rows[0])]] + rows:
                        sheet.append(row)
                book.save('plain.xlsx')
                with zipfile.ZipFile('plain.xlsx') as source, zipfile.ZipFile('x.xlsx', 'w') as target:
                    for name in source.namelist():
                        target.writestr(name, source.read(name).replace(b'<v>77<', b'<v>  77.5<'))
                """, "openpyxl");
        Path file = tempDirectory.resolve("x.xlsx");
        assertValues(load(file, "comma"), "3000 1.5 2.125; 4 1234.56 77.5");
        assertSameValues(load(file), load(file, "comma"));
        assertThat(notices).singleElement().asString().contains("read the sheet \"comma\"");
        assertValues(load(file, "point"), "3 1234567 0.5");
        assertValues(load(file, "ambiguous"), "1234 0.5");
        assertValues(load(file, "ambiguous", csv().decimal(',')), "1.234 0.5");
    }

    @Test
    void isoDatesArrayFormulasAndStrictWorkbooksLoad() {
        runPython("""
                import datetime as dt, openpyxl, zipfile
                from openpyxl.worksheet.formula import ArrayFormula
                book = openpyxl.Workbook(iso_dates=True)
                book.active.append(['day', 'at', 'time', 'note', 'x'])
                for row in range(2, 1002):
                    book.active.append([dt.date(2024, 2, 29), dt.datetime(2024, 3, 1, 12, 30), dt.time(6, 0), '<c t="d"',
                                        ArrayFormula(f'E{row}', '=SUM(1)')])
                book.save('plain.xlsx')
                namespace = b'http://schemas.openxmlformats.org/officeDocument/2006/relationships'
                for name, new in ('iso', namespace), ('strict', b'http://purl.oclc.org/ooxml/officeDocument/relationships'):
                    with zipfile.ZipFile('plain.xlsx') as source, zipfile.ZipFile(name + '.xlsx', 'w') as target:
                        for part in source.namelist():
                            xml = source.read(part).replace(b'12:30:00', b'12:29:59.99999999999')
                            target.writestr(part, xml.replace(b'<v />', b'<v>7</v>').replace(namespace, new))
                """, "openpyxl");
        for (String name : List.of("iso.xlsx", "strict.xlsx")) {
            Table table = readTable(tempDirectory.resolve(name));
            assertThat(table.rowCount()).isEqualTo(1000);
            assertThat(table.dateColumn("day")).containsOnly(LocalDate.of(2024, 2, 29));
            assertThat(table.dateTimeColumn("at")).containsOnly(LocalDateTime.of(2024, 3, 1, 12, 30));
            assertThat(table.timeColumn("time")).containsOnly(LocalTime.of(6, 0));
            assertThat(table.stringColumn("note")).containsOnly("<c t=\"d\"");
            assertThat(table.longColumn("x")).containsOnly(7L);
        }
    }

    @Test
    void workbookFromOpenpyxlLoads() {
        runPython("""
                import datetime as dt, openpyxl
                from openpyxl.utils.datetime import CALENDAR_MAC_1904
                book = openpyxl.Workbook()
                book.active.title = 'empty'
                def add(name, rows, merges=()):
                    sheet = book.create_sheet(name)
                    for row in rows:
                        sheet.append(row)
                    for merge in merges:
                        sheet.merge_cells(merge)
                    return sheet
                add('offset', [['Survey'], [], [None, None, 'a', 'b\\nc', 'note'], [None, None, 1.5, '#DIV/0!', 'x, "y"'],
                               [None, None, -3, 4, 'z'], [], ['Source: a survey']], ['A1:E1'])
                add('merged', [['Region', 2019, None, 2020, None], [None, 'Q1', 'Q2', 'Q1', 'Q2'],
                               ['north', 1, 2, 3, 4], [None, 5, 6, 7, 8]], ['A1:A2', 'B1:C1', 'D1:E1', 'A3:A4'])
                add('levels', [[None, 'u', None], [None, 'm', 's'], ['key'], ['x', 1, 2]], ['B1:C1'])
                add('years', [['country', 2019, 2020], ['Chad', 1.5, 2], ['Peru', 3, 4]])
                add('formula', [['a', 'b'], [1, '=A2*2'], [2, 5]])
                add('stray', [['a', 'b'], [1, 2], [3, 'oops'], [5, 6]])
                add('dates', [['day', 'at', 'time', 'ok'], [dt.date(2024, 2, 29), dt.datetime(2024, 3, 1, 12, 30), dt.time(6, 0), True],
                              [None, dt.datetime(2024, 3, 2), dt.time(7, 15, 30), False]])
                book.save('1900.xlsx')
                book.epoch = CALENDAR_MAC_1904
                book.save('1904.xlsx')
                """, "openpyxl");
        Path file = tempDirectory.resolve("1900.xlsx");
        assertValues(load(file), "1.5 nan; -3 4");
        assertThat(notices)
                .anyMatch(notice -> notice.contains("read the sheet \"offset\"") && notice.contains("\"merged\""))
                .anyMatch(notice -> notice.contains("Source: a survey"));
        assertThat(load(file, "offset").columnNames()).containsExactly("a", "b\nc");
        assertValues(load(file, "offset", csv().columns("a")), "1.5; -3");
        assertThat(readTable(file, "offset").stringColumn("note").asList()).containsExactly("x, \"y\"", "z");

        Table merged = readTable(file, "merged");
        assertThat(merged.columnNames()).containsExactly("Region", "2019 Q1", "2019 Q2", "2020 Q1", "2020 Q2");
        assertThat(merged.stringColumn("Region").asList()).containsExactly("north", "north");
        assertThat(readTable(file, "levels").columnNames()).containsExactly("key", "u m", "u s");
        assertValues(load(file, "levels"), "1 2");
        assertValues(load(file, "years"), "1.5 2; 3 4");
        assertValues(load(file, "formula"), "1 nan; 2 5");
        assertThat(notices.getLast()).contains("1 formula without a stored result");
        assertFails(BAD_FORMAT, () -> load(file, "stray"), "\"stray\"", "cell B3", "oops");
        assertFails(BAD_ARGUMENT, () -> load(file, "absent"), "\"years\"");
        assertThat(loadAll(file)).containsOnlyKeys("offset", "merged", "levels", "years", "formula");
        assertThat(notices.getLast()).contains("\"empty\"", "\"stray\"", "\"dates\"");

        for (String name : List.of("1900.xlsx", "1904.xlsx")) {
            Table dates = readTable(tempDirectory.resolve(name), "dates");
            assertThat(dates.dateColumn("day").asList()).containsExactly(LocalDate.of(2024, 2, 29), null);
            assertThat(dates.dateTimeColumn("at").asList())
                    .containsExactly(LocalDateTime.of(2024, 3, 1, 12, 30), LocalDateTime.of(2024, 3, 2, 0, 0));
            assertThat(dates.timeColumn("time").asList()).containsExactly(LocalTime.of(6, 0), LocalTime.of(7, 15, 30));
            assertThat(dates.booleanColumn("ok").asList()).containsExactly(true, false);
        }
    }

    @Test
    void cachedFormulaResultsLoad() throws IOException {
        Path file = writeSheet("""
                <row r="1"><c r="A1"><f>1+1</f><v>2</v></c><c r="B1" t="e"><f>1/0</f><v>#DIV/0!</v></c></row>
                <row r="2"><c r="A2"><v>0.5</v></c><c r="B2"><f>A1*2</f><v>4</v></c></row>""");
        assertValues(load(file), "2 nan; 0.5 4");
        assertThat(notices).isEmpty();
    }

    @Test
    void namesRoundTripAndStayText() {
        Matrix saved = matrix("0.1 nan; nan nan; inf -1e-300")
                .withColumnNames("=A1", "2020")
                .withRowNames("+r", "7", "a\u0001_x0041_");
        Path file = tempDirectory.resolve("x.xlsx");
        saveAll(Map.of("first sheet", saved), file);
        Matrix loaded = load(file);
        assertSameValues(loaded, saved);
        assertThat(loaded.columnNames()).isEqualTo(saved.columnNames());
        assertThat(loaded.rowNames()).isEqualTo(saved.rowNames());
        assertThat(notices).isEmpty();
        runPython("""
                import numpy as np, openpyxl, pandas as pd
                assert openpyxl.load_workbook('x.xlsx')['first sheet']['B1'].data_type == 's'
                frame = pd.read_excel('x.xlsx', index_col=0)
                assert list(frame.columns) == ['=A1', '2020']
                np.testing.assert_array_equal(frame.astype(float), [[0.1, np.nan], [np.nan, np.nan], [np.inf, -1e-300]])
                """, "pandas", "openpyxl");
    }

    @Test
    void saveRejectsWhatExcelCannotHold() {
        Path file = tempDirectory.resolve("x.xlsx");
        assertFails(SECTION_TOO_LARGE, () -> save(zeros(1_048_577, 1), file), "1048576 x 16384");
        assertFails(SECTION_TOO_LARGE, () -> save(zeros(1, 16_385), file), "1 x 16385");
        assertFails(BAD_ARGUMENT, () -> saveAll(Map.of("a/b", ones(1, 1)), file), "\"a/b\"");
        assertFails(BAD_ARGUMENT, () -> saveAll(Map.of("a", ones(1, 1), "A", ones(1, 1)), file), "letter case");
        assertThat(tempDirectory).isEmptyDirectory();
    }

    @Test
    void oversizedAndEncryptedWorkbooksAreRejected() throws IOException {
        Path distantCells = writeSheet(
                "<row r=\"1\"><c r=\"A1\"><v>1</v></c></row><row r=\"1048576\"><c r=\"XFD1048576\"><v>1</v></c></row>");
        assertFails(SECTION_TOO_LARGE, () -> load(distantCells), "1048576 x 16384");
        Path highlyCompressed = writeSheet(" ".repeat(70_000_000));
        assertFails(SECTION_TOO_LARGE, () -> load(highlyCompressed), "expands to");
        byte[] compoundFile = HexFormat.of().parseHex("d0cf11e0a1b11ae1");
        assertFails(UNSUPPORTED, () -> load(write("x.xlsx", compoundFile)), "password");
    }

    /** Returns a workbook whose only sheet has the given XML for its rows. */
    private Path writeSheet(String rows) throws IOException {
        Path file = tempDirectory.resolve("sheet.xlsx");
        save(ones(1, 1), file);
        try (FileSystem archive = FileSystems.newFileSystem(file)) {
            Files.writeString(
                    archive.getPath("xl/worksheets/sheet1.xml"),
                    "<worksheet><sheetData>" + rows + "</sheetData></worksheet>");
        }
        return file;
    }
}

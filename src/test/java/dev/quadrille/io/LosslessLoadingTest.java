package dev.quadrille.io;

import static dev.quadrille.Workbench.csv;
import static dev.quadrille.Workbench.load;
import static dev.quadrille.Workbench.loadImage;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.Workbench.save;
import static dev.quadrille.graph.ErrorCode.BAD_ARGUMENT;
import static dev.quadrille.graph.ErrorCode.BAD_FORMAT;
import static dev.quadrille.graph.ErrorCode.BAD_INDEX;
import static dev.quadrille.io.Tables.readTable;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.io.csv.CsvOptions;
import dev.quadrille.matrix.Matrix;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriter;
import javax.imageio.stream.ImageOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tech.tablesaw.api.ColumnType;
import tech.tablesaw.api.Table;

/** Loading drops and converts nothing without a notice or an error. */
class LosslessLoadingTest extends FileFixture {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "a,b\n1,2,3\n4,5,6\n",
                "a b\n1 2 3\n4 5 6\n",
                "a\n1,2,3\n4,5,6\n",
                "a;b;c;d\n\n1;2;3\n4;5;6\n",
                "a,b\nx,y,z\np,q,r\n"
            })
    void headerOfAnotherWidthIsAnError(String text) {
        assertFails(BAD_FORMAT, () -> loadText(text, csv().header(true)), "header on line 1", "3 fields");
        assertFails(BAD_FORMAT, () -> readTableText(text, csv().header(true)), "header on line 1", "3 fields");
    }

    @Test
    void requiredHeaderMayBeCommentedOrBelowTitle() {
        assertValues(loadText("# a,b\n1,2\n3,4\n", csv().header(true)), "1 2; 3 4");
        assertValues(loadText("Doses\n\n5,10\n3,4\n", csv().header(true)), "3 4");
        assertValues(loadText("Sales\n2019,2020\n3,4\n", csv().header(true)), "3 4");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "#air sea\n#degC degC\n",
                "# air sea\n# [K] m/s\n",
                "#air sea\n#furlong furlong\n",
                "#air sea\ndegC degC\n",
                "# Buoy data\n# air sea\n"
            })
    void namesAreChosenOverUnitsAndTitles(String header) {
        Matrix loaded = loadText(header + "15 11\n16 12\n");
        assertThat(loaded.columnNames()).containsExactly("air", "sea");
        assertValues(loaded, "15 11; 16 12");
        assertThat(notices).singleElement().asString().contains("took the column names from line");
    }

    @Test
    void repeatedColumnNameCannotBeSelected() {
        Matrix loaded = loadText("a,b,a\n1,2,3\n");
        assertValues(loaded.col("b"), "2");
        assertFails(BAD_INDEX, () -> loaded.col("a"), "0 and 2", "\"a\"");
        assertFails(BAD_INDEX, () -> loaded.cols("b", "a"), "0 and 2");
    }

    @Test
    void hashStartsHeaderOrValueInTextTable() {
        Table table = readTableText("#id,name\nx,y\n", csv());
        assertThat(table.columnNames()).containsExactly("id", "name");
        assertThat(table.rowCount()).isEqualTo(1);
        assertThat(readTableText("color\n#f00\n# remark\nblue\n", csv())
                        .stringColumn(0)
                        .asList())
                .containsExactly("#f00", "blue");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "02134/10001",
                "192.168.100.200/192.168.100.201",
                "10.0.0.1/192.168.100.200",
                "NA/DE",
                "null/Smith",
                "+4915112345678/+4915112345679",
                "12e456/123456",
                "None/None",
                "12345678901234567890123456789012345678901234567891/1"
            })
    void codesStayTextAsWritten(String pair) {
        String[] codes = pair.split("/", -1);
        Table table = readTableText("code;v\n" + codes[0] + ";1,5\n" + codes[1] + ";2,5\n", csv());
        assertThat(table.stringColumn("code").asList()).containsExactly(codes);
        assertThat(table.doubleColumn("v").asList()).containsExactly(1.5, 2.5);
    }

    @Test
    void addressIsNeitherNumberNorEvidenceOfDecimalComma() {
        assertValues(loadText("ip,v\n192.168.100.200,1.234\n"), "1.234");
        assertValues(loadText("ip\tv\n192.168.100.200\t1.234\n"), "1.234");
        assertValues(loadText("ip;v\n192.168.100.200;1,5\n10.0.0.1;2\n"), "1.5; 2");
        assertThat(notices).hasSize(3).allMatch(notice -> notice.contains("omitted text columns: \"ip\""));
        assertValues(loadText("n;v\n192.168.100.200;1,5\n7.000;2\n"), "192168100200 1.5; 7000 2");
    }

    @Test
    void optionsSetColumnTypes() {
        String text = "version,month,country\n1.10,01,NA\n1.1,02,DE\n";
        Table table = readTableText(
                text, csv().textColumns("version").numberColumns("month").missing("NA"));
        assertThat(table.types()).containsExactly(ColumnType.STRING, ColumnType.LONG, ColumnType.STRING);
        assertThat(table.stringColumn("version").asList()).containsExactly("1.10", "1.1");
        assertThat(table.stringColumn("country").isMissing(0)).isTrue();
        assertValues(loadText(text, csv().textColumns("version")), "1; 2");
        assertFails(BAD_FORMAT, () -> readTableText(text, csv().numberColumns("country")), "\"country\"", "\"DE\"");
        assertFails(BAD_FORMAT, () -> loadText(text, csv().numberColumns("country")), "\"DE\"");
        assertFails(BAD_ARGUMENT, () -> readTableText(text, csv().textColumns("absent")), "\"absent\"");
        assertFails(BAD_ARGUMENT, () -> csv().textColumns("a").numberColumns("a"), "textColumns");
    }

    @Test
    void leadingZerosInMatrixAreReported() {
        assertValues(loadText("zip,month\n10001,01\n02134,02\n"), "10001 1; 2134 2");
        assertThat(notices)
                .singleElement()
                .asString()
                .contains("\"zip\" (\"02134\")")
                .doesNotContain("month");
    }

    @Test
    void renamedTableColumnsAreReported() {
        assertThat(readTableText("a,A\n1,2\n", csv()).columnNames()).containsExactly("a", "A_1");
        assertThat(notices).singleElement().asString().contains("\"A\" to \"A_1\"");
    }

    @Test
    void missingLastLineEndIsReported() {
        assertValues(load(write("x.mtx", "%%MatrixMarket matrix array real general\n2 1\n1\n2.5")), "1; 2.5");
        assertValues(loadText("a,b\n1,2.5"), "1 2.5");
        assertThat(notices).hasSize(2).allMatch(notice -> notice.contains("no line end"));

        notices.clear();
        loadText("a,b\n1,\"2.5\"");
        loadText("a,b\n1,2.5\n# end");
        loadText("a,b\n1,2.5\nend", csv().skipFooter(1));
        assertThat(notices).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "mtx", "nerv"})
    void zeroByteIsReportedByOffset(String extension) throws IOException {
        Path file = tempDirectory.resolve("x." + extension);
        save(matrix("-1.5 22; 3 -4"), file);
        byte[] intact = Files.readAllBytes(file);
        for (int offset = new String(intact, StandardCharsets.US_ASCII).indexOf("-1.5");
                offset < intact.length;
                offset++) {
            byte[] damaged = intact.clone();
            damaged[offset] = 0;
            write("x." + extension, damaged);
            assertFails(BAD_FORMAT, () -> load(file), "0x00", " " + offset);
        }
    }

    @Test
    void emptyRowsAreCountedOrKept() {
        String text = "x,y\n1,2\n,\n\n3,4\n,\n\n";
        assertValues(loadText(text), "1 2; 3 4");
        assertThat(notices).singleElement().asString().contains("2 empty rows", "line 3", "keepEmptyRows()");
        assertValues(loadText(text, csv().keepEmptyRows()), "1 2; nan nan; 3 4; nan nan");
        assertThat(readTableText(text, csv().keepEmptyRows()).rowCount()).isEqualTo(4);
        assertValues(loadText(",\n1,2\n", csv().keepEmptyRows()), "nan nan; 1 2");
        assertValues(loadText("x\n1\n\n3\n\n", csv().keepEmptyRows()), "1; nan; 3");
        assertThat(notices).hasSize(1);

        assertValues(loadText("x\n1\n\n3\n\n"), "1; 3");
        assertThat(notices.getLast()).contains("1 empty row,");
    }

    @Test
    void emptyRowsAreCountedOnceAcrossBlocksAndPasses() {
        String text = "x;y\n" + "9007199254740993;2\n;\n".repeat(20_000);
        assertThat(loadText(text).rows()).isEqualTo(20_000);
        assertThat(notices).singleElement().asString().contains("20000 empty rows");
    }

    @Test
    void skippedRowsOfTableWidthAreReported() {
        assertValues(loadText("a,b\n1,2\n#3,4\n# remark\n"), "1 2");
        assertValues(loadText("name,state\nx,open\n\nname,v\ny,1\n"), "1");
        assertThat(notices)
                .anyMatch(notice -> notice.contains("1 comment"))
                .anyMatch(notice -> notice.contains("2 rows of the table's width"));
    }

    @Test
    void overflowingMatrixMarketEntriesAreErrors() {
        String banner = "%%MatrixMarket matrix coordinate integer ";
        assertFails(
                BAD_FORMAT,
                () -> load(write("x.mtx", banner + "general\n1 1 2\n1 1 9223372036854775807\n1 1 1\n")),
                "overflows");
        assertFails(
                BAD_FORMAT,
                () -> load(write("x.mtx", banner + "skew-symmetric\n2 2 1\n2 1 -9223372036854775808\n")),
                "overflows");
    }

    @Test
    void laterFramesAreReported() throws IOException {
        Path file = tempDirectory.resolve("stack.tiff");
        ImageWriter writer = ImageIO.getImageWritersBySuffix("tiff").next();
        try (ImageOutputStream stream = ImageIO.createImageOutputStream(file.toFile())) {
            writer.setOutput(stream);
            writer.prepareWriteSequence(null);
            for (int frame = 0; frame < 3; frame++) {
                writer.writeToSequence(
                        new IIOImage(new BufferedImage(1, 1, BufferedImage.TYPE_BYTE_GRAY), null, null), null);
            }
            writer.endWriteSequence();
        }
        assertValues(loadImage(file).gray(), "0");
        assertThat(notices).singleElement().asString().contains("first of its 3 frames");
    }

    private Table readTableText(String text, CsvOptions options) {
        return readTable(write("table.csv", text), options);
    }
}

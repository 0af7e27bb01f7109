package dev.quadrille.io.workspace;

import static dev.quadrille.Workbench.*;
import static dev.quadrille.testing.MatrixAssertions.assertElements;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.Prerequisites;
import dev.quadrille.testing.TestCommand;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tech.tablesaw.api.BooleanColumn;
import tech.tablesaw.api.DateColumn;
import tech.tablesaw.api.DateTimeColumn;
import tech.tablesaw.api.FloatColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.LongColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;

class WorkspaceFileTest {
    @TempDir
    Path directory;

    @Test
    void scalarsAndCollectionsAreRestoredExactly() {
        Map<String, Object> variables = Map.of(
                "big",
                Long.MAX_VALUE,
                "numbers",
                List.of(-0.0, Double.NaN, 0.1 + 0.2, 0.1f, (short) 3, 'é', true),
                "θ",
                "行 \"quoted\"\n</b>",
                "settings",
                Map.of(1, List.of("a")));
        assertThat(saveAndLoad(variables)).isEqualTo(variables);
    }

    @Test
    void matricesKeepTypeShapeNamesAndIdentity() {
        Matrix named = matrix("1 2; 3 4").to(DType.U8).withColumnNames("a", "b").withRowNames("x", "y");
        Matrix tensor = complex(randn(2, 3, 4), 1.0);
        Map<String, Object> loaded = saveAndLoad(Map.of("named", named, "alias", named, "tensor", tensor));
        assertThat(loaded.get("named")).hasToString(named.toString()).isSameAs(loaded.get("alias"));
        assertElements(((Matrix) loaded.get("tensor")).eq(tensor).all().reshape(1, 1), "1");
        assertThat(((Matrix) loaded.get("tensor")).shape()).containsExactly(2, 3, 4);
    }

    @Test
    void tablesKeepColumnTypesAndMissingValues() {
        Table table = Table.create(
                "survey",
                LongColumn.create("id", Long.MAX_VALUE - 1).appendMissing(),
                IntColumn.create("age", new int[] {-3}).appendMissing(),
                FloatColumn.create("share", new float[] {0.1f}).appendMissing(),
                StringColumn.create("town", "NaN").appendMissing(),
                BooleanColumn.create("flag", new boolean[] {false}).appendMissing(),
                DateColumn.create("day", LocalDate.of(2024, 2, 29)).appendMissing(),
                DateTimeColumn.create("time", LocalDateTime.of(2024, 1, 1, 1, 2, 3, 4_000_000))
                        .appendMissing());
        var loaded = (Table) saveAndLoad(Map.of("table", table)).get("table");
        assertThat(loaded.name()).isEqualTo("survey");
        assertThat(loaded.columnNames()).isEqualTo(table.columnNames());
        assertThat(loaded.types()).isEqualTo(table.types());
        for (String name : table.columnNames()) {
            assertThat(loaded.column(name).get(0)).isEqualTo(table.column(name).get(0));
            assertThat(loaded.column(name).isMissing(1)).as(name).isTrue();
        }
    }

    @Test
    void unsupportedAndFailingVariablesAreListedAndTheRestIsSaved() {
        Map<String, Object> variables = Map.of(
                "mixed",
                List.of(eye(2), new Object()),
                "invalid",
                eye(2).takeRows(column(5).add(1)),
                "valid",
                1);
        assertThat(WorkspaceFile.write(variables, getPath()))
                .hasSize(2)
                .contains("mixed (Object)")
                .anyMatch(text -> text.startsWith("invalid ("));
        assertThat(WorkspaceFile.read(getPath())).isEqualTo(Map.of("valid", 1));
    }

    @Test
    void numPyOpensTheArchive() {
        WorkspaceFile.write(Map.of("w", matrix("1 2"), "n", 3), getPath());
        String script = "import json, numpy; f = numpy.load('work.npz');"
                + " print(f['w'].tolist(), json.loads(f['workspace.json'])['variables']['n'])";
        assertThat(TestCommand.of(directory, Prerequisites.requirePython("numpy"), "-c", script)
                        .runSuccessfully("")
                        .out())
                .isEqualTo("[[1.0, 2.0]] {'type': 'Integer', 'text': '3'}\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            2 | {}                                                   | UNSUPPORTED | version 2
            1 | {"x = 1; int y": {"type": "Integer", "text": "1"}}   | BAD_FORMAT  | not a variable name
            1 | {"x": {"type": "java.lang.Runtime", "text": ""}}     | BAD_FORMAT  | is unknown
            1 | {"x": {"type": "List", "items": [null]}}             | BAD_FORMAT  | type is missing
            1 | {"x":                                                | BAD_FORMAT  | is invalid
            """)
    void invalidManifestIsRejected(int version, String variables, ErrorCode code, String message) throws IOException {
        try (var archive = new ZipOutputStream(Files.newOutputStream(getPath()))) {
            archive.putNextEntry(new ZipEntry("workspace.json"));
            archive.write("{\"format\": \"quadrille-workspace\", \"version\": %d, \"variables\": %s}"
                    .formatted(version, variables)
                    .getBytes(StandardCharsets.UTF_8));
        }
        assertFails(code, () -> WorkspaceFile.read(getPath()), message);
    }

    private Path getPath() {
        return directory.resolve("work.npz");
    }

    private Map<String, Object> saveAndLoad(Map<String, Object> variables) {
        assertThat(WorkspaceFile.write(variables, getPath())).isEmpty();
        return WorkspaceFile.read(getPath());
    }
}

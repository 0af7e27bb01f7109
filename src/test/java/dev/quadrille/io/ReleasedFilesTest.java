package dev.quadrille.io;

import static dev.quadrille.Workbench.loadAll;
import static dev.quadrille.Workbench.matrix;
import static dev.quadrille.testing.Prerequisites.findSharedFile;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Files that the first release saved. */
class ReleasedFilesTest extends FileFixture {
    @Test
    void everyFileLoadsWithItsValuesAndNames() throws IOException {
        List<Path> files;
        try (Stream<Path> entries = Files.list(findSharedFile("released/v1"))) {
            files = entries.filter(file -> !file.endsWith("README.md")).toList();
        }
        assertThat(files).isNotEmpty();
        for (Path file : files) {
            String name = file.getFileName().toString();
            Map<String, Matrix> matrices = loadAll(file);

            assertValues(matrices.get("m"), "1.5 -2 1e-300; nan 4000.25 inf");
            assertThat(matrices.get("m").columnNames())
                    .as(name)
                    .isEqualTo(name.matches("m\\.[ct]sv.*") ? List.of("a, b", "=sum", "größe") : List.of());
            if (name.startsWith("all.")) {
                assertThat(matrices).as(name).containsOnlyKeys("m", "k");
                assertThat(matrices.get("k").dtype()).as(name).isEqualTo(DType.I64);
                assertSameValues(matrices.get("k"), matrix(new long[][] {{Long.MAX_VALUE, -7}}));
            } else {
                assertThat(matrices).as(name).containsOnlyKeys("m");
            }
        }
        assertThat(notices).isEmpty();
    }
}

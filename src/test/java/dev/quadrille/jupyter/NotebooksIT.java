package dev.quadrille.jupyter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.testing.TestCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class NotebooksIT {
    static Stream<Path> notebooks() throws IOException {
        return Files.list(TestCommand.PROJECT.resolve("notebooks"))
                .filter(file -> file.toString().endsWith(".ipynb"));
    }

    @ParameterizedTest
    @MethodSource("notebooks")
    void runsWithoutErrorsAndShowsTablesAndPlots(Path notebook, @TempDir Path directory) throws IOException {
        Path copy = Files.copy(notebook, directory.resolve(notebook.getFileName()));
        assertThat(JupyterClient.createNbconvertCommand(copy)
                        .runSuccessfully("")
                        .out())
                .contains("<table", "image/png")
                .doesNotContain("\"stderr\"");
    }
}

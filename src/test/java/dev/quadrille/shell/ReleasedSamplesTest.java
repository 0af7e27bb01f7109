package dev.quadrille.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Compiles, without running them, copies of the samples and imports that the last release documented. */
class ReleasedSamplesTest {
    private static final Path SAMPLES = Path.of("src/test/resources/dev/quadrille/shell/released");
    private static final SnippetInvoker COMPILE_ONLY = _ -> null;

    @Test
    void samplesCompileWithCurrentImports() throws IOException {
        try (var evaluator = new SnippetEvaluator();
                Stream<Path> files = Files.list(SAMPLES)) {
            // The released startup file comes last, since its package imports would hide a missing named one.
            List<Path> scripts = Stream.concat(
                            Stream.of(Path.of("startup.jsh")),
                            files.sorted(Comparator.comparing((Path file) -> file.endsWith("startup.jsh"))
                                    .thenComparing(Comparator.naturalOrder())))
                    .toList();
            assertThat(scripts).hasSizeGreaterThan(10);
            for (Path script : scripts) {
                try {
                    evaluator.evaluateAll(ScriptSource.read(script), COMPILE_ONLY);
                } catch (SnippetException failure) {
                    throw new AssertionError(failure.getReport());
                }
            }
        }
    }

    @Test
    void startupImportsNoPackage() throws IOException {
        assertThat(Files.readString(Path.of("startup.jsh"))).doesNotContainPattern("import (?!static).*\\*");
    }
}

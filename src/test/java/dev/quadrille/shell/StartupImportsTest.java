package dev.quadrille.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quadrille.session.Output;
import dev.quadrille.shell.ClassPathIndex.ClassPathEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The optimizations of javac's work must not change what a name means. */
class StartupImportsTest {
    @Test
    void prunedImportsResolveEveryKindOfName() throws IOException, SnippetException {
        Output previous = Output.current();
        try (var evaluator = SnippetEvaluator.createForScript()) {
            evaluator.evaluateStartup(ScriptSource.read(Path.of("startup.jsh")));
            List<Object> results = new ArrayList<>();
            evaluator.evaluate(new ScriptSource("test", """
                    int Duration = 2;
                    long ones(int count) { return count; }
                    Svd factors = svd(eye(Duration));
                    Duration timeout = null;
                    new ArrayList<Object>(List.of(ones(3), factors.s().slice(ALL, ALL).rows(), Table.create("t").name()))
                    """), results::add);

            assertThat(results).containsExactly(List.of(3L, 2L, "t"));
            assertThatThrownBy(() -> evaluator.evaluate(new ScriptSource("test", "import java.util.Missing;")))
                    .isInstanceOf(SnippetException.class);
            assertThat(evaluator
                            .createAssistant()
                            .findCompletions("TruncatedS", 10)
                            .candidates())
                    .containsExactly("TruncatedSvd");
        } finally {
            Output.install(previous);
        }
    }

    @Test
    void scriptKeepsOnlyTheImportsThatItMayNeed() {
        var startup =
                new ScriptSource("startup", "import dev.quadrille.linalg.Svd;\nimport dev.quadrille.linalg.Qr;\n");
        assertThat(StartupImports.removeUnused(startup, new ScriptSource("script", "Svd s;"))
                        .text())
                .contains("Svd")
                .doesNotContain("Qr");
        assertThat(StartupImports.removeUnused(startup, new ScriptSource("script", "%load other.jsh")))
                .isEqualTo(startup);
    }

    @Test
    void classPathIndexIsRebuiltWhenJarChanges(@TempDir Path directory) throws IOException {
        Path jar = directory.resolve("library.jar");
        assertThat(indexJar(jar, "a/b/First.class").hasPackage("a.b")).isTrue();

        ClassPathEntry changed = indexJar(jar, "META-INF/versions/21/c/Second.class");
        assertThat(changed.hasPackage("c")).isTrue();
        assertThat(changed.hasPackage("a.b")).isFalse();
    }

    /** The class path is the directory, which stands for a jar whose manifest lists {@code jar}. */
    private static ClassPathEntry indexJar(Path jar, String classFile) throws IOException {
        try (var output = new ZipOutputStream(Files.newOutputStream(jar))) {
            output.putNextEntry(new ZipEntry(classFile));
        }
        return ClassPathIndex.findEntries(jar.resolveSibling("").toString(), () -> List.of(jar))
                .getFirst();
    }
}

package dev.quadrille.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.quadrille.session.Output;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MagicCommandsTest {
    private final SnippetEvaluator evaluator = new SnippetEvaluator();
    private final List<Object> displayedValues = new ArrayList<>();
    private final Output previousOutput = Output.install(displayedValues::add);

    @TempDir
    Path directory;

    @AfterEach
    void restoreOutput() {
        Output.install(previousOutput);
        evaluator.close();
    }

    @Test
    void timeRunsOnceAndTimeitManyTimes() throws SnippetException {
        evaluateCell("long runs = 0\n%time ++runs");
        evaluateCell("%timeit runs++\nruns > 3");
        assertThat(displayedValues.toString())
                .matches("\\[Wall time: [\\d.]+ \\w?s, 1, [\\d.]+ \\w?s per run \\(.*\\), true]");
        assertThatThrownBy(() -> evaluateCell("%time runs++; runs++")).hasMessageContaining("put several in { }");
    }

    @Test
    void timedBlockComputesItsDiscardedResult() throws SnippetException {
        evaluateCell("""
                import static dev.quadrille.Workbench.*;
                var x = rand(30, 30).eval(); long runs = 0, before = session().stats().launches();
                %time { runs++; var y = x.exp(); y.sum(); }
                %timeit { runs++; var y = x.exp(); y.sum(); }
                session().stats().launches() - before >= runs
                """);
        assertThat(displayedValues.getLast()).isEqualTo(true);
    }

    @Test
    void timedCellPrintsOneTimeAndKeepsLineNumbers() throws SnippetException {
        evaluateCell("%%time\nint one = 1\none + 1");
        assertThat(displayedValues.toString()).matches("\\[Wall time: [\\d.]+ \\w?s, 2]");
        assertThatThrownBy(() -> evaluateCell("%%time\none = 0\n1 / one"))
                .isInstanceOfSatisfying(
                        SnippetException.class,
                        failure -> assertThat(failure.getReport()).startsWith("cell:3: Arithmetic"));
    }

    @Test
    void leadingRemainderOperatorIsNotACommand() throws SnippetException {
        evaluateCell("int five = 5\n12\n    % five");
        assertThat(displayedValues).containsExactly(2);
    }

    @Test
    void whoDescribesAMatrixWithoutComputingIt() throws SnippetException {
        evaluateCell("var huge = dev.quadrille.Workbench.ones(30_000, 30_000).exp(); int n = 1\n%who");
        assertThat(displayedValues.toString())
                .matches("\\[huge  Matrix  30000 x 30000  F64  \\S+  7,200,000,000 bytes\nn     int]");
    }

    @Test
    void loadRunsFileAndRejectsCycle() throws IOException, SnippetException {
        Path file = Files.writeString(directory.resolve("my helpers.jsh"), "int twice(int x) { return 2 * x; }");
        evaluateCell("%load " + file + "\ntwice(4)");
        assertThat(displayedValues).containsExactly(8);
        Files.writeString(file, "%load " + file);
        assertThatThrownBy(() -> evaluateCell("%load " + file))
                .hasMessageContaining("%load is nested more than 32 deep");
    }

    @Test
    void jarsAddsTheMatchingFiles() throws IOException, SnippetException {
        Path source = Files.writeString(
                directory.resolve("A.java"), "package p; public class A { public static int b = 9; }");
        runTool("javac", "-d", directory.toString(), source.toString());
        runTool("jar", "cf", directory.resolve("a.jar").toString(), "-C", directory.toString(), "p");
        evaluateCell("%jars " + directory + "/*.jar\np.A.b");
        assertThat(displayedValues).containsExactly(9);
        assertThatThrownBy(() -> evaluateCell("%jars " + directory + "/*.zip")).hasMessageEndingWith("*.zip");
    }

    @Test
    void mavenRejectsInvalidCoordinates() {
        assertThatThrownBy(() -> evaluateCell("%maven a:b:1</version>")).hasMessageContaining("group:artifact:version");
    }

    @Test
    void loadAcceptsByteOrderMarkAndCrLfButRequiresUtf8() throws IOException, SnippetException {
        Path file = Files.writeString(directory.resolve("a.jsh"), "\uFEFFvar unit = \"°C\"\r\nunit += 1\r\n");
        evaluateCell("%load " + file + "\nunit");
        assertThat(displayedValues).containsExactly("°C1");

        Files.writeString(file, "\"°C\"", StandardCharsets.ISO_8859_1);
        assertThatThrownBy(() -> evaluateCell("%load " + file)).hasMessageContaining("a.jsh is not UTF-8");
        assertThatThrownBy(() -> evaluateCell("%load " + directory))
                .hasMessageContaining(directory + " is a directory");
    }

    private void evaluateCell(String code) throws SnippetException {
        evaluator.evaluate(new ScriptSource("cell", code), displayedValues::add);
    }

    private static void runTool(String name, String... arguments) {
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }
}

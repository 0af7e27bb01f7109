package dev.quadrille.help;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.matrix.state.ReturnedMatrices;
import dev.quadrille.shell.ScriptSource;
import dev.quadrille.shell.SnippetEvaluator;
import dev.quadrille.shell.SnippetException;
import dev.quadrille.testing.TestCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApiHelpTest {
    private static final Pattern EXAMPLE = Pattern.compile("(?m)^Example:\\n((?: {4}.*\\n?)+)");

    /** Compiling a snippet takes far longer than running an example. */
    private static final int EXAMPLES_PER_SNIPPET = 25;

    @Test
    void nameShowsSignaturesParametersAndExample() {
        assertThat(ApiHelp.describe("np.linalg.solve"))
                .startsWith("Function:\n")
                .contains("Matrix solve(Matrix a, Matrix b)", "\n    a: the square coefficient matrix", "Method of Lu:")
                .contains("    Example:\n        solve(matrix(")
                .doesNotContain("{@", "@param");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            eigen       | eigvalsh
            linalg      | cholesky
            Plot        | Plot.xLabel
            transpose   | Matrix t()
            one_hot     | Matrix oneHot(long classes)
            choleksy    | did you mean cholesky?
            ''          | linalg functions
            """)
    void queryLeadsToTheName(String query, String expected) {
        assertThat(ApiHelp.describe(query)).contains(expected);
    }

    @ParameterizedTest
    @CsvSource({"gradient, randint", "sind, sin", "exp2, exp", "mix, max", "nanvar, nanMax"})
    void differentFunctionIsNotSuggested(String unknownName, String knownName) {
        assertThat(NameSuggester.suggestFunction(unknownName, Stream.of(knownName)))
                .isEmpty();
    }

    @Test
    void everyEquivalentCallsDocumentedNames() throws IOException {
        assertThat(Files.readAllLines(Path.of("src/main/resources/dev/quadrille/help/equivalents.txt")))
                .filteredOn(line -> line.contains("("))
                .allSatisfy(line ->
                        assertThat(ApiHelp.describe(line.split("[ :]")[0])).containsPattern("Function:|Method of"));
    }

    @Test
    void everyExampleRuns(@TempDir Path directory) {
        TestCommand.Result result = TestCommand.java(
                        directory,
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "--add-exports=java.base/jdk.internal.module=ALL-UNNAMED",
                        "--sun-misc-unsafe-memory-access=allow",
                        "-Djava.awt.headless=true",
                        "-Dquadrille.device=cpu",
                        "-Dquadrille.home=" + TestCommand.PROJECT,
                        ExampleRunner.class.getName())
                .run("");
        assertThat(result.err()).isEmpty();
        assertThat(result.out()).containsPattern("ran [2-9]\\d\\d examples");
    }

    /** Runs the examples in a process of its own, since they write files and change the session. */
    static final class ExampleRunner {
        private ExampleRunner() {}

        static void main() throws IOException, SnippetException {
            List<String> examples = ApiHelp.listTypes().stream()
                    .flatMap(type -> type.methods().stream())
                    .flatMap(method -> EXAMPLE.matcher(method.entry().comment()).results())
                    .map(match -> match.group(1).strip())
                    .distinct()
                    .toList();
            try (var evaluator = SnippetEvaluator.createForScript()) {
                evaluator.evaluateStartup(
                        ScriptSource.read(Path.of(System.getProperty("quadrille.home"), "startup.jsh")));
                examples.stream()
                        .gather(Gatherers.windowFixed(EXAMPLES_PER_SNIPPET))
                        .forEach(batch -> runBatch(evaluator, batch));
            }
            System.out.println("ran " + examples.size() + " examples");
        }

        /** Bisects a batch that fails, down to single examples, which are run as a user would enter them. */
        private static void runBatch(SnippetEvaluator evaluator, List<String> batch) {
            String code = batch.size() == 1
                    ? batch.getFirst()
                    : batch.stream().map(ExampleRunner::toBlock).collect(Collectors.joining("\n", "{", "}"));
            try {
                evaluator.evaluate(new ScriptSource("example", code), ReturnedMatrices::evaluateAll);
            } catch (SnippetException failure) {
                if (batch.size() == 1) {
                    System.err.println(code + "\n" + failure.getReport());
                } else {
                    runBatch(evaluator, batch.subList(0, batch.size() / 2));
                    runBatch(evaluator, batch.subList(batch.size() / 2, batch.size()));
                }
            }
        }

        private static String toBlock(String example) {
            int lastStatement = example.lastIndexOf(";\n") + 1;
            return example.endsWith(";") || example.endsWith("}")
                    ? "{" + example + "}"
                    : "{%s %s.evaluateAll(%s\n);}"
                            .formatted(
                                    example.substring(0, lastStatement),
                                    ReturnedMatrices.class.getName(),
                                    example.substring(lastStatement));
        }
    }
}

package dev.quadrille.cli;

import static dev.quadrille.testing.TestCommand.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.shell.ScriptSource;
import dev.quadrille.shell.SnippetEvaluator;
import dev.quadrille.shell.SnippetException;
import dev.quadrille.testing.TestCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The samples and links of the README and of docs/. */
class DocsIT {
    private static final Pattern SAMPLE = Pattern.compile("(?ms)^```(?:java\\n|\\n(?=%%calc))(.*?)^```");
    private static final Pattern JSHELL_COMMAND = Pattern.compile("(?ms)^jshell --class-path.*?(?=^```)");
    /** Code in a table's last column, other than a bare accessor such as {@code u()}. */
    private static final Pattern EQUIVALENT = Pattern.compile("(?m)(?<= )`(?!\\w+\\(\\)`)([^`]+)`(?=[^|\\n]*\\|$)");

    private static final String OPERANDS = """
            long r = 3, c = 3, n = 3, i = 0, j = 2;
            Matrix a, b = eye(3), m = b.gt(0), v = column(0, 1, 2), u = v, x = v, y = v, k = v, idx = v;
            """;
    private static final Pattern LOCAL_LINK = Pattern.compile("]\\(([^\\s:#)]+)[#)]");

    @TempDir
    Path directory;

    @Test
    void everySampleRuns() throws IOException {
        TestCommand.Result result = TestCommand.java(
                        directory,
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "--add-exports=java.base/jdk.internal.module=ALL-UNNAMED",
                        "-Djava.awt.headless=true",
                        "-Dquadrille.home=" + PROJECT,
                        SampleRunner.class.getName(),
                        PROJECT)
                .withEnvironment("QUADRILLE_DEVICE", "cpu")
                .runSuccessfully("");

        assertThat(result.out())
                .contains("ran a sample of README.md", "ran a sample of guide.md", "a.cols()", "polyfit(x, y, 2)");
        assertThat(directory.resolve("corr.png")).isNotEmptyFile();
        try (Stream<Path> gallery = Files.list(PROJECT.resolve("docs/gallery"))) {
            assertThat(gallery)
                    .isNotEmpty()
                    .allSatisfy(picture ->
                            assertThat(directory.resolve(picture.getFileName())).isNotEmptyFile());
        }
    }

    @Test
    void readmeCommandStartsPlainJshell() throws IOException {
        String command = findMatches(JSHELL_COMMAND, PROJECT.resolve("README.md"))
                .getFirst()
                .group();
        TestCommand.quadrille(directory, "--version").runSuccessfully("");

        TestCommand.Result result = TestCommand.of(directory, "sh", "-c", "cd \"$0\" && " + command, PROJECT)
                .withFirstOnPath(TestCommand.JDK.resolve("bin"))
                .runSuccessfully("eye(3).mul(14).sum().item()\n");

        assertThat(result.out()).contains("==> 42.0");
    }

    @Test
    void everyLocalLinkTargetExists() throws IOException {
        for (Path page : listPages(PROJECT)) {
            assertThat(findMatches(LOCAL_LINK, page))
                    .allSatisfy(link ->
                            assertThat(page.resolveSibling(link.group(1))).exists());
        }
    }

    private static List<Path> listPages(Path project) throws IOException {
        try (Stream<Path> docs = Files.list(project.resolve("docs"))) {
            return Stream.concat(Stream.of(project.resolve("README.md")), docs.sorted())
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList();
        }
    }

    private static List<MatchResult> findMatches(Pattern pattern, Path page) throws IOException {
        return pattern.matcher(Files.readString(page)).results().toList();
    }

    /** Evaluates the samples. Each page starts with no variables, so that its samples are self-contained. */
    static final class SampleRunner {
        private SampleRunner() {}

        static void main(String[] arguments) throws IOException {
            try {
                for (Path page : listPages(Path.of(arguments[0]))) {
                    runSamples(
                            page.getFileName().toString(),
                            findMatches(SAMPLE, page).stream()
                                    .map(sample -> sample.group(1))
                                    .toList());
                }
                runEquivalents(Path.of(arguments[0], "docs", "from-numpy.md"));
            } catch (SnippetException failure) {
                System.err.println(failure.getReport());
                System.exit(1);
            }
        }

        private static void runEquivalents(Path page) throws IOException, SnippetException {
            String calls = findMatches(EQUIVALENT, page).stream()
                    .map(code -> "a = eye(3).add(1); dev.quadrille.matrix.state.ReturnedMatrices.evaluateAll(%s);\n"
                            .formatted(code.group(1)))
                    .collect(Collectors.joining());
            runSamples("from-numpy.md", List.of(OPERANDS + "{\n" + calls + "}"));
            System.out.println("ran " + calls);
        }

        private static void runSamples(String page, List<String> samples) throws IOException, SnippetException {
            if (samples.isEmpty()) {
                return;
            }
            try (var evaluator = SnippetEvaluator.createForScript()) {
                evaluator.evaluateStartup(QuadrilleInstallation.readStartupScript());
                for (String sample : samples) {
                    String name = page + ", sample " + (samples.indexOf(sample) + 1);
                    evaluator.evaluate(new ScriptSource(name, sample));
                    System.out.println("ran a sample of " + page);
                }
            }
        }
    }
}

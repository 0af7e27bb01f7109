package dev.quadrille.formula;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.Gson;
import dev.quadrille.functions.SharedCalculator;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Output;
import dev.quadrille.testing.Prerequisites;
import dev.quadrille.testing.TestCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs Python source as a formula, and compares each variable's shape, type and elements with NumPy's. */
class NumPyComparisonTest {
    private static final Path RESOURCES =
            Path.of("src/test/resources/dev/quadrille/formula").toAbsolutePath();
    private static final Pattern UNCOMPARED_NAMES = Pattern.compile("_|rank|vectors|U|Vt");

    private static Map<String, ScriptResult> references;

    private record ArrayDescription(List<Long> shape, String dtype, double[] elements) {}

    private record ScriptResult(String output, Map<String, ArrayDescription> values) {}

    @BeforeAll
    static void runNumPy(@TempDir Path directory) {
        String python = Prerequisites.requirePython("numpy", "scipy");
        String json = TestCommand.of(directory, python, RESOURCES.resolve("reference.py"), RESOURCES)
                .runSuccessfully("")
                .out();
        references = new Gson().fromJson(json, new com.google.gson.reflect.TypeToken<Map<String, ScriptResult>>() {});
    }

    /** Singular vectors and eigenvectors are not compared, since their signs are arbitrary; nor is an int32 rank. */
    @ParameterizedTest
    @MethodSource("listScripts")
    void scriptRunsUnchanged(String fileName) throws IOException {
        var output = new StringBuilder();
        Output previous = Output.install(line -> output.append(line).append('\n'));
        try {
            Map<String, Object> variables = run(Files.readString(RESOURCES.resolve("scripts/" + fileName)), Map.of());
            references.get(fileName).values().forEach((name, expected) -> {
                if (!UNCOMPARED_NAMES.matcher(name).matches()) {
                    checkVariable(variables, name, expected);
                }
            });
        } finally {
            Output.install(previous);
        }
        assertThat(output).hasToString(references.get(fileName).output());
    }

    static Stream<String> listScripts() {
        return references.keySet().stream().filter(name -> name.endsWith(".py")).sorted();
    }

    static Stream<String> listExpressions() throws IOException {
        return readSections()[1].lines();
    }

    @ParameterizedTest
    @MethodSource("listExpressions")
    void expressionMatchesNumPy(String line) throws IOException {
        int start = line.contains("; ") ? line.lastIndexOf("; ") + 2 : 0;
        String script =
                "%s\n%s\nresult = %s".formatted(readSections()[0], line.substring(0, start), line.substring(start));
        checkVariable(
                run(script, Map.of()), "result", references.get(line).values().get("result"));
    }

    @Test
    void everyPublicNameIsDefinedOrHasReplacement() {
        assertThat(references.get("public names").output().split(" "))
                .hasSizeGreaterThan(500)
                .allMatch(path -> NumPyLibrary.listMembers(path.replaceFirst("[^.]+$", ""))
                                .anyMatch(name -> path.endsWith("." + name))
                        || LibraryNames.findReplacement(path).isPresent());
    }

    private static String[] readSections() throws IOException {
        return Files.readString(RESOURCES.resolve("expressions.txt")).split("\n---\n");
    }

    private static Map<String, Object> run(String text, Map<String, ?> variables) {
        try {
            return SharedCalculator.INSTANCE.run(text, variables).assigned();
        } catch (FormulaException failure) {
            throw failure.toQuadrilleException(text);
        }
    }

    /** Reads the variable in a second run, which must still know its number of dimensions. */
    private static void checkVariable(Map<String, Object> variables, String name, ArrayDescription expected) {
        Map<String, Object> actual = run(
                "a_ = np.asarray(%s); shape_ = a_.shape; type_ = a_.dtype == np.%s; flat_ = a_.flatten()"
                        .formatted(name, expected.dtype()),
                variables);
        assertThat(actual).as(name).containsEntry("shape_", expected.shape()).containsEntry("type_", true);
        assertThat(((Matrix) actual.get("flat_")).toVector())
                .as(name)
                .containsExactly(expected.elements(), within(1e-8));
    }
}

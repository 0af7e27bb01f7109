package dev.quadrille.toolbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.Prerequisites;
import dev.quadrille.testing.TestCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares matrices with Python expressions, which one process evaluates. */
final class PythonComparison {
    private static final String PRELUDE = """
            import warnings
            import mpmath as mp
            import numpy as np
            import pandas as pd
            from numpy import inf, nan
            from scipy import integrate, interpolate, linalg, optimize, special, stats
            warnings.simplefilter('ignore')
            mp.mp.dps = 40
            def exact(function, values):
                return [float(function(mp.mpf(value))) for value in values]
            def emit(value):
                print(*[str(float(x)).replace('nan', 'NaN').replace('inf', 'Infinity') for x in np.ravel(value)])
            """;

    private record Expectation(String expression, double[] actual, double relative, double absolute) {}

    private final StringBuilder script = new StringBuilder(PRELUDE);
    private final List<Expectation> expectations = new ArrayList<>();

    /** Defines the Python variable {@code name}; a column becomes a one-dimensional array. */
    Matrix define(String name, Matrix value) {
        String elements =
                Arrays.toString(value.toVector()).replace("NaN", "nan").replace("Infinity", "inf");
        script.append(name + " = np.array(" + elements + ")"
                + (value.cols() == 1 ? "" : ".reshape(-1, " + value.cols() + ")") + "\n");
        return value;
    }

    /** Expects each element within 1e-12, plus that fraction of its magnitude. */
    void expect(String expression, Matrix actual) {
        expect(expression, actual, 1e-12, 1e-12);
    }

    void expect(String expression, Matrix actual, double relative, double absolute) {
        script.append("emit(" + expression + ")\n");
        expectations.add(new Expectation(expression, actual.toVector(), relative, absolute));
    }

    void verify(Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("expected.py"), script);
        List<String> lines = TestCommand.of(directory, Prerequisites.requirePython("scipy", "pandas", "mpmath"), file)
                .runSuccessfully("")
                .out()
                .lines()
                .toList();
        assertThat(lines).hasSameSizeAs(expectations);
        assertThat(IntStream.range(0, lines.size())
                        .boxed()
                        .flatMap(index -> findMismatches(expectations.get(index), lines.get(index))
                                .limit(3)))
                .isEmpty();
    }

    private static Stream<String> findMismatches(Expectation expectation, String line) {
        double[] expected =
                Stream.of(line.split(" ")).mapToDouble(Double::parseDouble).toArray();
        double[] actual = expectation.actual();
        if (actual.length != expected.length) {
            return Stream.of(
                    expectation.expression() + " has " + actual.length + " elements, expected " + expected.length);
        }
        return IntStream.range(0, actual.length)
                .filter(index -> Double.compare(actual[index], expected[index]) != 0
                        && !(Math.abs(actual[index] / expected[index] - 1) <= expectation.relative())
                        && !(Math.abs(actual[index] - expected[index]) <= expectation.absolute()))
                .mapToObj(index -> expectation.expression() + "[" + index + "] is " + actual[index] + ", expected "
                        + expected[index] + "\n");
    }
}

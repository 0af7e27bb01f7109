package dev.quadrille.io;

import static dev.quadrille.Workbench.csv;
import static dev.quadrille.Workbench.load;
import static dev.quadrille.graph.ErrorCode.BAD_FORMAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Loads small tables in random combinations of dialects, which give layout detection the least evidence. */
class DelimitedDialectsTest extends FileFixture {
    private static final int ITERATION_COUNT = 1500;

    private final Random random = new Random(7);

    @Test
    void randomDialectLoadsExactlyOrIsRarelyRejected() {
        int rejectedCount = 0;
        for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
            double[][] values = generateValues(1 + random.nextInt(5), 2 + random.nextInt(3));
            String text = formatInRandomDialect(values);
            try {
                assertThat(loadText(text).toArray()).as(text).isEqualTo(values);
            } catch (QuadrilleException ambiguous) {
                assertThat(ambiguous.getMessage()).as(text).contains("csv().");
                rejectedCount++;
            }
        }
        assertThat(rejectedCount).isLessThan(ITERATION_COUNT / 20);
    }

    @Test
    void randomTextLoadsOrFailsWithBadFormat() {
        List<String> tokens =
                List.of("1", "2.5", "a", "NA", "#", "\"", ",", ",", ";", "\t", " ", "\n", "\n", "\r", "---");
        int loadedCount = 0;
        for (int iteration = 0; iteration < ITERATION_COUNT; iteration++) {
            String text = Stream.generate(() -> chooseRandom(tokens))
                    .limit(random.nextInt(16))
                    .collect(Collectors.joining());
            try {
                assertThat(loadText(text).rows())
                        .as(text)
                        .isLessThanOrEqualTo(text.lines().count());
                loadedCount++;
            } catch (QuadrilleException failure) {
                assertThat(failure.code()).as(text).isEqualTo(BAD_FORMAT);
            }
        }
        assertThat(loadedCount).isPositive();
    }

    @Test
    void separatorOutsideAsciiSplitsOnlyUnquotedText() {
        String text = "\"a\u00a7\"\"b\"\u00a7\u00e7\n1\u00a72\n3\u00a7\"4\"\n";
        for (Charset charset : List.of(StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.UTF_16)) {
            Matrix loaded = load(write("data.csv", text.getBytes(charset)), csv().separator('\u00a7'));
            assertValues(loaded, "1 2; 3 4");
            assertThat(loaded.columnNames()).containsExactly("a\u00a7\"b", "\u00e7");
        }
    }

    private double[][] generateValues(int rows, int cols) {
        double scale = chooseRandom(List.of(1.0, 10.0, 100.0));
        double[][] values = new double[rows][cols];
        for (double[] row : values) {
            Arrays.setAll(row, _ -> random.nextInt(12) == 0 ? Double.NaN : random.nextInt(-50, 500) / scale);
        }
        return values;
    }

    private String formatInRandomDialect(double[][] values) {
        String separator = chooseRandom(List.of(",", ", ", ";", "\t", "  "));
        char decimal = separator.contains(",") || random.nextBoolean() ? '.' : ',';
        String quote = chooseRandom(List.of("", "", "\""));
        String label = chooseRandom(List.of("", "", "site" + separator, "\"a, b; c\"" + separator));
        StringBuilder text =
                new StringBuilder(chooseRandom(List.of("", "", "# note, 1\n", "Survey\n", "Survey of 2020\n\n")));
        if (random.nextBoolean()) {
            text.append(label)
                    .append(IntStream.range(0, values[0].length)
                            .mapToObj(column -> quote + "x" + column + quote)
                            .collect(Collectors.joining(separator, "", "\n")));
        }
        for (double[] row : values) {
            text.append(label)
                    .append(Arrays.stream(row)
                            .mapToObj(value -> Double.isNaN(value)
                                    ? "NA"
                                    : Double.toString(value).replaceAll("\\.0$", ""))
                            .map(field -> quote + field.replace('.', decimal) + quote)
                            .collect(Collectors.joining(separator, "", chooseRandom(List.of("\n", "\r\n", "\n\n")))));
        }
        return text.toString();
    }

    private <T> T chooseRandom(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}

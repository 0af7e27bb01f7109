package dev.quadrille.io;

import static dev.quadrille.functions.FileFunctions.load;
import static dev.quadrille.functions.FileFunctions.save;
import static dev.quadrille.functions.MatrixFunctions.matrix;
import static dev.quadrille.functions.MatrixFunctions.zeros;
import static dev.quadrille.graph.ErrorCode.BAD_ARGUMENT;
import static dev.quadrille.graph.ErrorCode.BAD_FORMAT;
import static dev.quadrille.graph.ErrorCode.ENDS_EARLY;
import static dev.quadrille.graph.ErrorCode.INTERRUPTED;
import static dev.quadrille.graph.ErrorCode.SECTION_TOO_LARGE;
import static dev.quadrille.graph.ErrorCode.UNSUPPORTED;
import static dev.quadrille.testing.MatrixAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.testing.TestCommand;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Properties of all formats, on seeded random matrices and corruptions. */
class EveryFormatTest extends FileFixture {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "csv", "tsv", "txt.gz", "npy", "NPZ", "mtx", "mtx.gz", "nerv", "nerv.gz", "xlsx", "mat", "parquet", "h5"
            })
    void allTypesRoundTripInAnyLocale(String extension) {
        Random random = new Random(3);
        Path file = tempDirectory.resolve("x." + extension);
        Locale originalLocale = Locale.getDefault();
        try {
            for (String language : List.of("de-DE", "ar-EG", "tr-TR")) {
                Locale.setDefault(Locale.forLanguageTag(language));
                for (DType type : DType.listRealTypes()) {
                    Matrix saved = createRandomMatrix(type, 1 + random.nextInt(9), 1 + random.nextInt(4), random);
                    save(saved, file);
                    assertSameValues(load(file), saved);
                }
                Matrix special = matrix("nan nan; -0.0 inf; -inf 4.9e-324");
                save(special, file);
                assertSameValues(load(file), special);
            }
        } finally {
            Locale.setDefault(originalLocale);
        }
        assertThat(notices).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"npy", "npz", "mtx", "nerv", "mat"})
    void emptyMatrixKeepsShape(String extension) {
        Path file = tempDirectory.resolve("x." + extension);
        for (Matrix empty : List.of(zeros(0, 3), zeros(3, 0))) {
            save(empty, file);
            assertSameValues(load(file), empty);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv.gz", "npy", "npz", "mtx", "mtx.gz", "nerv", "nerv.gz", "parquet", "h5"})
    void fileTruncatedAtAnyOffsetIsRejected(String extension) throws IOException {
        Path file = tempDirectory.resolve("x." + extension);
        save(matrix(new long[][] {{11, 2}, {3, 4}}), file);
        byte[] intactBytes = Files.readAllBytes(file);
        // A .mtx file is complete without its last line ending.
        int end = extension.equals("mtx") ? intactBytes.length - 1 : intactBytes.length;
        for (int length = 1; length < end; length += 1 + end / 200) {
            Path truncatedFile = write("x." + extension, Arrays.copyOf(intactBytes, length));
            assertThat(getLoadErrorCode(truncatedFile))
                    .as("cut to %d bytes", length)
                    .isIn(ENDS_EARLY, BAD_FORMAT);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "tsv", "csv.gz", "npy", "npz", "mtx", "nerv", "xlsx", "mat", "parquet", "h5"})
    void corruptedFileLoadsOrFailsWithFileErrorCode(String extension) throws IOException {
        Random random = new Random(4);
        Path file = tempDirectory.resolve("x." + extension);
        save(matrix("1.5 2 3; 4 nan 6; 7 8 9").withColumnNames("a", "b c", "d"), file);
        byte[] intactBytes = Files.readAllBytes(file);
        byte[] syntaxBytes = "0199-.,;\t \n\r\"#%{}[]()'e\\".getBytes(StandardCharsets.US_ASCII);
        for (int iteration = 0; iteration < (intactBytes.length < 256 ? 400 : 60); iteration++) {
            byte[] damaged = intactBytes.clone();
            for (int change = 0; change <= iteration % 4; change++) {
                damaged[random.nextInt(damaged.length)] =
                        iteration % 3 == 0 ? (byte) random.nextInt() : syntaxBytes[random.nextInt(syntaxBytes.length)];
            }
            assertThat(getLoadErrorCode(write("x." + extension, damaged)))
                    .isIn(null, BAD_FORMAT, ENDS_EARLY, SECTION_TOO_LARGE, UNSUPPORTED, BAD_ARGUMENT);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "npy", "mtx", "nerv", "xlsx", "mat", "parquet", "h5"})
    void interruptStopsLoadAndSave(String extension) {
        Path file = tempDirectory.resolve("x." + extension);
        Matrix saved = matrix("1 2");
        save(saved, file);
        Thread.currentThread().interrupt();
        try {
            assertFails(INTERRUPTED, () -> load(file));
            assertValues(load(file), "1 2");
            Thread.currentThread().interrupt();
            assertFails(INTERRUPTED, () -> save(saved, file));
            assertValues(load(file), "1 2");
        } finally {
            Thread.interrupted();
        }
    }

    @Test
    void formatLoadsWithoutTheLibrariesOfOthers() {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry ->
                        !entry.matches(".*(tablesaw|fastcsv|icu4j|guava|fastutil|fastexcel|mfl-core|jhdf|hardwood).*"))
                .collect(Collectors.joining(File.pathSeparator));
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        TestCommand.Result result = TestCommand.of(tempDirectory, java, "-cp", classPath, WithoutTables.class.getName())
                .withEnvironment("QUADRILLE_DEVICE", "cpu")
                .runSuccessfully("");
        assertThat(result.out().lines()).containsExactly("2.0", "2.0", "2.0", "2.0");
    }

    static final class WithoutTables {
        static void main() {
            for (String name : List.of("x.npy", "x.npz", "x.mtx", "x.nerv")) {
                save(matrix("1 2"), name);
                System.out.println(load(name).get(0, 1));
            }
        }
    }

    private static ErrorCode getLoadErrorCode(Path file) {
        try {
            load(file);
            return null;
        } catch (QuadrilleException failure) {
            return failure.code();
        }
    }
}

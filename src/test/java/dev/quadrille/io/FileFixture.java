package dev.quadrille.io;

import static dev.quadrille.functions.FileFunctions.csv;
import static dev.quadrille.functions.FileFunctions.load;
import static dev.quadrille.functions.MatrixFunctions.matrix;
import static dev.quadrille.matrix.MatrixInternals.formatShape;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static org.assertj.core.api.Assertions.assertThat;

import dev.quadrille.graph.DType;
import dev.quadrille.io.csv.CsvOptions;
import dev.quadrille.io.format.ElementIo;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Output;
import dev.quadrille.session.Session;
import dev.quadrille.testing.Prerequisites;
import dev.quadrille.testing.TestCommand;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Provides a temporary directory, and collects the notices that a test prints. */
abstract class FileFixture {
    @TempDir
    Path tempDirectory;

    final List<String> notices = new ArrayList<>();
    private Output previousOutput;

    @BeforeEach
    void collectNotices() {
        previousOutput = Output.install(notices::add);
    }

    @AfterEach
    void restoreOutput() {
        Output.install(previousOutput);
    }

    Path write(String name, String text) {
        return write(name, text.getBytes(StandardCharsets.UTF_8));
    }

    Path write(String name, byte[] bytes) {
        try {
            return Files.write(tempDirectory.resolve(name), bytes);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    Matrix loadText(String text) {
        return loadText(text, csv());
    }

    Matrix loadText(String text, CsvOptions options) {
        return load(write("data.csv", text), options);
    }

    /** Runs a Python script in the temporary directory, and fails if it does. */
    void runPython(String script, String... modules) {
        TestCommand.of(tempDirectory, Prerequisites.requirePython(modules), "-").runSuccessfully(script);
    }

    /** Returns elements with random bits, and so of all magnitudes. NaNs are canonical. */
    static Matrix createRandomMatrix(DType type, int rows, int cols, Random random) {
        HostBuffer elements = Session.current().hostAccess().allocate(type, rows, cols);
        for (long index = 0; index < (long) rows * cols; index++) {
            type.write(elements.segment(), index, type == DType.BOOL ? random.nextInt(2) : random.nextLong());
            if (Double.isNaN(type.toDouble(type.read(elements.segment(), index)))) {
                type.write(elements.segment(), index, type.bitsOf(Double.NaN));
            }
        }
        return ElementIo.toMatrix(elements);
    }

    static void assertValues(Matrix actual, String expected) {
        assertSameValues(actual, matrix(expected));
    }

    /** Asserts equal shapes and exactly equal values, regardless of the element types. */
    static void assertSameValues(Matrix actual, Matrix expected) {
        assertThat(formatShape(actual)).isEqualTo(formatShape(expected));
        assertThat(formatExactValues(actual)).isEqualTo(formatExactValues(expected));
    }

    private static List<String> formatExactValues(Matrix matrix) {
        DType type = matrix.dtype();
        return Session.current()
                .hostAccess()
                .read(
                        peekNode(matrix),
                        elements -> LongStream.range(0, matrix.size())
                                .map(index -> type.read(elements, index))
                                .mapToObj(bits -> formatExactValue(type, bits))
                                .toList());
    }

    private static String formatExactValue(DType type, long bits) {
        if (!type.isFloating()) {
            return type == DType.U64 ? Long.toUnsignedString(bits) : Long.toString(bits);
        }
        double value = type.toDouble(bits);
        boolean isInteger = Double.isFinite(value)
                && value == Math.rint(value)
                && !Double.valueOf(value).equals(-0.0);
        return isInteger ? new BigDecimal(value).toBigInteger().toString() : Double.toString(value);
    }
}

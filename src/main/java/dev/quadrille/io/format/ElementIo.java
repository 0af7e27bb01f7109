package dev.quadrille.io.format;

import static dev.quadrille.matrix.MatrixInternals.peekNode;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Progress;
import dev.quadrille.session.Session;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;

/** Moves elements between matrices and host memory, for the readers and writers of all formats. */
public final class ElementIo {
    private static final int BATCH_CHARACTERS = 1 << 15;

    /** An operation on a matrix's elements in row-major host memory. */
    @FunctionalInterface
    public interface SegmentConsumer {
        void accept(MemorySegment elements) throws IOException;
    }

    /** Appends the text of one element. */
    @FunctionalInterface
    public interface ElementFormatter {
        void append(StringBuilder text, long row, long column, long bits);
    }

    private ElementIo() {}

    /** Transfers ownership of {@code buffer} to a new matrix on the current device. */
    public static Matrix toMatrix(HostBuffer buffer) {
        return Matrix.of(buffer.toNode(Session.current().device()));
    }

    /**
     * Calls {@code filler} on {@code buffer} and returns it as a matrix. Releases the buffer if {@code filler} throws.
     */
    public static Matrix fill(HostBuffer buffer, SegmentConsumer filler) throws IOException {
        try (buffer) {
            filler.accept(buffer.segment());
            return toMatrix(buffer);
        }
    }

    /**
     * Evaluates {@code matrix} and passes its elements to {@code reader}. An {@link IOException} is rethrown unchecked.
     */
    public static void read(Matrix matrix, SegmentConsumer reader) {
        Session.current().hostAccess().read(peekNode(matrix), elements -> {
            try {
                reader.accept(elements);
                return elements;
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        });
    }

    /** Writes every element as text, followed by {@code separator}, or by {@code lineEnding} at the end of a row. */
    public static void writeRows(Matrix matrix, String separator, String lineEnding, OutputStream out) {
        DType type = matrix.dtype();
        writeRows(matrix, (text, _, _, bits) -> NumberText.append(text, type, bits), separator, lineEnding, out);
    }

    /** The same, with each element's text from {@code formatter}. */
    public static void writeRows(
            Matrix matrix, ElementFormatter formatter, String separator, String lineEnding, OutputStream out) {
        DType type = matrix.dtype();
        long cols = matrix.cols();
        long size = matrix.size();
        read(matrix, elements -> {
            StringBuilder text = new StringBuilder();
            long row = 0;
            long column = 0;
            try (Progress progress = Progress.start("save", matrix.rows())) {
                for (long index = 0; index < size; index++) {
                    formatter.append(text, row, column, type.read(elements, index));
                    column = column + 1 == cols ? 0 : column + 1;
                    text.append(column == 0 ? lineEnding : separator);
                    if (text.length() >= BATCH_CHARACTERS || index + 1 == size) {
                        writeText(text.toString(), out);
                        text.setLength(0);
                    }
                    if (column == 0) {
                        row++;
                        progress.advance();
                    }
                }
            }
        });
    }

    /** Checks for an interrupt, then writes {@code text} as UTF-8. */
    public static void writeText(String text, OutputStream out) throws IOException {
        Interrupts.throwIfInterrupted("save");
        out.write(text.getBytes(StandardCharsets.UTF_8));
    }
}

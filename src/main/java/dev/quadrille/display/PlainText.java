package dev.quadrille.display;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.text.MatrixPages;
import java.lang.reflect.Array;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.Table;

/** Formats values as plain text for a terminal. */
public final class PlainText {
    /** Array output is truncated at this length, because megabytes of output stall a browser. */
    private static final int MAX_ARRAY_CHARACTERS = 5_000;
    /** Bounds the recursion, since an array may contain itself. */
    private static final int MAX_DEPTH = 8;

    private PlainText() {}

    /**
     * Unlike {@code toString()}, always evaluates the displayed elements of a matrix, and lists the elements of an
     * array.
     */
    public static String of(Object value) {
        return formatTabular(value, MatrixPages::formatText).orElseGet(() -> of(value, 0));
    }

    /** Formats a table or matrices without starting an expensive evaluation. Returns empty for other values. */
    public static Optional<String> formatPreview(@Nullable Object value) {
        return formatTabular(value, Matrix::toString);
    }

    private static Optional<String> formatTabular(@Nullable Object value, Function<Matrix, String> formatter) {
        return switch (value) {
            case null -> Optional.empty();
            case Matrix matrix -> Optional.of(formatter.apply(matrix));
            case Table table -> Optional.of(TablePreview.of(table).toString());
            default -> MatrixGroup.from(value).map(group -> group.toText(formatter));
        };
    }

    private static String of(@Nullable Object value, int depth) {
        if (value == null || !value.getClass().isArray()) {
            return String.valueOf(value);
        }
        StringJoiner elements = new StringJoiner(", ", "[", "]");
        int length = Array.getLength(value);
        int count = 0;
        while (count < length && depth < MAX_DEPTH && elements.length() < MAX_ARRAY_CHARACTERS) {
            elements.add(of(Array.get(value, count++), depth + 1));
        }
        if (count < length) {
            elements.add("... " + (length - count) + " more");
        }
        return elements.toString();
    }
}

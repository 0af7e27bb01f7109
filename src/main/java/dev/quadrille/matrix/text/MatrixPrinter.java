package dev.quadrille.matrix.text;

import static dev.quadrille.matrix.MatrixInternals.getPlanes;
import static dev.quadrille.matrix.MatrixInternals.peekNode;

import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.session.Output;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides how much of a matrix to evaluate in order to print it. */
public final class MatrixPrinter {
    /**
     * The cost limit of {@code toString()}, in additions: a few milliseconds, because JShell calls it for every
     * declaration.
     */
    private static final long MAX_PREVIEW_COST = 1L << 24;

    /** A larger matrix is not materialized for printing if its edge items are cheap to compute alone. */
    private static final long MAX_MATERIALIZED_BYTES = 1L << 26;

    private MatrixPrinter() {}

    /** Displays {@code value} in the current front end, after evaluating it if it is a matrix or a list of matrices. */
    public static void print(@Nullable Object value) {
        List<?> parts = value instanceof List<?> list ? list : Collections.singletonList(value);
        for (Object part : parts) {
            if (part instanceof Matrix matrix) {
                evaluateForPrinting(matrix);
            }
        }
        Output.current().show(value == null ? "null" : value);
    }

    public static String formatPreview(Matrix matrix) {
        String header = "Matrix";
        try {
            header = FormattedMatrix.header(matrix);
            return isCheapToPreview(matrix)
                    ? MatrixPages.formatText(matrix)
                    : header + ", pending; print(m) computes it";
        } catch (QuadrilleException failure) {
            return header + ", failed: " + failure.getMessage();
        }
    }

    private static void evaluateForPrinting(Matrix matrix) {
        if (matrix.size() * matrix.dtype().bytes() > MAX_MATERIALIZED_BYTES && isCheapToPreview(matrix)) {
            // Throws the error of a failed guard, which toString() would return as text.
            listEdgeItems(matrix).forEach(EdgeItems::fetch);
        } else {
            matrix.eval();
        }
    }

    private static boolean isCheapToPreview(Matrix matrix) {
        return listEdgeItems(matrix).mapToDouble(EdgeItems::estimateCost).sum() <= MAX_PREVIEW_COST;
    }

    private static Stream<EdgeItems> listEdgeItems(Matrix matrix) {
        Stream<Matrix> pages = matrix.ndim() == 2
                ? Stream.of(matrix)
                : MatrixPages.of(matrix).pages().stream().map(MatrixPages.Page::matrix);
        return pages.flatMap(page -> getPlanes(page).stream()).map(plane -> EdgeItems.of(peekNode(plane)));
    }
}

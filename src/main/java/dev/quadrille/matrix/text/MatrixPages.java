package dev.quadrille.matrix.text;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.tensor.Shapes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * The two-dimensional slices of a matrix that are displayed: all of a few, and the first and last of many.
 *
 * @param header the shape, type and device of the whole matrix
 * @param omittedCount the number of pages between the two halves of {@code pages}
 */
public record MatrixPages(String header, List<Page> pages, long omittedCount) {
    private static final int MAX_COMPLETE_PAGES = 6;
    private static final int EDGE_PAGES = 2;

    /** One slice, with its slice text as the {@code label}. */
    public record Page(String label, Matrix matrix) {
        /** Evaluates the displayed elements, and uses the label as their header. */
        public FormattedMatrix format() {
            FormattedMatrix table = FormattedMatrix.of(matrix);
            return new FormattedMatrix(label, table.rows(), table.columns(), table.elements());
        }
    }

    /** Selects the pages of {@code matrix}, which has more than two dimensions, without evaluating them. */
    public static MatrixPages of(Matrix matrix) {
        long[] batchShape = Shapes.getBatchShape(matrix);
        long count = matrix.size() == 0 ? 0 : Shapes.countElements(batchShape);
        LongStream indices = count <= MAX_COMPLETE_PAGES
                ? LongStream.range(0, count)
                : LongStream.concat(LongStream.range(0, EDGE_PAGES), LongStream.range(count - EDGE_PAGES, count));
        List<Page> pages = indices.mapToObj(index -> {
                    String selection = Arrays.stream(Shapes.unravelIndex(index, batchShape))
                            .mapToObj(Long::toString)
                            .collect(Collectors.joining(", ", "", ", :, :"));
                    return new Page("[" + selection + "]", matrix.slice(selection));
                })
                .toList();
        return new MatrixPages(FormattedMatrix.header(matrix), pages, count - pages.size());
    }

    /** The displayed text of any {@code matrix}. Evaluates only the displayed elements, without a cost limit. */
    public static String formatText(Matrix matrix) {
        if (matrix.ndim() == 2) {
            return FormattedMatrix.of(matrix).toString();
        }
        return String.join("\n", of(matrix).render(Function.identity(), FormattedMatrix::toString));
    }

    /** The header, each page and the note on omitted pages, in display order. */
    public List<String> render(Function<String, String> renderLine, Function<FormattedMatrix, String> renderPage) {
        List<String> blocks = new ArrayList<>();
        pages.forEach(page -> blocks.add(renderPage.apply(page.format())));
        if (omittedCount > 0) {
            blocks.add(EDGE_PAGES, renderLine.apply("... " + omittedCount + " more pages ..."));
        }
        blocks.addFirst(renderLine.apply(header));
        return blocks;
    }
}

package dev.quadrille.display;

import dev.quadrille.graph.Axis;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.text.FormattedMatrix;
import dev.quadrille.matrix.text.FormattedMatrix.FormattedElement;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A matrix preview with background colors by value. The color scales cover only the displayed elements. */
public final class ShadedMatrix {
    /** Backgrounds are translucent, so that the text of a light or dark theme keeps enough contrast. */
    private static final double MAX_OPACITY = 0.6;

    private static final String BLUE = "49,130,206";
    private static final String RED = "222,84,64";

    private final FormattedMatrix preview;
    private final List<DoubleSummaryStatistics> scales;
    private final boolean byRow;

    private ShadedMatrix(FormattedMatrix preview, Stream<Stream<FormattedElement>> groups, boolean byRow) {
        this.preview = preview;
        this.scales = groups.map(elements -> elements.mapToDouble(FormattedElement::value)
                        .filter(Double::isFinite)
                        .summaryStatistics())
                .toList();
        this.byRow = byRow;
    }

    /** Creates a preview with one color scale for all elements. */
    public static ShadedMatrix of(Matrix matrix) {
        FormattedMatrix preview = FormattedMatrix.of(matrix);
        return new ShadedMatrix(preview, Stream.of(preview.elements().stream().flatMap(List::stream)), false);
    }

    /** Creates a preview with a color scale for each column ({@code axis} 0) or each row ({@code axis} 1). */
    public static ShadedMatrix alongAxis(Matrix matrix, int axis) {
        boolean byRow = Axis.fromNumber("shade", axis) == Axis.AXIS_1;
        FormattedMatrix preview = FormattedMatrix.of(matrix);
        Stream<Stream<FormattedElement>> groups = byRow
                ? preview.elements().stream().map(List::stream)
                : IntStream.range(0, preview.columns().labels().size())
                        .mapToObj(column -> preview.elements().stream().map(row -> row.get(column)));
        return new ShadedMatrix(preview, groups, byRow);
    }

    /** Returns the preview as plain text, without colors. */
    @Override
    public String toString() {
        return preview.toString();
    }

    String toHtml() {
        return HtmlTable.of(preview, this::getStyle);
    }

    /**
     * Returns the CSS of an element: blue from minimum to maximum, or blue for negative and red for positive if both
     * occur.
     */
    private String getStyle(int row, int column) {
        DoubleSummaryStatistics scale = scales.get(scales.size() == 1 ? 0 : byRow ? row : column);
        double value = preview.elements().get(row).get(column).value();
        double low = scale.getMin();
        double high = scale.getMax();
        if (!Double.isFinite(value) || low == high) {
            return "";
        }
        boolean hasBothSigns = low < 0 && high > 0;
        double intensity = hasBothSigns ? Math.abs(value) / Math.max(-low, high) : (value - low) / (high - low);
        return String.format(
                Locale.ROOT,
                "background-color:rgba(%s,%.2f)",
                hasBothSigns && value > 0 ? RED : BLUE,
                MAX_OPACITY * intensity);
    }
}

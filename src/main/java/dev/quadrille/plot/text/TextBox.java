package dev.quadrille.plot.text;

import java.awt.BasicStroke;
import java.awt.Font;
import java.awt.Shape;
import java.awt.geom.AffineTransform;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;

/**
 * Typeset text: positioned strings and filled shapes. The origin is the left end of the baseline, and y runs downwards.
 *
 * @param shapes fraction bars, radicals and accents
 */
record TextBox(List<Run> runs, List<Shape> shapes, double width, double ascent, double descent) {
    static final TextBox EMPTY = space(0);

    /** Ascent and descent of a string, as fractions of the font size. */
    static final double ASCENT = 0.75;

    static final double DESCENT = 0.22;

    /** Extra width of bold text, as a fraction of the regular width. */
    private static final double BOLD_EXPANSION = 0.06;

    /** A string in one size and style, with the left end of its baseline at ({@code x}, {@code y}). */
    record Run(String text, double x, double y, float size, int fontStyle) {
        double measureWidth() {
            return PlotFont.measureWidth(text, size) * ((fontStyle & Font.BOLD) == 0 ? 1 : 1 + BOLD_EXPANSION);
        }

        private boolean isContinuedBy(Run next) {
            return y == next.y
                    && size == next.size
                    && fontStyle == next.fontStyle
                    && Math.abs(x + measureWidth() - next.x) < 1e-3;
        }
    }

    /** Typesets {@code text} in {@code fontStyle}, a combination of {@code Font.ITALIC} and {@code Font.BOLD}. */
    static TextBox of(String text, float size, int fontStyle) {
        Run run = new Run(text, 0, 0, size, fontStyle);
        return new TextBox(
                text.isEmpty() ? List.of() : List.of(run),
                List.of(),
                run.measureWidth(),
                ASCENT * size,
                DESCENT * size);
    }

    static TextBox space(double width) {
        return new TextBox(List.of(), List.of(), width, 0, 0);
    }

    /** Returns this box followed by {@code next} on the same baseline. */
    TextBox append(TextBox next) {
        return add(next, width, 0).withWidth(width + next.width);
    }

    /** Returns the union with {@code other}, whose origin is moved to ({@code x}, {@code y}). */
    TextBox add(TextBox other, double x, double y) {
        List<Run> allRuns = new ArrayList<>(runs);
        for (Run run : other.runs) {
            Run moved = new Run(run.text, run.x + x, run.y + y, run.size, run.fontStyle);
            // Adjacent runs are merged, so that words and numbers are searchable in SVG and PDF.
            if (!allRuns.isEmpty() && allRuns.getLast().isContinuedBy(moved)) {
                Run last = allRuns.removeLast();
                moved = new Run(last.text + run.text, last.x, last.y, last.size, last.fontStyle);
            }
            allRuns.add(moved);
        }
        List<Shape> allShapes = new ArrayList<>(shapes);
        other.shapes.forEach(shape ->
                allShapes.add(AffineTransform.getTranslateInstance(x, y).createTransformedShape(shape)));
        return new TextBox(
                allRuns,
                allShapes,
                Math.max(width, x + other.width),
                Math.max(ascent, other.ascent - y),
                Math.max(descent, other.descent + y));
    }

    /** Returns the union with {@code path}, stroked with {@code thickness}. */
    TextBox addStroke(Shape path, double thickness) {
        Shape outline = new BasicStroke((float) thickness, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND)
                .createStrokedShape(path);
        Rectangle2D bounds = outline.getBounds2D();
        return add(new TextBox(List.of(), List.of(outline), 0, -bounds.getMinY(), bounds.getMaxY()), 0, 0);
    }

    boolean startsInItalic() {
        return !runs.isEmpty() && (runs.getFirst().fontStyle & Font.ITALIC) != 0;
    }

    boolean endsInItalic() {
        return !runs.isEmpty() && (runs.getLast().fontStyle & Font.ITALIC) != 0;
    }

    TextBox withWidth(double newWidth) {
        return new TextBox(runs, shapes, newWidth, ascent, descent);
    }
}

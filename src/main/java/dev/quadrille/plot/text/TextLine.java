package dev.quadrille.plot.text;

import java.awt.BasicStroke;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.geom.AffineTransform;
import java.util.List;
import java.util.stream.Collectors;

/** One typeset line of a label, in the syntax of {@link LabelMarkup}. */
public final class TextLine {
    private static final double CAP_HEIGHT = 0.7;
    private static final double LINE_GAP = 0.28;
    private static final double ITALIC_SHEAR = 0.2;
    private static final double BOLD_STROKE_WIDTH = 0.05;

    private final List<LabelMarkup.Span> spans;
    private final float size;
    private final TextBox box;

    /** A graphics context whose viewer selects the font, and therefore aligns and styles the text itself. */
    public interface AnchoredTextTarget {
        /** Draws {@code text} with the fraction {@code anchor} of its width left of {@code x}. */
        void drawAnchored(String text, double x, double baseline, double anchor);

        /** Draws {@code text} from {@code left}, scaled to {@code width} if the viewer's font has other metrics. */
        void drawFitted(String text, double left, double baseline, double width, int fontStyle);
    }

    TextLine(List<LabelMarkup.Span> spans, float size) {
        this.spans = spans;
        this.size = size;
        this.box = LabelMarkup.typeset(spans, size);
    }

    public static TextLine of(String label, float size) {
        return new TextLine(LabelMarkup.split(label), size);
    }

    public static double maxWidth(List<TextLine> lines) {
        return lines.stream().mapToDouble(TextLine::width).max().orElse(0);
    }

    public String source() {
        return spans.stream().map(LabelMarkup.Span::source).collect(Collectors.joining());
    }

    public double width() {
        return box.width();
    }

    /** Returns the height of the line, including the gap to adjacent lines. */
    public double height() {
        return box.ascent() + box.descent() + LINE_GAP * size;
    }

    /** Returns how far scripts and fractions extend above plain text. */
    public double extraAscent() {
        return box.ascent() - TextBox.ASCENT * size;
    }

    /** Returns how far scripts and fractions extend below plain text. */
    public double extraDescent() {
        return box.descent() - TextBox.DESCENT * size;
    }

    public TextLine withSize(float newSize) {
        return new TextLine(spans, newSize);
    }

    /** Returns this line if it fits in {@code maxWidth}. Otherwise math is scaled down, and plain text truncated. */
    public TextLine fitToWidth(double maxWidth) {
        if (width() > maxWidth && spans.size() > 1) {
            return withSize((float) (size * Math.max(1, maxWidth) / width()));
        }
        TextLine truncated = this;
        int[] characters = spans.getFirst().source().codePoints().toArray();
        for (int length = characters.length - 1;
                length > 0 && truncated.width() > maxWidth;
                length -= 1 + length / 32) {
            truncated =
                    new TextLine(List.of(new LabelMarkup.Span(new String(characters, 0, length) + "…", false)), size);
        }
        return truncated;
    }

    /** Draws the line with its capitals centered on {@code y}, and the fraction {@code anchor} of its width left of {@code x}. */
    public void draw(Graphics2D graphics, double x, double y, double anchor) {
        double left = x - anchor * width();
        double baseline = y + CAP_HEIGHT * size / 2;
        for (TextBox.Run run : box.runs()) {
            if (graphics instanceof AnchoredTextTarget target) {
                graphics.setFont(PlotFont.getBundledFont().deriveFont(run.size()));
                if (spans.size() == 1) {
                    target.drawAnchored(run.text(), x, baseline, anchor);
                } else {
                    target.drawFitted(
                            run.text(), left + run.x(), baseline + run.y(), run.measureWidth(), run.fontStyle());
                }
            } else {
                drawRun(graphics, run, left + run.x(), baseline + run.y());
            }
        }
        AffineTransform translation = AffineTransform.getTranslateInstance(left, baseline);
        box.shapes().forEach(shape -> graphics.fill(translation.createTransformedShape(shape)));
    }

    /** Like {@link #draw}, but centers the whole line on {@code y}, including scripts and fractions. */
    public void drawCentered(Graphics2D graphics, double x, double y, double anchor) {
        draw(graphics, x, y + (extraAscent() - extraDescent()) / 2, anchor);
    }

    /** Like {@link #draw}, rotated counterclockwise by {@code radians} about ({@code x}, {@code y}). */
    public void drawRotated(Graphics2D graphics, double x, double y, double anchor, double radians) {
        AffineTransform savedTransform = graphics.getTransform();
        graphics.rotate(-radians, x, y);
        draw(graphics, x, y, anchor);
        graphics.setTransform(savedTransform);
    }

    /** Only the regular font is bundled, so italic is a shear and bold a stroked outline. */
    private static void drawRun(Graphics2D graphics, TextBox.Run run, double x, double baseline) {
        AffineTransform savedTransform = graphics.getTransform();
        graphics.translate(x, baseline);
        if ((run.fontStyle() & Font.ITALIC) != 0) {
            graphics.shear(-ITALIC_SHEAR, 0);
        }
        float offset = 0;
        for (PlotFont.Segment segment : PlotFont.splitByFont(run.text(), run.size())) {
            graphics.setFont(segment.font());
            graphics.drawString(segment.text(), offset, 0);
            if ((run.fontStyle() & Font.BOLD) != 0) {
                graphics.setStroke(new BasicStroke(
                        (float) BOLD_STROKE_WIDTH * run.size(), BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
                graphics.draw(segment.font()
                        .createGlyphVector(PlotFont.RENDER_CONTEXT, segment.text())
                        .getOutline(offset, 0));
            }
            offset += (float) segment.measureWidth();
        }
        graphics.setTransform(savedTransform);
    }
}

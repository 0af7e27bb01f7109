package dev.quadrille.plot.layer;

import dev.quadrille.plot.axis.DataCanvas;
import dev.quadrille.plot.data.PointSeries;
import dev.quadrille.plot.style.SeriesStyle;
import dev.quadrille.plot.style.StyleProperty;
import dev.quadrille.plot.style.Theme;
import dev.quadrille.plot.text.TextLine;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * Draws a label next to each point of one series, on the side that is inside the data area and has the fewest overlaps.
 */
public record TextLayer(PointSeries points, List<String> labels) implements PointLayer {
    private static final double LABEL_OFFSET = 5;

    /** Overlap avoidance is quadratic, so it is disabled above this many labels. */
    private static final int MAX_LABELS_FOR_OVERLAP_CHECK = 1000;

    /** Candidate offsets (right, down), in order of preference. */
    private static final int[][] CANDIDATE_OFFSETS = {
        {1, 0}, {-1, 0}, {0, -1}, {0, 1}, {1, -1}, {1, 1}, {-1, -1}, {-1, 1}
    };

    @Override
    public String kind() {
        return "text";
    }

    /** Labels use the text color, and no palette color. */
    @Override
    public List<String> seriesNames() {
        return List.of();
    }

    @Override
    public List<StyleProperty<?>> styleProperties() {
        return StyleProperty.OF_FILLS;
    }

    @Override
    public Optional<Long> colorableMarkCount() {
        return Optional.of(points.length());
    }

    @Override
    public void draw(DataCanvas canvas, LayerPalette palette) {
        List<Point2D> anchors = points.toPixels(canvas);
        boolean avoidsOverlap = anchors.size() <= MAX_LABELS_FOR_OVERLAP_CHECK;
        List<Rectangle2D> occupied = new ArrayList<>();
        if (avoidsOverlap) {
            anchors.stream()
                    .filter(anchor -> canvas.isVisible(anchor.getX(), anchor.getY(), 1))
                    .forEach(
                            anchor -> occupied.add(new Rectangle2D.Double(anchor.getX() - 3, anchor.getY() - 3, 6, 6)));
        }
        IntFunction<SeriesStyle> markStyles = palette.getMarkStyles(0);
        for (int index = 0; index < anchors.size(); index++) {
            Point2D anchor = anchors.get(index);
            if (canvas.isVisible(anchor.getX(), anchor.getY(), 1)) {
                TextLine text = TextLine.of(labels.get(index), Theme.FONT_SIZE);
                Rectangle2D labelBounds = chooseLabelBounds(anchor, text, canvas.area(), occupied);
                if (avoidsOverlap) {
                    occupied.add(labelBounds);
                }
                if (palette.isOverRaster()) {
                    canvas.graphics().setColor(palette.theme().haloColor());
                    canvas.graphics()
                            .fill(new Rectangle2D.Double(
                                    labelBounds.getX() - 2,
                                    labelBounds.getY() - 2,
                                    labelBounds.getWidth() + 4,
                                    labelBounds.getHeight() + 4));
                }
                canvas.graphics().setColor(markStyles.apply(index).getPaint(1));
                text.drawCentered(canvas.graphics(), labelBounds.getX(), labelBounds.getCenterY(), 0);
            }
        }
    }

    private static Rectangle2D chooseLabelBounds(
            Point2D anchor, TextLine text, Rectangle2D area, List<Rectangle2D> occupied) {
        double width = text.width();
        double height = Theme.FONT_SIZE + text.extraAscent() + text.extraDescent();
        return Arrays.stream(CANDIDATE_OFFSETS)
                .<Rectangle2D>map(offset -> new Rectangle2D.Double(
                        anchor.getX() + offset[0] * (LABEL_OFFSET + width / 2) - width / 2,
                        anchor.getY() + offset[1] * (LABEL_OFFSET + height / 2) - height / 2,
                        width,
                        height))
                .min(Comparator.comparing((Rectangle2D box) -> !area.contains(box))
                        .thenComparingLong(
                                box -> occupied.stream().filter(box::intersects).count()))
                .orElseThrow();
    }
}

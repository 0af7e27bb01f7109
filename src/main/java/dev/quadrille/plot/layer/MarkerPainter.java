package dev.quadrille.plot.layer;

import dev.quadrille.plot.style.LineStyle;
import dev.quadrille.plot.style.SeriesStyle;
import java.awt.Graphics2D;
import java.awt.Shape;
import java.awt.Stroke;

/** Paints the markers of a scatter plot, whose default size and opacity decrease with {@code markerCount}. */
record MarkerPainter(long markerCount, LayerPalette palette) {
    private static final int MAX_OUTLINED_MARKERS = 300;
    private static final double MIN_OUTLINED_RADIUS = 2.5;
    private static final Stroke OUTLINE = LineStyle.SOLID.createStroke(0.7);

    double getRadius(SeriesStyle style) {
        return style.getMarkerRadius(3.8 - 2.2 * computeDensityFactor());
    }

    void paint(Graphics2D graphics, SeriesStyle style, double x, double y) {
        MarkColoring coloring = palette.coloring();
        double radius = getRadius(style);
        Shape marker = style.getMarker().createShape(x, y, radius);
        graphics.setColor(style.getPaint(
                coloring == null ? 0.9 - 0.5 * computeDensityFactor() : 0.95 - 0.25 * computeDensityFactor()));
        graphics.fill(marker);
        // The outline separates overlapping markers, and gives light colors contrast with the background.
        boolean hasOutline =
                palette.isOverRaster() || (markerCount <= MAX_OUTLINED_MARKERS && radius >= MIN_OUTLINED_RADIUS);
        if (hasOutline && style.getMarker().canHaveOutline()) {
            graphics.setColor(
                    coloring != null && coloring.isNumeric()
                            ? palette.theme().frameColor()
                            : palette.theme().background());
            graphics.setStroke(OUTLINE);
            graphics.draw(marker);
        }
    }

    /** Returns 0 for at most 100 markers, and 1 for at least 10,000. */
    private double computeDensityFactor() {
        return Math.clamp(Math.log10((double) Math.max(1, markerCount)) / 2 - 1, 0, 1);
    }
}

package dev.quadrille.plot.layer;

import dev.quadrille.plot.style.LineStyle;
import dev.quadrille.plot.style.MarkerShape;
import dev.quadrille.plot.style.SeriesStyle;
import java.awt.Graphics2D;
import java.awt.geom.Line2D;
import java.awt.geom.Rectangle2D;

/** The symbol that represents a series in the legend. */
public enum LegendSymbol {
    LINE,
    REFERENCE_LINE,
    MARKER,
    BLOCK,
    BAND,
    ERROR_BAR;

    public static final double WIDTH = 22;

    /** Draws the symbol from {@code left} to {@code left + WIDTH}, vertically centered on {@code y}. */
    public void draw(Graphics2D graphics, SeriesStyle style, double left, double y) {
        double centerX = left + WIDTH / 2;
        graphics.setColor(style.getPaint(this == BAND ? BandLayer.DEFAULT_OPACITY : 1));
        switch (this) {
            case LINE, REFERENCE_LINE -> {
                if (style.getLineStyle() != LineStyle.NONE) {
                    graphics.setStroke(style.createStroke(
                            this == LINE ? SeriesStyle.DEFAULT_LINE_WIDTH : ReferenceLineLayer.DEFAULT_WIDTH));
                    graphics.draw(new Line2D.Double(left + 1, y, left + WIDTH - 1, y));
                }
                drawMarker(graphics, style, style.getLineMarker(), centerX, y);
            }
            case MARKER -> drawMarker(graphics, style, style.getMarker(), left + WIDTH - 6, y);
            case BLOCK -> graphics.fill(new Rectangle2D.Double(left + WIDTH - 11, y - 5.5, 11, 11));
            case BAND -> graphics.fill(new Rectangle2D.Double(left + 1, y - 5, WIDTH - 2, 10));
            case ERROR_BAR -> {
                graphics.setStroke(LineStyle.SOLID.createStroke(style.getLineWidth(ErrorBarLayer.DEFAULT_WIDTH)));
                graphics.draw(new Line2D.Double(centerX, y - 6, centerX, y + 6));
                graphics.draw(new Line2D.Double(centerX - 3, y - 6, centerX + 3, y - 6));
                graphics.draw(new Line2D.Double(centerX - 3, y + 6, centerX + 3, y + 6));
                drawMarker(graphics, style, style.getMarker(), centerX, y);
            }
        }
    }

    private static void drawMarker(Graphics2D graphics, SeriesStyle style, MarkerShape marker, double x, double y) {
        double radius = Math.clamp(style.getMarkerRadius(SeriesStyle.DEFAULT_MARKER_RADIUS), 1.8, 6);
        graphics.fill(marker.createShape(x, y, radius));
    }
}

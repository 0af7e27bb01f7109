package dev.quadrille.plot.layout;

import java.awt.geom.Rectangle2D;

/** The distances from the bounds of a panel to its data area, in layout units. */
public record Margins(double top, double left, double bottom, double right) {
    static final Margins ZERO = new Margins(0, 0, 0, 0);

    static Margins between(Rectangle2D outer, Rectangle2D inner) {
        return new Margins(
                inner.getMinY() - outer.getMinY(),
                inner.getMinX() - outer.getMinX(),
                outer.getMaxY() - inner.getMaxY(),
                outer.getMaxX() - inner.getMaxX());
    }

    Rectangle2D shrink(Rectangle2D bounds) {
        return new Rectangle2D.Double(
                bounds.getX() + left,
                bounds.getY() + top,
                Math.max(1, bounds.getWidth() - left - right),
                Math.max(1, bounds.getHeight() - top - bottom));
    }
}

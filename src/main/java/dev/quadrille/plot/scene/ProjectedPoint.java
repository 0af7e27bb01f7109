package dev.quadrille.plot.scene;

import java.awt.geom.Point2D;

/**
 * A point on the page, or NaN if it is invalid or outside the axes.
 *
 * @param depth increases towards the viewer, and is in (-1, 1) inside the axes
 */
public record ProjectedPoint(double x, double y, double depth) {
    boolean isValid() {
        return Double.isFinite(x + y + depth);
    }

    double distance(ProjectedPoint other) {
        return Point2D.distance(x, y, other.x, other.y);
    }

    ProjectedPoint interpolate(ProjectedPoint other, double fraction) {
        return new ProjectedPoint(
                x + fraction * (other.x - x), y + fraction * (other.y - y), depth + fraction * (other.depth - depth));
    }
}

package dev.quadrille.plot.layer;

import dev.quadrille.plot.style.LineStyle;
import dev.quadrille.plot.style.MarkerShape;
import java.awt.Graphics2D;
import java.awt.geom.Path2D;
import java.awt.geom.Point2D;
import java.util.List;
import java.util.stream.IntStream;

/** Strokes a sequence of points in pixel coordinates. NaN starts a new subpath, and an isolated point is a dot. */
final class Polyline {
    private static final double DOT_MARGIN = 1.35;

    /** Rasterization time is superlinear in the number of intersecting edges of a path, so long paths are split. */
    private static final int VERTICES_PER_PATH = 256;

    private final double[] x;
    private final double[] y;

    private final double pixelRatio;

    Polyline(List<Point2D> points, double pixelRatio) {
        this.x = points.stream().mapToDouble(Point2D::getX).toArray();
        this.y = points.stream().mapToDouble(Point2D::getY).toArray();
        this.pixelRatio = pixelRatio;
    }

    void draw(Graphics2D graphics, LineStyle style, double width) {
        for (int start = 0, end; start < x.length; start = end + 1) {
            end = start;
            while (end < x.length && !Double.isNaN(x[end] + y[end])) {
                end++;
            }
            if (end - start == 1) {
                graphics.fill(MarkerShape.CIRCLE.createShape(x[start], y[start], width / 2 + DOT_MARGIN));
            } else if (end > start) {
                stroke(graphics, selectVertices(start, end), style, width);
            }
        }
    }

    /** Returns the first, minimum, maximum and last index of each run of points in one device pixel column. */
    private int[] selectVertices(int start, int end) {
        IntStream.Builder selected = IntStream.builder();
        for (int first = start, last; first < end; first = last + 1) {
            int minIndex = first;
            int maxIndex = first;
            for (last = first; last + 1 < end && getPixelColumn(last + 1) == getPixelColumn(first); last++) {
                minIndex = y[last + 1] < y[minIndex] ? last + 1 : minIndex;
                maxIndex = y[last + 1] > y[maxIndex] ? last + 1 : maxIndex;
            }
            int previous = -1;
            for (int point : new int[] {first, Math.min(minIndex, maxIndex), Math.max(minIndex, maxIndex), last}) {
                if (point != previous) {
                    selected.add(point);
                }
                previous = point;
            }
        }
        return selected.build().toArray();
    }

    private double getPixelColumn(int point) {
        return Math.floor(x[point] * pixelRatio);
    }

    private void stroke(Graphics2D graphics, int[] vertices, LineStyle style, double width) {
        double dashPhase = 0;
        for (int first = 0; first < vertices.length - 1; first += VERTICES_PER_PATH) {
            graphics.setStroke(style.createStroke(width, dashPhase));
            Path2D path = new Path2D.Float();
            path.moveTo(x[vertices[first]], y[vertices[first]]);
            for (int index = first + 1; index <= Math.min(first + VERTICES_PER_PATH, vertices.length - 1); index++) {
                dashPhase += path.getCurrentPoint().distance(x[vertices[index]], y[vertices[index]]);
                path.lineTo(x[vertices[index]], y[vertices[index]]);
            }
            graphics.draw(path);
        }
    }
}

package dev.quadrille.plot.scene;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.axis.AxisTransform;
import dev.quadrille.plot.input.PlotMatrices;
import java.awt.geom.Point2D;
import java.util.List;

/**
 * Maps data to box coordinates, and those orthographically to the page.
 *
 * @param axes the transforms of x, y and z to box coordinates; no side of the box is longer than 1
 * @param scale the length on the page of one unit of box coordinates
 * @param center the page position of the center of the box
 */
public record BoxProjection(
        List<AxisTransform> axes, Vector3 right, Vector3 up, Vector3 towardViewer, double scale, Point2D center) {
    /** Keeps points that are outside the box only by rounding error. */
    private static final double TOLERANCE = 1e-9;

    static BoxProjection of(List<AxisTransform> axes, Camera camera, double scale, Point2D center) {
        Vector3 right = camera.computeRight();
        Vector3 towardViewer = camera.computeTowardViewer();
        return new BoxProjection(axes, right, towardViewer.cross(right), towardViewer, scale, center);
    }

    /** Returns the box coordinate of the positive face along {@code axis}. */
    double getHalfSide(int axis) {
        return axes.get(axis).length() / 2;
    }

    boolean isInside(int axis, double coordinate) {
        return Math.abs(coordinate) <= getHalfSide(axis) + TOLERANCE;
    }

    ProjectedPoint project(Vector3 point) {
        return new ProjectedPoint(
                center.getX() + scale * point.dot(right),
                center.getY() - scale * point.dot(up),
                point.dot(towardViewer));
    }

    /** Projects columns of data on their device, to page x, page y and depth. Points outside the box become NaN. */
    public List<Matrix> project(Matrix x, Matrix y, Matrix z) {
        List<Matrix> box = List.of(toBoxCoordinates(0, x), toBoxCoordinates(1, y), toBoxCoordinates(2, z));
        return List.of(
                dot(box, right).mul(scale).add(center.getX()).eval(),
                dot(box, up).mul(-scale).add(center.getY()).eval(),
                dot(box, towardViewer));
    }

    private Matrix toBoxCoordinates(int axis, Matrix values) {
        Matrix coordinates = axes.get(axis).toPixelOffsets(values).sub(getHalfSide(axis));
        return PlotMatrices.fillUnless(coordinates.abs().le(getHalfSide(axis) + TOLERANCE), coordinates, Double.NaN);
    }

    private static Matrix dot(List<Matrix> points, Vector3 direction) {
        return points.get(0)
                .mul(direction.x())
                .add(points.get(1).mul(direction.y()))
                .add(points.get(2).mul(direction.z()));
    }
}

package dev.quadrille.plot.scene;

import dev.quadrille.plot.axis.AxisTransform;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleToIntFunction;
import java.util.stream.IntStream;

/** A grid of vertices with smooth shading, split into triangles. */
public final class SurfaceMesh {
    /** The brightness of a face that is parallel to the light. */
    private static final double AMBIENT_LIGHT = 0.68;

    private final BoxProjection projection;
    private final int columnCount;
    private final Vector3[] vertices;
    private final DoubleToIntFunction colorOfHeight;

    /** A projected vertex, with the attributes that are interpolated across a triangle. */
    record Vertex(ProjectedPoint point, Vector3 position, double brightness) {}

    /**
     * Creates a mesh from the data {@code coordinates} x, y and z, each in row-major order with {@code columnCount}
     * columns. {@code colorOfHeight} maps a z value to an ARGB color.
     */
    public SurfaceMesh(
            BoxProjection projection, int columnCount, List<double[]> coordinates, DoubleToIntFunction colorOfHeight) {
        this.projection = projection;
        this.columnCount = columnCount;
        this.colorOfHeight = colorOfHeight;
        List<AxisTransform> axes = projection.axes();
        vertices = new Vector3[coordinates.getFirst().length];
        Arrays.setAll(
                vertices,
                index -> new Vector3(
                        axes.get(0).toPixel(coordinates.get(0)[index]),
                        axes.get(1).toPixel(coordinates.get(1)[index]),
                        axes.get(2).toPixel(coordinates.get(2)[index])));
    }

    void rasterize(DepthBuffer buffer) {
        Vector3 light = projection.towardViewer().add(projection.up(), 0.6).add(projection.right(), -0.45);
        Vertex[] shaded = new Vertex[vertices.length];
        Arrays.setAll(
                shaded,
                index -> new Vertex(
                        projection.project(vertices[index]), vertices[index], computeBrightness(index, light)));
        DepthBuffer.Shader shader = createShader();
        for (int index = 0; index + columnCount < vertices.length; index++) {
            if (index % columnCount < columnCount - 1) {
                buffer.fillTriangle(shaded[index], shaded[index + 1], shaded[index + columnCount], shader);
                buffer.fillTriangle(
                        shaded[index + 1], shaded[index + columnCount + 1], shaded[index + columnCount], shader);
            }
        }
    }

    /** The shader clips fragments to the box, and looks up their color in a table over the height of the box. */
    private DepthBuffer.Shader createShader() {
        double halfHeight = projection.getHalfSide(2);
        int steps = 4096;
        int[] colors = IntStream.rangeClosed(0, steps)
                .map(step -> colorOfHeight.applyAsInt(
                        projection.axes().get(2).toValue((2.0 * step / steps - 1) * halfHeight)))
                .toArray();
        return (x, y, z, brightness) -> {
            if (!projection.isInside(0, x) || !projection.isInside(1, y) || !projection.isInside(2, z)) {
                return 0;
            }
            int argb = colors[Math.clamp(Math.round((z / halfHeight + 1) * steps / 2), 0, steps)];
            return (argb & 0xFF000000)
                    | (int) ((argb >> 16 & 0xFF) * brightness) << 16
                    | (int) ((argb >> 8 & 0xFF) * brightness) << 8
                    | (int) ((argb & 0xFF) * brightness);
        };
    }

    /** Applies two-sided Lambert shading, with the normal from central differences. */
    private double computeBrightness(int index, Vector3 light) {
        int column = index % columnCount;
        Vector3 alongRow =
                getNeighbor(index, column < columnCount - 1 ? 1 : 0).add(getNeighbor(index, column > 0 ? -1 : 0), -1);
        Vector3 alongColumn = getNeighbor(index, columnCount).add(getNeighbor(index, -columnCount), -1);
        Vector3 normal = alongRow.cross(alongColumn);
        if (!(normal.length() > 1e-14)) {
            // At a pole all vertices of a row or column coincide, so its normal is that of the z axis.
            normal = new Vector3(0, 0, 1);
        }
        return AMBIENT_LIGHT
                + (1 - AMBIENT_LIGHT) * Math.min(1, Math.abs(normal.dot(light)) / normal.length() / light.length());
    }

    /** Returns the vertex at {@code index + offset}, or the one at {@code index} if that is missing or invalid. */
    private Vector3 getNeighbor(int index, int offset) {
        int neighbor = index + offset;
        return neighbor >= 0 && neighbor < vertices.length && Double.isFinite(vertices[neighbor].length())
                ? vertices[neighbor]
                : vertices[index];
    }
}

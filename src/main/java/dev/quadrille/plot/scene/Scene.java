package dev.quadrille.plot.scene;

import dev.quadrille.plot.style.SeriesStyle;
import java.awt.Graphics2D;
import java.awt.geom.Path2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Collects the surfaces, lines and markers of a 3-D panel, and draws them with occlusion. Surfaces go through a depth
 * buffer into one image. Lines and markers remain vector shapes: they are tested against that buffer, and drawn from
 * back to front.
 */
public final class Scene {
    private static final double LINE_WIDTH = 1.1;

    /** Lines are sorted by depth in parts of about this length, in layout units. */
    private static final double SORTED_PART_LENGTH = 6;

    /** The distance along a line between tests against the depth buffer. */
    private static final double OCCLUSION_STEP = 0.75;

    private static final int MAX_VERTICES_PER_PART = 256;

    private final BoxProjection projection;
    private final Rectangle2D area;
    private final double pixelRatio;
    private final List<Line> lines = new ArrayList<>();
    private final List<Drawable> drawables = new ArrayList<>();
    private @Nullable DepthBuffer surfaces;

    private record Line(List<ProjectedPoint> points, IntFunction<SeriesStyle> styles) {}

    /** A marker or a part of a line; {@code point} gives its depth and is tested for occlusion. */
    private record Drawable(ProjectedPoint point, Consumer<Graphics2D> painter) {}

    public Scene(BoxProjection projection, Rectangle2D area, double pixelRatio) {
        this.projection = projection;
        this.area = area;
        this.pixelRatio = pixelRatio;
    }

    public BoxProjection projection() {
        return projection;
    }

    public Rectangle2D area() {
        return area;
    }

    public void addSurface(SurfaceMesh mesh) {
        if (surfaces == null) {
            surfaces = new DepthBuffer(area, pixelRatio);
        }
        mesh.rasterize(surfaces);
    }

    /** Adds a line through {@code points}. The segment that starts at index k has the style {@code styles.apply(k)}. */
    public void addLine(List<ProjectedPoint> points, IntFunction<SeriesStyle> styles) {
        lines.add(new Line(points, styles));
    }

    public void addMarker(ProjectedPoint point, Consumer<Graphics2D> painter) {
        if (point.isValid()) {
            drawables.add(new Drawable(point, painter));
        }
    }

    /** Draws the scene. Call it once, after all additions. */
    public void draw(Graphics2D graphics) {
        boolean needsSorting = !drawables.isEmpty()
                || lines.size() > 1
                || lines.stream()
                        .anyMatch(line -> IntStream.range(1, line.points.size())
                                .anyMatch(index -> !line.styles.apply(index).equals(line.styles.apply(0))));
        lines.forEach(line -> splitLine(line, needsSorting ? SORTED_PART_LENGTH : Double.POSITIVE_INFINITY));
        drawables.sort(Comparator.comparingDouble(drawable -> drawable.point.depth()));
        if (surfaces != null) {
            // Occluded shapes are drawn below the surfaces, so that they show through translucent ones.
            drawables.stream()
                    .filter(drawable -> isOccluded(drawable.point))
                    .forEach(drawable -> drawable.painter.accept(graphics));
            surfaces.draw(graphics);
        }
        drawables.stream()
                .filter(drawable -> !isOccluded(drawable.point))
                .forEach(drawable -> drawable.painter.accept(graphics));
    }

    /** Splits {@code line} into parts of at most about {@code maxLength}, each with one style and one visibility. */
    private void splitLine(Line line, double maxLength) {
        LinePart part = null;
        double distance = 0;
        for (int index = 0; index + 1 < line.points.size(); index++) {
            ProjectedPoint from = line.points.get(index);
            ProjectedPoint to = line.points.get(index + 1);
            if (!from.isValid() || !to.isValid()) {
                part = null;
                continue;
            }
            SeriesStyle style = line.styles.apply(index);
            int stepCount =
                    (int) Math.max(1, Math.ceil(from.distance(to) / (surfaces == null ? maxLength : OCCLUSION_STEP)));
            for (int step = 0; step < stepCount; step++) {
                ProjectedPoint middle = from.interpolate(to, (step + 0.5) / stepCount);
                if (part == null
                        || distance - part.dashPhase >= maxLength
                        || part.vertices.size() > MAX_VERTICES_PER_PART
                        || !style.equals(part.style)
                        || isOccluded(middle) != isOccluded(part.anchor)) {
                    part = new LinePart(
                            middle,
                            style,
                            distance,
                            new ArrayList<>(List.of(from.interpolate(to, (double) step / stepCount))));
                    drawables.add(new Drawable(middle, part::draw));
                } else if (step > 0) {
                    part.vertices.removeLast();
                }
                part.vertices.add(from.interpolate(to, (step + 1.0) / stepCount));
                distance += from.distance(to) / stepCount;
            }
        }
    }

    private boolean isOccluded(ProjectedPoint point) {
        return surfaces != null && surfaces.occludes(point);
    }

    private record LinePart(ProjectedPoint anchor, SeriesStyle style, double dashPhase, List<ProjectedPoint> vertices) {
        void draw(Graphics2D graphics) {
            Path2D path = new Path2D.Float();
            path.moveTo(vertices.getFirst().x(), vertices.getFirst().y());
            vertices.stream().skip(1).forEach(vertex -> path.lineTo(vertex.x(), vertex.y()));
            graphics.setColor(style.getPaint(1));
            graphics.setStroke(style.getLineStyle().createStroke(style.getLineWidth(LINE_WIDTH), dashPhase));
            graphics.draw(path);
        }
    }
}

package dev.quadrille.plot.scene;

import dev.quadrille.plot.axis.AxisSpec;
import dev.quadrille.plot.axis.AxisTransform;
import dev.quadrille.plot.axis.Ticks;
import dev.quadrille.plot.style.Theme;
import dev.quadrille.plot.text.TextLine;
import dev.quadrille.plot.text.WrappedLabel;
import java.awt.Graphics2D;
import java.awt.Shape;
import java.awt.geom.AffineTransform;
import java.awt.geom.Line2D;
import java.awt.geom.Path2D;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The axes of a 3-D panel: three back panes with grid lines, and ticks and labels along three outer edges. */
public final class AxesBox {
    private static final double DEFAULT_HEIGHT = 0.75;
    private static final double MIN_LABELED_EDGE_LENGTH = 24;
    private static final int FIT_ITERATIONS = 6;

    private final List<AxisSpec> specs;
    private final BoxProjection projection;
    private final Theme theme;
    private final List<Ticks> ticks = new ArrayList<>();
    private final List<Line2D> tickMarks = new ArrayList<>();
    private final List<Label> labels = new ArrayList<>();

    private record Label(Shape bounds, Consumer<Graphics2D> painter) {}

    private AxesBox(List<AxisSpec> specs, BoxProjection projection, Theme theme) {
        this.specs = specs;
        this.projection = projection;
        this.theme = theme;
        for (int axis = 0; axis < 3; axis++) {
            layOutAxis(axis);
        }
    }

    /** Returns the largest box that fits in {@code area}, together with its labels if {@code showsAxes}. */
    public static AxesBox fit(
            List<AxisSpec> specs, Camera camera, boolean equalAxes, boolean showsAxes, Rectangle2D area, Theme theme) {
        List<AxisTransform> axes = createTransforms(specs, equalAxes);
        double scale = Math.min(area.getWidth(), area.getHeight()) / 2;
        Point2D origin = new Point2D.Double();
        AxesBox box = new AxesBox(specs, BoxProjection.of(axes, camera, scale, origin), theme);
        for (int iteration = 0; iteration < 2 * FIT_ITERATIONS; iteration++) {
            Rectangle2D bounds = box.computeBounds(showsAxes);
            Rectangle2D boxBounds = box.computeBounds(false);
            double factor = Math.min(
                    1 + (area.getWidth() - bounds.getWidth()) / boxBounds.getWidth(),
                    1 + (area.getHeight() - bounds.getHeight()) / boxBounds.getHeight());
            // The ticks change with the scale, so later iterations only shrink, to guarantee a fit.
            if (factor >= 1 && (factor < 1.01 || iteration >= FIT_ITERATIONS)) {
                break;
            }
            scale = Math.max(1, scale * Math.clamp(0.995 * factor, 0.2, 4));
            box = new AxesBox(specs, BoxProjection.of(axes, camera, scale, origin), theme);
        }
        Rectangle2D bounds = box.computeBounds(showsAxes);
        Point2D center =
                new Point2D.Double(area.getCenterX() - bounds.getCenterX(), area.getCenterY() - bounds.getCenterY());
        return new AxesBox(specs, BoxProjection.of(axes, camera, scale, center), theme);
    }

    public BoxProjection projection() {
        return projection;
    }

    /** Returns the bounds of the projected box, optionally including the labels. */
    public Rectangle2D computeBounds(boolean includesLabels) {
        Rectangle2D bounds = new Rectangle2D.Double(
                projection.center().getX(), projection.center().getY(), 0, 0);
        for (int corner = 0; corner < 8; corner++) {
            ProjectedPoint point = projection.project(new Vector3(
                    ((corner & 1) == 0 ? -1 : 1) * projection.getHalfSide(0),
                    ((corner & 2) == 0 ? -1 : 1) * projection.getHalfSide(1),
                    ((corner & 4) == 0 ? -1 : 1) * projection.getHalfSide(2)));
            bounds.add(point.x(), point.y());
        }
        if (includesLabels) {
            labels.forEach(label -> bounds.add(label.bounds.getBounds2D()));
        }
        return bounds;
    }

    public void draw(Graphics2D graphics, boolean showsGridLines) {
        Vector3 far = computeFarCorner();
        graphics.setStroke(Theme.HAIRLINE);
        for (int normal = 0; normal < 3; normal++) {
            int first = (normal + 1) % 3;
            int second = (normal + 2) % 3;
            Path2D pane = new Path2D.Double();
            pane.append(projectLine(far, mirror(far, first)), false);
            pane.append(projectLine(mirror(mirror(far, first), second), mirror(far, second)), true);
            pane.closePath();
            graphics.setColor(Theme.withOpacity(theme.gridColor(), normal == 2 ? 0.35 : 0.2));
            graphics.fill(pane);
            graphics.setColor(theme.gridColor());
            if (showsGridLines) {
                drawGridLines(graphics, far, first, second);
                drawGridLines(graphics, far, second, first);
            }
            graphics.setColor(Theme.withOpacity(theme.frameColor(), 0.35));
            graphics.draw(pane);
        }
        graphics.setColor(theme.frameColor());
        tickMarks.forEach(graphics::draw);
        labels.forEach(label -> label.painter.accept(graphics));
    }

    private static List<AxisTransform> createTransforms(List<AxisSpec> specs, boolean equalAxes) {
        double[] sides = equalAxes
                ? specs.stream()
                        .mapToDouble(spec -> spec.scale().forward(spec.range().high()) / 2
                                - spec.scale().forward(spec.range().low()) / 2)
                        .toArray()
                : new double[] {1, 1, DEFAULT_HEIGHT};
        double longest = Math.max(sides[0], Math.max(sides[1], sides[2]));
        return IntStream.range(0, 3)
                .mapToObj(axis -> {
                    AxisSpec spec = specs.get(axis);
                    double end = (spec.isReversed() ? -0.5 : 0.5) * Math.max(1e-3, sides[axis] / longest);
                    return new AxisTransform(spec.scale(), spec.range(), -end, end, 1);
                })
                .toList();
    }

    private void drawGridLines(Graphics2D graphics, Vector3 far, int tickAxis, int lineAxis) {
        for (double value : ticks.get(tickAxis).values()) {
            Vector3 start = far.with(tickAxis, projection.axes().get(tickAxis).toPixel(value));
            graphics.draw(projectLine(start, mirror(start, lineAxis)));
        }
    }

    private void layOutAxis(int axis) {
        AxisSpec spec = specs.get(axis);
        Vector3 corner = chooseEdge(axis);
        Line2D edge = projectLine(corner, mirror(corner, axis));
        double length = edge.getP1().distance(edge.getP2());
        if (length < MIN_LABELED_EDGE_LENGTH) {
            ticks.add(new Ticks(List.of(), List.of(), Map.of(), List.of(), false));
            return;
        }
        Point2D middle = new Point2D.Double(
                edge.getBounds2D().getCenterX(), edge.getBounds2D().getCenterY());
        double normalX = (edge.getY2() - edge.getY1()) / length;
        double normalY = (edge.getX1() - edge.getX2()) / length;
        double outward = Math.copySign(
                1,
                normalX * (middle.getX() - projection.center().getX())
                        + normalY * (middle.getY() - projection.center().getY()));
        Point2D normal = new Point2D.Double(outward * normalX, outward * normalY);
        // Along a steep edge, labels are separated by their height instead of their width.
        boolean isFlat = Math.abs(normalX) < 0.55;
        Ticks axisTicks = spec.computeTicks(
                new AxisTransform(spec.scale(), spec.range(), 0, isFlat ? length : length * Math.abs(normalX), 1),
                isFlat);
        ticks.add(axisTicks);
        tickMarks.add(edge);
        double thickness = 0;
        for (int index = 0; index < axisTicks.values().size(); index++) {
            ProjectedPoint point = projection.project(corner.with(
                    axis, projection.axes().get(axis).toPixel(axisTicks.values().get(index))));
            thickness = Math.max(
                    thickness, addTick(point, normal, axisTicks.labels().get(index)));
        }
        addAxisLabel(
                WrappedLabel.wrap(spec.label(), Theme.FONT_SIZE, Math.max(length, 8 * Theme.FONT_SIZE)),
                middle,
                normal,
                thickness);
    }

    /** Adds a tick, and returns how far its label extends from the edge along {@code normal}. */
    private double addTick(ProjectedPoint point, Point2D normal, TextLine text) {
        tickMarks.add(new Line2D.Double(
                point.x(),
                point.y(),
                point.x() + Theme.TICK_LENGTH * normal.getX(),
                point.y() + Theme.TICK_LENGTH * normal.getY()));
        double halfExtent = (Math.abs(normal.getX()) * text.width() + Math.abs(normal.getY()) * Theme.FONT_SIZE) / 2;
        double distance = Theme.TICK_LENGTH + 2 + halfExtent;
        double x = point.x() + distance * normal.getX();
        double y = point.y() + distance * normal.getY();
        Rectangle2D bounds = new Rectangle2D.Double(
                x - text.width() / 2 - 1, y - Theme.FONT_SIZE / 2, text.width() + 2, Theme.FONT_SIZE);
        // Labels of two axes can collide where their edges meet.
        if (labels.stream().noneMatch(label -> label.bounds.intersects(bounds))) {
            labels.add(new Label(bounds, graphics -> {
                graphics.setColor(theme.tickLabelColor());
                text.draw(graphics, x, y, 0.5);
            }));
        }
        return distance + halfExtent;
    }

    private void addAxisLabel(WrappedLabel text, Point2D middle, Point2D normal, double tickThickness) {
        if (text.lines().isEmpty()) {
            return;
        }
        double distance = tickThickness + 2 + text.height() / 2;
        double x = middle.getX() + distance * normal.getX();
        double y = middle.getY() + distance * normal.getY();
        // A vertical edge gets text that reads upwards, and a label of one or two characters stays upright.
        double edgeAngle = Math.abs(normal.getY()) < 1e-6 ? Math.PI / 2 : Math.atan(normal.getX() / normal.getY());
        double radians = text.width() < 1.5 * Theme.FONT_SIZE ? 0 : edgeAngle;
        Rectangle2D unrotated =
                new Rectangle2D.Double(x - text.width() / 2, y - text.height() / 2, text.width(), text.height());
        labels.add(new Label(
                AffineTransform.getRotateInstance(-radians, x, y).createTransformedShape(unrotated), graphics -> {
                    graphics.setColor(theme.textColor());
                    text.draw(graphics, x, y, radians);
                }));
    }

    /** Returns an end of the labeled edge: for x and y the near edge of the floor, and for z the leftmost edge. */
    private Vector3 chooseEdge(int axis) {
        Vector3 far = computeFarCorner();
        if (axis < 2) {
            return mirror(far, 1 - axis);
        }
        return projection.project(mirror(far, 0)).x()
                        < projection.project(mirror(far, 1)).x()
                ? mirror(far, 0)
                : mirror(far, 1);
    }

    private Vector3 computeFarCorner() {
        Vector3 corner = new Vector3(0, 0, 0);
        for (int axis = 0; axis < 3; axis++) {
            corner = corner.with(
                    axis, (projection.towardViewer().get(axis) > -1e-9 ? -1 : 1) * projection.getHalfSide(axis));
        }
        return corner;
    }

    private static Vector3 mirror(Vector3 point, int axis) {
        return point.with(axis, -point.get(axis));
    }

    private Line2D projectLine(Vector3 from, Vector3 to) {
        ProjectedPoint start = projection.project(from);
        ProjectedPoint end = projection.project(to);
        return new Line2D.Double(start.x(), start.y(), end.x(), end.y());
    }
}

package dev.quadrille.plot.layout;

import dev.quadrille.plot.axis.AxisSpec;
import dev.quadrille.plot.axis.AxisTransform;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.axis.Ticks;
import dev.quadrille.plot.style.Theme;
import dev.quadrille.plot.text.TextLine;
import dev.quadrille.plot.text.WrappedLabel;
import java.awt.Graphics2D;
import java.awt.geom.Line2D;
import java.awt.geom.Rectangle2D;
import java.util.List;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jfree.chart.axis.AxisState;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.NumberTick;
import org.jfree.chart.axis.TickType;
import org.jfree.chart.plot.PlotRenderingInfo;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.TextAnchor;
import org.jspecify.annotations.Nullable;

/** The bottom, left or right axis of a panel. */
public final class PlotAxis extends NumberAxis {
    private static final long serialVersionUID = 1L;
    private static final double LABEL_ROTATION = Math.PI / 4;
    private static final double LABEL_GAP = 4;

    private final RectangleEdge side;
    private final transient AxisSpec spec;
    private final transient Theme theme;

    /** Creates an axis with the range of {@code spec}, which zooming out also restores. */
    public PlotAxis(RectangleEdge side, AxisSpec spec, Theme theme) {
        super(spec.label().isEmpty() ? null : spec.label());
        this.side = side;
        this.spec = spec;
        this.theme = theme;
        setRange(spec.range().low(), spec.range().high());
        setInverted(spec.isReversed());
        setLabelPaint(theme.textColor());
        setTickLabelPaint(theme.tickLabelColor());
    }

    public AxisSpec spec() {
        return spec;
    }

    public AxisTransform createTransform(Rectangle2D area) {
        double start = isHorizontal() ? area.getMinX() : area.getMaxY();
        double end = isHorizontal() ? area.getMaxX() : area.getMinY();
        Extent range = new Extent(getLowerBound(), getUpperBound()).toNonDegenerate(spec.scale());
        return new AxisTransform(
                spec.scale(), range, isInverted() ? end : start, isInverted() ? start : end, theme.pixelRatio());
    }

    /** Returns the size of the ticks and labels perpendicular to the axis. */
    double measureThickness(Rectangle2D area) {
        if (!isVisible()) {
            return 0;
        }
        double labelHeight = wrapLabel(area).height();
        return measureTickThickness(computeTicks(area)) + (labelHeight == 0 ? 0 : LABEL_GAP + labelHeight);
    }

    /** Returns the extent along the axis of {@code area} and of the tick labels. */
    Extent measureLabelExtent(Rectangle2D area) {
        AxisTransform transform = createTransform(area);
        Extent extent = Extent.between(transform.start(), transform.end());
        Ticks ticks = computeTicks(area);
        for (int index = 0;
                isVisible() && isTickLabelsVisible() && index < ticks.values().size();
                index++) {
            double pixel = transform.toPixel(ticks.values().get(index));
            TextLine label = ticks.labels().get(index);
            double length = isHorizontal()
                    ? Math.max(
                            label.width(),
                            ticks.secondRow()
                                    .getOrDefault(ticks.values().get(index), label)
                                    .width())
                    : label.height();
            extent = extent.union(
                    ticks.rotated()
                            ? new Extent(pixel - length * Math.cos(LABEL_ROTATION), pixel)
                            : new Extent(pixel - length / 2, pixel + length / 2));
        }
        return extent;
    }

    @Override
    public double valueToJava2D(double value, Rectangle2D area, RectangleEdge edge) {
        return createTransform(area).toClampedPixel(value);
    }

    @Override
    public double java2DToValue(double pixel, Rectangle2D area, RectangleEdge edge) {
        return createTransform(area).toValue(pixel);
    }

    @Override
    public void zoomRange(double lowerFraction, double upperFraction) {
        AxisTransform unit = createTransform(new Rectangle2D.Double(0, 0, 1, 1));
        double first = unit.toValue(isHorizontal() ? lowerFraction : 1 - lowerFraction);
        double second = unit.toValue(isHorizontal() ? upperFraction : 1 - upperFraction);
        Extent range = Extent.between(first, second).toNonDegenerate(spec.scale());
        setRange(range.low(), range.high());
    }

    @Override
    protected void autoAdjustRange() {
        // The superclass constructor calls this before spec is assigned.
        if (spec != null) {
            setRange(new org.jfree.data.Range(spec.range().low(), spec.range().high()), false, false);
        }
    }

    @Override
    public AxisState draw(
            Graphics2D graphics,
            double cursor,
            Rectangle2D plotArea,
            Rectangle2D area,
            RectangleEdge edge,
            @Nullable PlotRenderingInfo info) {
        Ticks ticks = computeTicks(area);
        if (isVisible()) {
            drawTicks(graphics, area, ticks);
            drawAxisLabel(graphics, area, measureTickThickness(ticks) + LABEL_GAP);
        }
        // XYPlot draws a grid line at each tick of the returned state.
        AxisState state = new AxisState(cursor);
        state.setTicks(Stream.concat(
                        createGridTicks(TickType.MINOR, ticks.minor()), createGridTicks(TickType.MAJOR, ticks.values()))
                .toList());
        return state;
    }

    private static Stream<NumberTick> createGridTicks(TickType type, List<Double> values) {
        return values.stream().map(value -> new NumberTick(type, value, "", TextAnchor.CENTER, TextAnchor.CENTER, 0));
    }

    private boolean isHorizontal() {
        return side.equals(RectangleEdge.BOTTOM);
    }

    private Ticks computeTicks(Rectangle2D area) {
        return spec.computeTicks(createTransform(area), isHorizontal());
    }

    private WrappedLabel wrapLabel(Rectangle2D area) {
        return WrappedLabel.wrap(
                Objects.requireNonNullElse(getLabel(), ""),
                Theme.FONT_SIZE,
                (isHorizontal() ? area.getWidth() : area.getHeight()) + 2 * Theme.GAP);
    }

    private double measureTickThickness(Ticks ticks) {
        if (!isTickLabelsVisible() || ticks.values().isEmpty()) {
            return Theme.TICK_LENGTH;
        }
        double maxLabelWidth = TextLine.maxWidth(ticks.labels());
        if (!isHorizontal()) {
            return Theme.TICK_LABEL_OFFSET + maxLabelWidth;
        }
        return Theme.TICK_LABEL_OFFSET
                + Theme.FONT_SIZE
                + measureMax(ticks, TextLine::extraAscent)
                + measureMax(ticks, TextLine::extraDescent)
                + (ticks.rotated() ? maxLabelWidth * Math.sin(LABEL_ROTATION) : 0)
                + measureSecondRowHeight(ticks);
    }

    private static double measureSecondRowHeight(Ticks ticks) {
        return ticks.secondRow().isEmpty() ? 0 : Theme.FONT_SIZE + 2;
    }

    private static double measureMax(Ticks ticks, ToDoubleFunction<TextLine> dimension) {
        return ticks.labels().stream().mapToDouble(dimension).max().orElse(0);
    }

    private void drawTicks(Graphics2D graphics, Rectangle2D area, Ticks ticks) {
        AxisTransform transform = createTransform(area);
        graphics.setStroke(Theme.HAIRLINE);
        graphics.setColor(theme.frameColor());
        ticks.values()
                .forEach(value -> graphics.draw(createTickMark(area, transform.toPixel(value), Theme.TICK_LENGTH)));
        ticks.minor()
                .forEach(value -> graphics.draw(createTickMark(area, transform.toPixel(value), Theme.TICK_LENGTH / 2)));
        graphics.setPaint(getTickLabelPaint());
        double firstRowY = area.getMaxY()
                + Theme.TICK_LABEL_OFFSET
                + measureMax(ticks, TextLine::extraAscent)
                + Theme.FONT_SIZE / 2
                - 1;
        for (int index = 0; isTickLabelsVisible() && index < ticks.values().size(); index++) {
            double pixel = transform.toPixel(ticks.values().get(index));
            TextLine label = ticks.labels().get(index);
            if (side.equals(RectangleEdge.LEFT)) {
                label.draw(graphics, area.getMinX() - Theme.TICK_LABEL_OFFSET, pixel, 1);
            } else if (side.equals(RectangleEdge.RIGHT)) {
                label.draw(graphics, area.getMaxX() + Theme.TICK_LABEL_OFFSET, pixel, 0);
            } else if (ticks.rotated()) {
                label.drawRotated(graphics, pixel + 1, area.getMaxY() + Theme.TICK_LABEL_OFFSET + 1, 1, LABEL_ROTATION);
            } else {
                label.draw(graphics, pixel, firstRowY, 0.5);
                TextLine secondLabel = ticks.secondRow().get(ticks.values().get(index));
                if (secondLabel != null) {
                    secondLabel.draw(graphics, pixel, firstRowY + measureSecondRowHeight(ticks), 0.5);
                }
            }
        }
    }

    private Line2D createTickMark(Rectangle2D area, double pixel, double length) {
        if (isHorizontal()) {
            return new Line2D.Double(pixel, area.getMaxY(), pixel, area.getMaxY() + length);
        }
        double left = side.equals(RectangleEdge.LEFT) ? area.getMinX() - length : area.getMaxX();
        return new Line2D.Double(left, pixel, left + length, pixel);
    }

    private void drawAxisLabel(Graphics2D graphics, Rectangle2D area, double offset) {
        WrappedLabel label = wrapLabel(area);
        double distance = Math.max(offset, getFixedDimension() - label.height()) + label.height() / 2;
        graphics.setPaint(getLabelPaint());
        if (isHorizontal()) {
            label.draw(graphics, area.getCenterX(), area.getMaxY() + distance, 0);
        } else {
            label.draw(
                    graphics,
                    side.equals(RectangleEdge.LEFT) ? area.getMinX() - distance : area.getMaxX() + distance,
                    area.getCenterY(),
                    Math.PI / 2);
        }
    }
}

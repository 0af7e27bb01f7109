package dev.quadrille.plot.layout;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.plot.axis.DataCanvas;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.style.Theme;
import java.awt.Graphics2D;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jfree.chart.axis.AxisSpace;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.plot.PlotRenderingInfo;
import org.jfree.chart.plot.PlotState;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.chart.ui.RectangleInsets;
import org.jspecify.annotations.Nullable;

/** A data area with an x axis, a y axis, optionally a second y axis, and its decorations. */
public final class Panel extends XYPlot implements GridItem {
    private static final long serialVersionUID = 1L;

    private final PlotAxis xAxis;
    private final PlotAxis yAxis;
    private final @Nullable PlotAxis rightAxis;
    private final transient Decorations decorations;
    private final boolean equalAxes;
    private final transient List<Painter> painters = new ArrayList<>();

    private record Painter(PlotAxis yAxis, Consumer<DataCanvas> action) {}

    public Panel(
            PlotAxis xAxis, PlotAxis yAxis, @Nullable PlotAxis rightAxis, Decorations decorations, boolean equalAxes) {
        super(null, xAxis, yAxis, null);
        this.xAxis = xAxis;
        this.yAxis = yAxis;
        this.rightAxis = rightAxis;
        this.decorations = decorations;
        this.equalAxes = equalAxes;
        if (rightAxis != null) {
            super.setRangeAxis(1, rightAxis, false);
        }
        Theme theme = decorations.theme();
        setInsets(RectangleInsets.ZERO_INSETS);
        setAxisOffset(RectangleInsets.ZERO_INSETS);
        setBackgroundPaint(null);
        setOutlinePaint(theme.frameColor());
        setOutlineStroke(Theme.HAIRLINE);
        setDomainGridlinePaint(theme.gridColor());
        setDomainGridlineStroke(Theme.HAIRLINE);
        setDomainMinorGridlinePaint(Theme.withOpacity(theme.gridColor(), 0.45));
        setDomainMinorGridlineStroke(Theme.HAIRLINE);
        setRangeGridlinePaint(theme.gridColor());
        setRangeGridlineStroke(Theme.HAIRLINE);
        setRangeMinorGridlinePaint(Theme.withOpacity(theme.gridColor(), 0.45));
        setRangeMinorGridlineStroke(Theme.HAIRLINE);
        // XYPlot delegates grid lines to the renderer, which also draws a dataset that is added through chart().
        setRenderer(new XYLineAndShapeRenderer(true, false));
    }

    /** Adds {@code action} above the previous ones, and below datasets and annotations added through {@code chart()}. */
    public void addPainter(boolean usesRightAxis, Consumer<DataCanvas> action) {
        painters.add(new Painter(usesRightAxis ? Objects.requireNonNull(rightAxis) : yAxis, action));
    }

    @Override
    public void setDomainAxis(int index, ValueAxis axis, boolean notify) {
        throw createAxisError();
    }

    @Override
    public void setRangeAxis(int index, ValueAxis axis, boolean notify) {
        throw createAxisError();
    }

    @Override
    public void setRangeAxis(ValueAxis axis) {
        throw createAxisError();
    }

    @Override
    public boolean isDomainMinorGridlinesVisible() {
        return isDomainGridlinesVisible();
    }

    @Override
    public boolean isRangeMinorGridlinesVisible() {
        return isRangeGridlinesVisible();
    }

    @Override
    public void draw(
            Graphics2D graphics,
            Rectangle2D bounds,
            @Nullable Point2D anchor,
            @Nullable PlotState parent,
            @Nullable PlotRenderingInfo info) {
        GridGeometry.SINGLE.draw(graphics, bounds, List.of(this), info);
    }

    @Override
    public Margins measureMargins(Placement placement) {
        Rectangle2D area = computeDataArea(placement.slot());
        Margins margins = decorations.measureMargins(placement.cell(), area, measureAxes(area));
        Extent xLabels = xAxis.measureLabelExtent(area);
        return new Margins(
                margins.top(),
                Math.max(margins.left(), area.getMinX() - xLabels.low()),
                margins.bottom(),
                Math.max(margins.right(), xLabels.high() - area.getMaxX()));
    }

    @Override
    public Rectangle2D drawItem(Graphics2D graphics, Placement placement, @Nullable PlotRenderingInfo info) {
        Rectangle2D area = computeDataArea(placement.slot());
        // This aligns the y labels of the panels in a column of a grid.
        double leftMargin = placement.slot().getMinX() - placement.cell().getMinX();
        yAxis.setFixedDimension(
                equalAxes || leftMargin - yAxis.measureThickness(area) > 2.5 * Theme.FONT_SIZE ? 0 : leftMargin);
        // The axis space is empty, so XYPlot uses its whole area argument as the data area.
        super.draw(graphics, (Rectangle2D) area.clone(), null, null, info);
        decorations.draw(graphics, placement.cell(), area, measureAxes(area));
        return area;
    }

    @Override
    protected AxisSpace calculateAxisSpace(Graphics2D graphics, Rectangle2D area) {
        return new AxisSpace();
    }

    /** XYPlot calls this after the grid lines and before its datasets, with the clip set to the data area. */
    @Override
    protected void drawZeroRangeBaseline(Graphics2D graphics, Rectangle2D area) {
        super.drawZeroRangeBaseline(graphics, area);
        for (Painter painter : painters) {
            painter.action.accept(new DataCanvas(
                    graphics,
                    area,
                    xAxis.createTransform(area),
                    painter.yAxis.createTransform(area),
                    this,
                    xAxis,
                    painter.yAxis));
        }
    }

    private Margins measureAxes(Rectangle2D area) {
        double yLabelOverhang = yAxis.isVisible() ? Theme.GAP : 0;
        return new Margins(
                Theme.GAP,
                yAxis.measureThickness(area),
                Math.max(yLabelOverhang, xAxis.measureThickness(area)),
                rightAxis == null ? 0 : rightAxis.measureThickness(area));
    }

    private Rectangle2D computeDataArea(Rectangle2D slot) {
        if (!equalAxes) {
            return slot;
        }
        double aspectRatio = xAxis.createTransform(slot).scaledRange().length()
                / yAxis.createTransform(slot).scaledRange().length();
        double width = Math.max(1, Math.rint(Math.min(slot.getWidth(), slot.getHeight() * aspectRatio)));
        double height = Math.max(1, Math.rint(Math.min(slot.getHeight(), slot.getWidth() / aspectRatio)));
        return new Rectangle2D.Double(
                Math.rint(slot.getCenterX() - width / 2), Math.rint(slot.getCenterY() - height / 2), width, height);
    }

    private static QuadrilleException createAxisError() {
        return new QuadrilleException(
                ErrorCode.UNSUPPORTED,
                "chart",
                "the axes of a plot cannot be replaced or added to; use overlayRight(other) for a second y axis, xDates() for dates, and logX() or logY() for logarithmic axes");
    }
}

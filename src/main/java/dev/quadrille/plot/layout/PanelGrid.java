package dev.quadrille.plot.layout;

import dev.quadrille.plot.style.Theme;
import java.awt.Graphics2D;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.util.List;
import org.jfree.chart.plot.PlotRenderingInfo;
import org.jfree.chart.plot.PlotState;
import org.jspecify.annotations.Nullable;

/** A grid of panels, with the title, legend and color bar that they share. */
public final class PanelGrid extends org.jfree.chart.plot.Plot implements GridItem {
    private static final long serialVersionUID = 1L;

    private final transient GridGeometry geometry;
    private final transient List<GridItem> items;
    private final transient Decorations decorations;

    public PanelGrid(GridGeometry geometry, List<GridItem> items, Decorations decorations) {
        this.geometry = geometry;
        this.items = items;
        this.decorations = decorations;
    }

    @Override
    public String getPlotType() {
        return "Grid";
    }

    @Override
    public void draw(
            Graphics2D graphics,
            Rectangle2D bounds,
            @Nullable Point2D anchor,
            @Nullable PlotState parent,
            @Nullable PlotRenderingInfo info) {
        drawItem(graphics, new Placement(bounds, bounds), null);
    }

    @Override
    public Margins measureMargins(Placement placement) {
        return Margins.ZERO;
    }

    @Override
    public Rectangle2D drawItem(Graphics2D graphics, Placement placement, @Nullable PlotRenderingInfo info) {
        Rectangle2D cell = placement.cell();
        Margins titleGap = new Margins(decorations.title().getText().isEmpty() ? 0 : Theme.GAP, 0, 0, 0);
        // The width of the color bar depends on its ticks, and so on the height of the data areas.
        Rectangle2D estimate = geometry.computeSlotUnion(
                decorations.measureMargins(cell, cell, titleGap).shrink(cell), items);
        Rectangle2D body = decorations.measureMargins(cell, estimate, titleGap).shrink(cell);
        Rectangle2D area = geometry.draw(graphics, body, items, null);
        Margins inner = Margins.between(body, area);
        decorations.draw(
                graphics,
                cell,
                area,
                new Margins(inner.top() + titleGap.top(), inner.left(), inner.bottom(), inner.right()));
        return area;
    }
}

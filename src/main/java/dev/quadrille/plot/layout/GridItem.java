package dev.quadrille.plot.layout;

import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import org.jfree.chart.plot.PlotRenderingInfo;
import org.jspecify.annotations.Nullable;

/** A plot that a grid can position: a 2-D panel, a 3-D panel or a nested grid. */
public interface GridItem {
    /**
     * The position of an item.
     *
     * @param cell the bounds of the item, including its labels
     * @param slot the part of {@code cell} that is available for data, aligned with the other items of the grid
     */
    record Placement(Rectangle2D cell, Rectangle2D slot) {}

    /** Returns the space around the slot that the item needs at {@code placement}. */
    Margins measureMargins(Placement placement);

    /** Draws the item, and returns its data area. */
    Rectangle2D drawItem(Graphics2D graphics, Placement placement, @Nullable PlotRenderingInfo info);
}

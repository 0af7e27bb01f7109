package dev.quadrille.plot.layout;

import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.AxisTransform;
import dev.quadrille.plot.axis.ColorScale;
import dev.quadrille.plot.axis.DataCanvas;
import dev.quadrille.plot.axis.Ticks;
import dev.quadrille.plot.style.Theme;
import dev.quadrille.plot.text.TextLine;
import dev.quadrille.plot.text.WrappedLabel;
import java.awt.Graphics2D;
import java.awt.geom.Line2D;
import java.awt.geom.Rectangle2D;

/** Draws a color scale and its label to the right of the data area. */
public record ColorBar(ColorScale scale, String label) {
    private static final double OFFSET = 12;
    private static final double WIDTH = 12;

    double measureWidth(Rectangle2D area) {
        double labelHeight = wrapLabel(area).height();
        return OFFSET
                + WIDTH
                + Theme.TICK_LABEL_OFFSET
                + TextLine.maxWidth(computeTicks(area).labels())
                + (labelHeight == 0 ? 0 : Theme.GAP + labelHeight);
    }

    /** Draws the bar with the height of {@code area}, to the right of {@code left}. */
    void draw(Graphics2D graphics, Rectangle2D area, double left, Theme theme) {
        Rectangle2D bar = new Rectangle2D.Double(left + OFFSET, area.getY(), WIDTH, area.getHeight());
        AxisTransform axis = createTransform(area, theme.pixelRatio());
        double[] values = axis.samplePixelCenters();
        DataCanvas.paintImage(
                graphics,
                bar,
                (int) Math.ceil(WIDTH * theme.pixelRatio()),
                values.length,
                (row, _) -> scale.argb(values[row]));
        graphics.setStroke(Theme.HAIRLINE);
        graphics.setColor(theme.frameColor());
        graphics.draw(bar);
        Ticks ticks = computeTicks(area);
        for (int index = 0; index < ticks.values().size(); index++) {
            double y = axis.toPixel(ticks.values().get(index));
            graphics.setColor(theme.frameColor());
            graphics.draw(new Line2D.Double(bar.getMaxX(), y, bar.getMaxX() + Theme.TICK_LENGTH, y));
            graphics.setColor(theme.tickLabelColor());
            ticks.labels().get(index).draw(graphics, bar.getMaxX() + Theme.TICK_LABEL_OFFSET, y, 0);
        }
        graphics.setColor(theme.textColor());
        WrappedLabel text = wrapLabel(area);
        text.draw(graphics, left + measureWidth(area) - text.height() / 2, area.getCenterY(), Math.PI / 2);
    }

    private WrappedLabel wrapLabel(Rectangle2D area) {
        return WrappedLabel.wrap(label, Theme.FONT_SIZE, area.getHeight() + 2 * Theme.GAP);
    }

    private AxisTransform createTransform(Rectangle2D area, double pixelRatio) {
        return new AxisTransform(AxisScale.LINEAR, scale.range(), area.getMaxY(), area.getMinY(), pixelRatio);
    }

    private Ticks computeTicks(Rectangle2D area) {
        AxisTransform axis = createTransform(area, 1);
        return scale.bandWidth() == 0 ? Ticks.forNumbers(axis, false, false) : Ticks.forStep(axis, scale.bandWidth());
    }
}

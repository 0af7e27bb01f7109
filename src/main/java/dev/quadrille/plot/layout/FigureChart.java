package dev.quadrille.plot.layout;

import dev.quadrille.plot.input.PlotArguments;
import dev.quadrille.plot.style.Theme;
import java.awt.Dimension;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.AffineTransform;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import org.jfree.chart.ChartRenderingInfo;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.title.TextTitle;
import org.jfree.chart.ui.RectangleInsets;
import org.jspecify.annotations.Nullable;

/** A chart with a physical size, which is laid out in units that scale with its font size. */
public final class FigureChart extends JFreeChart {
    private static final long serialVersionUID = 1L;

    private static final long MAX_PIXELS = 100_000_000;

    private final transient Theme theme;
    private final transient PageSize size;

    public FigureChart(org.jfree.chart.plot.Plot plot, TextTitle title, Theme theme, PageSize size) {
        super(null, null, plot, false);
        this.theme = theme;
        this.size = size;
        Dimension pixels = computeImageSize();
        if ((long) pixels.width * pixels.height > MAX_PIXELS) {
            throw PlotArguments.badArgument(
                    "dpi",
                    pixels.width + " x " + pixels.height + " pixels exceed the limit of " + MAX_PIXELS
                            + "; reduce dpi or the size");
        }
        setTitle(title);
        setBackgroundPaint(theme.background());
        double padding = size.isMetric() ? Theme.MARGIN / 3 : Theme.MARGIN;
        setPadding(new RectangleInsets(padding, padding, padding, padding));
        RenderingHints hints = getRenderingHints();
        hints.put(RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
        hints.put(RenderingHints.KEY_FRACTIONALMETRICS, RenderingHints.VALUE_FRACTIONALMETRICS_ON);
        hints.put(RenderingHints.KEY_STROKE_CONTROL, RenderingHints.VALUE_STROKE_PURE);
    }

    public Theme theme() {
        return theme;
    }

    public PageSize size() {
        return size;
    }

    /** Returns the size of the page in device pixels. */
    public Dimension computeImageSize() {
        double scale = theme.dpi() / PageSize.PIXELS_PER_INCH;
        return new PageSize(size.width() * scale, size.height() * scale).round();
    }

    /** Draws the chart at its own size, in logical pixels. */
    public void drawPage(Graphics2D graphics) {
        draw(graphics, new Rectangle2D.Double(0, 0, size.width(), size.height()));
    }

    @Override
    public void draw(
            Graphics2D graphics, Rectangle2D bounds, @Nullable Point2D anchor, @Nullable ChartRenderingInfo info) {
        double zoom = theme.zoom();
        AffineTransform savedTransform = graphics.getTransform();
        graphics.scale(zoom, zoom);
        super.draw(graphics, scale(bounds, 1 / zoom), null, info);
        graphics.setTransform(savedTransform);
        if (info != null) {
            // A window converts mouse positions to data with this area.
            info.getPlotInfo().setDataArea(scale(info.getPlotInfo().getDataArea(), zoom));
        }
    }

    private static Rectangle2D scale(Rectangle2D rectangle, double factor) {
        return AffineTransform.getScaleInstance(factor, factor)
                .createTransformedShape(rectangle)
                .getBounds2D();
    }
}

package dev.quadrille.plot.layout;

import dev.quadrille.plot.axis.AxisSpec;
import dev.quadrille.plot.scene.AxesBox;
import dev.quadrille.plot.scene.Camera;
import dev.quadrille.plot.scene.Scene;
import dev.quadrille.plot.style.Theme;
import java.awt.Graphics2D;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.util.List;
import java.util.function.Consumer;
import org.jfree.chart.plot.PlotRenderingInfo;
import org.jfree.chart.plot.PlotState;
import org.jspecify.annotations.Nullable;

/** A box with x, y and z axes, and its decorations. */
public final class Panel3D extends org.jfree.chart.plot.Plot implements GridItem {
    private static final long serialVersionUID = 1L;

    /** The fraction of the panel's height that the color bar and the legend span. */
    private static final double DECORATION_HEIGHT_FRACTION = 0.7;

    private final transient List<AxisSpec> axes;
    private final transient Options options;
    private final transient Decorations decorations;
    private final transient Consumer<Scene> painter;

    /** The user's settings for the box. */
    public record Options(Camera camera, boolean equalAxes, boolean showsAxes, boolean showsGridLines) {}

    /** Creates a panel with the x, y and z {@code axes}, whose layers {@code painter} adds to a scene. */
    public Panel3D(List<AxisSpec> axes, Options options, Decorations decorations, Consumer<Scene> painter) {
        this.axes = axes;
        this.options = options;
        this.decorations = decorations;
        this.painter = painter;
    }

    @Override
    public String getPlotType() {
        return "3-D";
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
        Margins inset = computeDecorationInset(placement.slot());
        return decorations.measureMargins(
                placement.cell(), inset.shrink(placement.slot()), new Margins(Theme.GAP, 0, 0, 0));
    }

    @Override
    public Rectangle2D drawItem(Graphics2D graphics, Placement placement, @Nullable PlotRenderingInfo info) {
        Rectangle2D slot = placement.slot();
        AxesBox box =
                AxesBox.fit(axes, options.camera, options.equalAxes, options.showsAxes, slot, decorations.theme());
        if (options.showsAxes) {
            box.draw(graphics, options.showsGridLines);
        }
        Scene scene = new Scene(
                box.projection(),
                box.computeBounds(false).getBounds(),
                decorations.theme().pixelRatio());
        painter.accept(scene);
        scene.draw(graphics);
        Rectangle2D used = box.computeBounds(options.showsAxes);
        Rectangle2D area = new Rectangle2D.Double(
                used.getX(),
                slot.getY(),
                used.getWidth()
                        + (decorations.colorBar() == null ? 0 : Math.min(slot.getMaxX() - used.getMaxX(), Theme.GAP)),
                slot.getHeight());
        Margins inset = computeDecorationInset(slot);
        decorations.draw(
                graphics,
                placement.cell(),
                inset.shrink(area),
                new Margins(inset.top() + Theme.GAP, 0, inset.bottom(), 0));
        return area;
    }

    private Margins computeDecorationInset(Rectangle2D slot) {
        double inset = decorations.colorBar() == null
                ? 0
                : Math.floor(slot.getHeight() * (1 - DECORATION_HEIGHT_FRACTION) / 2);
        return new Margins(inset, 0, inset, 0);
    }
}

package dev.quadrille.plot.layer;

import dev.quadrille.plot.axis.AxisHints;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.DataBounds;
import dev.quadrille.plot.axis.DataCanvas;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.style.LineStyle;
import dev.quadrille.plot.style.SeriesStyle;
import dev.quadrille.plot.style.StyleProperty;
import java.util.List;
import java.util.stream.DoubleStream;
import org.jfree.chart.plot.ValueMarker;
import org.jfree.chart.renderer.xy.XYItemRenderer;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;

/** Draws a horizontal or vertical line across the data area at {@code value}. */
public record ReferenceLineLayer(boolean isHorizontal, double value) implements Layer2D {
    static final double DEFAULT_WIDTH = 1;

    @Override
    public String kind() {
        return isHorizontal ? "hline" : "vline";
    }

    @Override
    public DataBounds bounds(AxisScale xScale, AxisScale yScale) {
        Extent extent = Extent.of(DoubleStream.of(value), isHorizontal ? yScale : xScale);
        return isHorizontal ? new DataBounds(Extent.EMPTY, extent) : new DataBounds(extent, Extent.EMPTY);
    }

    @Override
    public AxisHints xHints() {
        return AxisHints.numeric("");
    }

    @Override
    public AxisHints yHints() {
        return AxisHints.numeric("");
    }

    @Override
    public List<String> seriesNames() {
        return List.of("");
    }

    @Override
    public PaletteUse paletteUse() {
        return PaletteUse.NONE;
    }

    @Override
    public List<StyleProperty<?>> styleProperties() {
        return StyleProperty.OF_LINES;
    }

    @Override
    public LegendSymbol legendSymbol() {
        return LegendSymbol.REFERENCE_LINE;
    }

    @Override
    public void draw(DataCanvas canvas, LayerPalette palette) {
        SeriesStyle style = palette.getStyle(0);
        if (style.getLineStyle() == LineStyle.NONE) {
            return;
        }
        ValueMarker marker = new ValueMarker(value, style.getPaint(1), style.createStroke(DEFAULT_WIDTH));
        XYItemRenderer renderer = new XYLineAndShapeRenderer();
        if (isHorizontal) {
            renderer.drawRangeMarker(canvas.graphics(), canvas.plot(), canvas.yAxis(), marker, canvas.area());
        } else {
            renderer.drawDomainMarker(canvas.graphics(), canvas.plot(), canvas.xAxis(), marker, canvas.area());
        }
    }
}

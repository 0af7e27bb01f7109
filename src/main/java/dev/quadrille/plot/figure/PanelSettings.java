package dev.quadrille.plot.figure;

import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.layout.LegendPosition;
import dev.quadrille.plot.scene.Camera;
import dev.quadrille.plot.style.ColorMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jfree.chart.plot.XYPlot;
import org.jspecify.annotations.Nullable;

/** The user's settings for a panel; null selects the automatic value. Only a new copy is ever mutated. */
public final class PanelSettings {
    public final AxisSettings x = new AxisSettings();
    public final AxisSettings y = new AxisSettings();
    public final AxisSettings z = new AxisSettings();
    final AxisSettings rightY = new AxisSettings();

    public @Nullable Boolean showsLegend;
    public @Nullable LegendPosition legendPosition;
    public @Nullable Boolean equalAxes;
    public @Nullable Extent colorRange;
    public @Nullable ColorMap colorMap;
    public @Nullable Camera camera;
    public boolean hidesAxes;

    /** Repeat the additions that were made through {@code chart()} to the plots from which this one is derived. */
    List<Consumer<XYPlot>> chartEdits = List.of();

    public void setGridLines(boolean shown) {
        x.showsGridLines = shown;
        y.showsGridLines = shown;
    }

    PanelSettings copy() {
        PanelSettings copy = new PanelSettings();
        copy.fillFrom(this, false);
        return copy;
    }

    /** Takes from {@code other} each setting that is unset here. With {@code toRightAxis}, its y axis is the right one. */
    void fillFrom(PanelSettings other, boolean toRightAxis) {
        x.fillFrom(other.x);
        (toRightAxis ? rightY : y).fillFrom(other.y);
        z.fillFrom(other.z);
        rightY.fillFrom(other.rightY);
        showsLegend = showsLegend != null ? showsLegend : other.showsLegend;
        legendPosition = legendPosition != null ? legendPosition : other.legendPosition;
        equalAxes = equalAxes != null ? equalAxes : other.equalAxes;
        colorRange = colorRange != null ? colorRange : other.colorRange;
        colorMap = colorMap != null ? colorMap : other.colorMap;
        camera = camera != null ? camera : other.camera;
        hidesAxes |= other.hidesAxes;
        chartEdits =
                Stream.concat(chartEdits.stream(), other.chartEdits.stream()).toList();
    }

    void validate(String operation) {
        List.of(x, y, z, rightY).forEach(axis -> axis.validate(operation));
    }
}

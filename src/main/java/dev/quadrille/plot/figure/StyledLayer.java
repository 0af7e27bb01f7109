package dev.quadrille.plot.figure;

import dev.quadrille.plot.axis.AxisHints;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.layer.Layer;
import dev.quadrille.plot.layer.MarkColoring;
import dev.quadrille.plot.layer.SurfaceLayer;
import dev.quadrille.plot.style.LayerStyle;
import dev.quadrille.plot.style.StyleProperty;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A layer with the user's labels, coloring and style. {@code labels} is empty unless the user set them. */
public record StyledLayer(
        Layer layer,
        List<String> labels,
        @Nullable MarkColoring coloring,
        LayerStyle style,
        boolean usesRightAxis,
        @Nullable TableBinding table) {

    public StyledLayer(Layer layer, @Nullable TableBinding table) {
        this(layer, List.of(), null, LayerStyle.EMPTY, false, table);
    }

    AxisHints xHints() {
        return table == null ? layer.xHints() : table.xHints();
    }

    AxisHints yHints() {
        return table == null ? layer.yHints() : table.yHints();
    }

    /** Returns the names of the series or categories that can appear in the legend. */
    List<String> legendNames() {
        List<String> defaultNames = coloring == null ? layer.seriesNames() : coloring.categories();
        return labels.size() == defaultNames.size() ? labels : defaultNames;
    }

    /** Returns the number of labels that the layer accepts: one per series or category, or one for the color bar. */
    int labelCount() {
        return Math.max(1, legendNames().size());
    }

    boolean hasRequestedColor() {
        return !style.getAll(StyleProperty.COLOR).isEmpty();
    }

    Optional<Extent> colorExtent() {
        if (coloring != null && coloring.isNumeric()) {
            return Optional.of(Extent.of(coloring.values(), AxisScale.LINEAR));
        }
        return layer instanceof SurfaceLayer && hasRequestedColor() ? Optional.empty() : layer.colorExtent();
    }

    String colorLabel() {
        if (legendNames().isEmpty() && !labels.isEmpty()) {
            return labels.getFirst();
        }
        return coloring == null ? "" : coloring.name();
    }

    StyledLayer withLayer(Layer newLayer) {
        return new StyledLayer(newLayer, labels, coloring, style, usesRightAxis, null);
    }

    StyledLayer withLabels(List<String> newLabels) {
        return new StyledLayer(layer, newLabels, coloring, style, usesRightAxis, table);
    }

    /** A coloring replaces the earlier labels and colors. */
    StyledLayer withColoring(MarkColoring newColoring) {
        return new StyledLayer(
                layer, List.of(), newColoring, style.with(StyleProperty.COLOR, List.of()), usesRightAxis, table);
    }

    /** A color replaces a numeric coloring. */
    <T> StyledLayer withStyle(StyleProperty<T> property, List<T> values) {
        boolean dropsColoring = property.equals(StyleProperty.COLOR) && coloring != null && coloring.isNumeric();
        return new StyledLayer(
                layer, labels, dropsColoring ? null : coloring, style.with(property, values), usesRightAxis, table);
    }

    StyledLayer onRightAxis() {
        return new StyledLayer(layer, labels, coloring, style, true, table);
    }
}

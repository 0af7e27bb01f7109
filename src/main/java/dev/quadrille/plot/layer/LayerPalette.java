package dev.quadrille.plot.layer;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.axis.ColorScale;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.style.LayerStyle;
import dev.quadrille.plot.style.SeriesStyle;
import dev.quadrille.plot.style.StyleProperty;
import dev.quadrille.plot.style.Theme;
import java.awt.Color;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The colors and styles that a panel assigns to one of its layers.
 *
 * @param paletteIndices the palette index of each series or category; empty if the layer uses no palette color
 * @param requestedRange the argument of {@code colorRange}, if any
 * @param isBaseLayer whether the layer is drawn first
 * @param isOverRaster whether it is drawn over a raster layer, where thin marks need a halo for contrast
 */
public record LayerPalette(
        Theme theme,
        LayerStyle style,
        List<Integer> paletteIndices,
        ColorScale scale,
        @Nullable Extent requestedRange,
        @Nullable MarkColoring coloring,
        boolean isBaseLayer,
        boolean isOverRaster) {

    /** Returns the style of a series or category. Without a palette index, its default color is the text color. */
    public SeriesStyle getStyle(int series) {
        int paletteIndex = paletteIndices.isEmpty() ? 0 : paletteIndices.get(series);
        Color defaultColor = paletteIndices.isEmpty() ? theme.textColor() : theme.getPaletteColor(paletteIndex);
        Color color = style.get(StyleProperty.COLOR, series)
                .map(requested -> requested.apply(theme))
                .orElse(defaultColor);
        return new SeriesStyle(theme, style, series, paletteIndex, color);
    }

    /** Returns the style of the marks whose {@code colorBy} value is missing. */
    public SeriesStyle getMissingStyle() {
        return new SeriesStyle(theme, style, 0, 0, Theme.MISSING_COLOR);
    }

    /** Returns a function from mark index to style. It copies all of {@code coloring} to the host. */
    IntFunction<SeriesStyle> getMarkStyles(int series) {
        return getMarkStyles(series, UnaryOperator.identity());
    }

    /** Like {@link #getMarkStyles(int)}, for the marks that {@code selection} takes from a column. */
    IntFunction<SeriesStyle> getMarkStyles(int series, UnaryOperator<Matrix> selection) {
        if (coloring == null) {
            SeriesStyle seriesStyle = getStyle(series);
            return _ -> seriesStyle;
        }
        double[] values = selection.apply(coloring.values()).toVector();
        boolean isNumeric = coloring.isNumeric();
        return mark -> isNumeric || Double.isNaN(values[mark])
                ? getMissingStyle().withColor(scale.color(values[mark]))
                : getStyle((int) values[mark]);
    }
}

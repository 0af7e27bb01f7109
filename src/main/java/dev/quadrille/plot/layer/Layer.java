package dev.quadrille.plot.layer;

import dev.quadrille.plot.axis.AxisHints;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.DataBounds;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.style.StyleProperty;
import java.util.List;
import java.util.Optional;

/** Data with one drawing method. Its matrices are snapshots, which are evaluated when a chart is built or drawn. */
public sealed interface Layer permits Layer2D, Layer3D {
    /** How the series of a layer get their default colors. */
    enum PaletteUse {
        /** Each series takes the next palette color. */
        OWN,
        /** The series share the colors of an adjacent line layer, if there is one. */
        BORROWED,
        /** The layer is drawn in a neutral color. */
        NONE
    }

    /** Returns the name of the plot type, such as "line". */
    String kind();

    /** Returns the data extents that the axes must cover. */
    DataBounds bounds(AxisScale xScale, AxisScale yScale);

    /** Returns the y extent of the data in {@code xRange}, or empty to use the extent of all data. */
    default Optional<Extent> computeYExtentWithin(Extent xRange, AxisScale xScale, AxisScale yScale) {
        return Optional.empty();
    }

    AxisHints xHints();

    AxisHints yHints();

    /** Returns the name of each series that can appear in the legend; an unnamed series has the empty string. */
    default List<String> seriesNames() {
        return List.of();
    }

    default PaletteUse paletteUse() {
        return PaletteUse.OWN;
    }

    /** Returns the style properties that have an effect on this layer. */
    default List<StyleProperty<?>> styleProperties() {
        return StyleProperty.OF_FILLS;
    }

    default LegendSymbol legendSymbol() {
        return LegendSymbol.BLOCK;
    }

    /** Returns the extent of the values that the layer maps to colors, or empty if it needs no color bar. */
    default Optional<Extent> colorExtent() {
        return Optional.empty();
    }

    /** Returns the number of marks that {@code colorBy} colors, or empty if the layer does not support it. */
    default Optional<Long> colorableMarkCount() {
        return Optional.empty();
    }

    /** Returns a copy with {@code names} on its category axis, or empty unless it has that many categories. */
    default Optional<Layer> withCategoryNames(List<String> names) {
        return Optional.empty();
    }
}

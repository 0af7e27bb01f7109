package dev.quadrille.plot;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.figure.StyledLayer;
import dev.quadrille.plot.figure.StyledLayers;
import dev.quadrille.plot.input.PlotArguments;
import dev.quadrille.plot.layer.MarkColoring;
import dev.quadrille.plot.style.ColorMap;
import dev.quadrille.plot.style.CssColors;
import dev.quadrille.plot.style.LineStyle;
import dev.quadrille.plot.style.MarkerShape;
import dev.quadrille.plot.style.NamedColorMaps;
import dev.quadrille.plot.style.StyleProperty;
import dev.quadrille.plot.text.LabelMarkup;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The methods of {@link Plot} that set the names, colors and styles of layers. A style method applies to the last layer,
 * and takes one value for all its series, or one for each.
 */
public abstract sealed class PlotStyleOps extends PlotAxisOps permits PlotLayoutOps {
    private static final double MAX_POINTS = 100;

    PlotStyleOps() {}

    /**
     * Returns a copy whose last layer has {@code colors}: CSS colors such as "crimson", "#0072b2" or "rgb(0 0 0 / 50%)",
     * or "C0" to "C9" for the palette.
     * {@snippet :
     * plot(column(1, 4, 9)).color("crimson")
     * }
     */
    public Plot color(String... colors) {
        return withStyle(
                StyleProperty.COLOR, Stream.of(colors).map(CssColors::parse).toList());
    }

    /**
     * Returns a copy whose last layer has lines of the {@code widths}, in points.
     * {@snippet :
     * plot(column(1, 4, 9)).lineWidth(3)
     * }
     */
    public Plot lineWidth(double... widths) {
        return withNumbers(StyleProperty.LINE_WIDTH, widths, 0.01, MAX_POINTS);
    }

    /**
     * Returns a copy whose last layer has the line {@code styles}: "-", "--", ":", "-." or "none".
     * {@snippet :
     * plot(matrix("1 2; 3 5")).lineStyle("-", "--")
     * }
     */
    public Plot lineStyle(String... styles) {
        return withStyle(
                StyleProperty.LINE_STYLE,
                Stream.of(styles).map(LineStyle::parse).toList());
    }

    /**
     * Returns a copy whose last layer has the {@code markers}: "o", ".", "s", "d", "^", "v", "+", "x", "*" or "none".
     * {@snippet :
     * plot(column(1, 4, 9)).marker("o")
     * }
     */
    public Plot marker(String... markers) {
        return withStyle(
                StyleProperty.MARKER, Stream.of(markers).map(MarkerShape::parse).toList());
    }

    /**
     * Returns a copy whose last layer has markers of the {@code diameters}, in points.
     * {@snippet :
     * scatter(randn(50, 1), randn(50, 1)).markerSize(3)
     * }
     */
    public Plot markerSize(double... diameters) {
        return withNumbers(StyleProperty.MARKER_SIZE, diameters, 0.1, MAX_POINTS);
    }

    /**
     * Returns a copy whose last layer has the {@code opacities}, from 0 for transparent to 1 for opaque.
     * {@snippet :
     * scatter(randn(50, 1), randn(50, 1)).opacity(0.4)
     * }
     */
    public Plot opacity(double... opacities) {
        return withNumbers(StyleProperty.OPACITY, opacities, 0, 1);
    }

    /**
     * Returns a copy that uses the color map {@code name}, such as "viridis", "Blues" or "RdBu_r"; "_r" reverses a map.
     * {@snippet :
     * heatmap(rand(5, 5)).colorMap("viridis")
     * }
     */
    public Plot colorMap(String name) {
        ColorMap map = NamedColorMaps.get(name);
        return withSettings("colorMap", settings -> settings.colorMap = map);
    }

    /**
     * Returns a copy whose color bar runs from {@code low} to {@code high}. In an image they are black and white.
     * {@snippet :
     * heatmap(eye(3)).colorRange(-1, 1)
     * }
     */
    public Plot colorRange(double low, double high) {
        if (low > high) {
            throw new QuadrilleException(
                    ErrorCode.BAD_INTERVAL, "colorRange", "low=" + low + " must be less than high=" + high);
        }
        PlotArguments.checkInterval("colorRange", low, high);
        return withSettings("colorRange", settings -> settings.colorRange = new Extent(low, high));
    }

    /**
     * Returns a copy that colors each point, bar, arrow or label by its element of {@code values}. A {@code BOOL} or
     * integer matrix with at most 20 distinct values is categorical; any other gets a color bar.
     * {@snippet :
     * scatter(column(1, 2, 3), column(1, 4, 9)).colorBy(column(0, 1, 1))
     * }
     */
    public Plot colorBy(Matrix values) {
        MarkColoring coloring = MarkColoring.of(values);
        return mapLayers(layers -> StyledLayers.applyColoring(layers, coloring));
    }

    /** Returns a copy colored by category, where the value k in {@code codes} denotes {@code names[k]}. */
    public Plot colorBy(Matrix codes, String... names) {
        if (names.length == 0) {
            return colorBy(codes);
        }
        MarkColoring coloring = MarkColoring.of(codes, LabelMarkup.validate("colorBy", names));
        return mapLayers(layers -> StyledLayers.applyColoring(layers, coloring));
    }

    /** Returns a copy colored by category. {@code categories} has one name for each mark; a blank one is missing. */
    public Plot colorBy(List<String> categories) {
        return mapLayers(layers -> StyledLayers.applyCategories(layers, categories));
    }

    /** Returns a copy colored by {@code categories}: one name for each mark, or for a plot of a table one column name. */
    public Plot colorBy(String... categories) {
        return colorBy(Arrays.asList(categories));
    }

    /**
     * Returns a copy with {@code names} for its series, categories, boxes or bars, in order, or for its color bar. On
     * an overlay, a single name applies to the last layer.
     * {@snippet :
     * plot(column(1, 4, 9)).label("$x^2$")
     * }
     */
    public Plot label(String... names) {
        List<String> labels = LabelMarkup.validate("label", names);
        return mapLayers(layers -> StyledLayers.applyLabels(layers, labels));
    }

    private Plot mapLayers(UnaryOperator<List<StyledLayer>> change) {
        return derive(spec -> spec.mapPanels(panel -> panel.withLayers(change.apply(panel.layers()))));
    }

    private Plot withNumbers(StyleProperty<Double> property, double[] values, double min, double max) {
        return withStyle(
                property,
                Arrays.stream(values)
                        .mapToObj(value -> PlotArguments.checkRange(property.name(), "the value", value, min, max))
                        .toList());
    }

    private <T> Plot withStyle(StyleProperty<T> property, List<T> values) {
        return derive(spec -> spec.withStyle(property, values));
    }
}

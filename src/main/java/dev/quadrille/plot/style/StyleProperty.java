package dev.quadrille.plot.style;

import java.awt.Color;
import java.util.List;
import java.util.function.Function;

/**
 * A property of a layer that the user can set, with values of type {@code T}.
 *
 * @param name the method of {@code Plot} that sets it
 */
public record StyleProperty<T>(String name) {
    public static final StyleProperty<Function<Theme, Color>> COLOR = new StyleProperty<>("color");
    public static final StyleProperty<Double> OPACITY = new StyleProperty<>("opacity");
    public static final StyleProperty<Double> LINE_WIDTH = new StyleProperty<>("lineWidth");
    public static final StyleProperty<LineStyle> LINE_STYLE = new StyleProperty<>("lineStyle");
    public static final StyleProperty<MarkerShape> MARKER = new StyleProperty<>("marker");
    public static final StyleProperty<Double> MARKER_SIZE = new StyleProperty<>("markerSize");

    public static final List<StyleProperty<?>> OF_FILLS = List.of(COLOR, OPACITY);
    public static final List<StyleProperty<?>> OF_LINES = List.of(COLOR, OPACITY, LINE_WIDTH, LINE_STYLE);
    public static final List<StyleProperty<?>> OF_MARKERS = List.of(COLOR, OPACITY, MARKER, MARKER_SIZE);
    public static final List<StyleProperty<?>> ALL =
            List.of(COLOR, OPACITY, LINE_WIDTH, LINE_STYLE, MARKER, MARKER_SIZE);
}

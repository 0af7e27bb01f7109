package dev.quadrille.plot.style;

import java.awt.Color;
import java.awt.Stroke;
import java.util.List;

/**
 * The style of one series or mark: the user's properties, with defaults from the palette and from the caller.
 *
 * @param series the index of the series or category in its layer
 * @param paletteIndex selects the default dash pattern and marker, which change with each cycle of the palette
 */
public record SeriesStyle(Theme theme, LayerStyle requested, int series, int paletteIndex, Color color) {
    public static final double DEFAULT_LINE_WIDTH = 1.7;
    public static final double DEFAULT_MARKER_RADIUS = 3.2;

    private static final List<LineStyle> DASH_CYCLE =
            List.of(LineStyle.SOLID, LineStyle.DASHED, LineStyle.DOTTED, LineStyle.DASHDOT);

    /** Returns the color with the user's opacity, or with {@code defaultOpacity} if the color is opaque. */
    public Color getPaint(double defaultOpacity) {
        return Theme.withOpacity(
                color,
                requested.get(StyleProperty.OPACITY, series).orElse(color.getAlpha() == 255 ? defaultOpacity : 1));
    }

    public double getLineWidth(double defaultWidth) {
        return requested
                .get(StyleProperty.LINE_WIDTH, series)
                .map(theme::fromPoints)
                .orElse(defaultWidth);
    }

    public LineStyle getLineStyle() {
        return requested
                .get(StyleProperty.LINE_STYLE, series)
                .orElse(DASH_CYCLE.get(paletteIndex / Theme.PALETTE_SIZE % DASH_CYCLE.size()));
    }

    public Stroke createStroke(double defaultWidth) {
        return getLineStyle().createStroke(getLineWidth(defaultWidth));
    }

    /** Returns the marker of a series that has markers by default. */
    public MarkerShape getMarker() {
        return requested
                .get(StyleProperty.MARKER, series)
                .orElse(paletteIndex / Theme.PALETTE_SIZE % 2 == 0 ? MarkerShape.CIRCLE : MarkerShape.DIAMOND);
    }

    /** Returns the marker of a line, which has none unless the user set a marker or its size, or removed the line. */
    public MarkerShape getLineMarker() {
        boolean hasMarker = requested.get(StyleProperty.MARKER, series).isPresent()
                || requested.get(StyleProperty.MARKER_SIZE, series).isPresent()
                || getLineStyle() == LineStyle.NONE;
        return hasMarker ? getMarker() : MarkerShape.NONE;
    }

    public double getMarkerRadius(double defaultRadius) {
        return requested
                .get(StyleProperty.MARKER_SIZE, series)
                .map(diameter -> theme.fromPoints(diameter) / 2)
                .orElse(defaultRadius);
    }

    public SeriesStyle withColor(Color newColor) {
        return new SeriesStyle(theme, requested, series, paletteIndex, newColor);
    }
}

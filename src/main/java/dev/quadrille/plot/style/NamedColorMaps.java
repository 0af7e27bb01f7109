package dev.quadrille.plot.style;

import dev.quadrille.plot.input.PlotArguments;
import dev.quadrille.session.TerminalSanitizer;
import java.awt.Color;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The standard color maps, under the names that matplotlib uses. */
public final class NamedColorMaps {
    private static final Map<String, String> CONTROL_POINTS = StyleTable.load("color-maps.properties");
    private static final Set<String> DIVERGING =
            Set.of("coolwarm", "rdbu", "rdylbu", "brbg", "piyg", "puor", "spectral");
    private static final String REVERSED_SUFFIX = "_r";

    private NamedColorMaps() {}

    /** Returns the map {@code name}, in any case. The suffix "_r" reverses it. */
    public static ColorMap get(String name) {
        String normalized = name.strip().toLowerCase(Locale.ROOT);
        boolean isReversed = normalized.endsWith(REVERSED_SUFFIX);
        String baseName = normalized.substring(0, normalized.length() - (isReversed ? REVERSED_SUFFIX.length() : 0));
        String points = CONTROL_POINTS.get(baseName.equals("grey") ? "gray" : baseName);
        if (points == null) {
            throw PlotArguments.badArgument(
                    "colorMap",
                    "unknown color map \"" + TerminalSanitizer.sanitize(name) + "\"; expected one of "
                            + String.join(", ", CONTROL_POINTS.keySet())
                            + ", with the optional suffix _r to reverse it");
        }
        List<Color> colors = Stream.of(points.split(" "))
                .map(digits -> Color.decode("#" + digits))
                .toList();
        return new ColorMap(
                fraction -> interpolate(isReversed ? colors.reversed() : colors, fraction),
                DIVERGING.contains(baseName));
    }

    private static Color interpolate(List<Color> colors, double fraction) {
        double position = fraction * (colors.size() - 1);
        float weight = (float) (position % 1);
        float[] rgb = colors.get((int) position).getRGBColorComponents(null);
        float[] next = colors.get((int) Math.ceil(position)).getRGBColorComponents(null);
        for (int channel = 0; channel < 3; channel++) {
            rgb[channel] += weight * (next[channel] - rgb[channel]);
        }
        return new Color(rgb[0], rgb[1], rgb[2]);
    }
}

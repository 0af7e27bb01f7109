package dev.quadrille.plot.axis;

import dev.quadrille.plot.style.ColorMap;
import dev.quadrille.plot.style.Theme;
import java.awt.Color;
import java.math.BigDecimal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Maps data values to colors.
 *
 * @param bandWidth the width of the constant-color bands, which start at its multiples; 0 for a continuous scale
 * @param map null for the default: diverging if {@code range} has both signs, otherwise sequential
 */
public record ColorScale(
        Extent range, double bandWidth, @Nullable ColorMap map) {
    private static final int ROUNDING_STEPS = 200;

    /** Creates a scale that covers {@code data}. With a diverging map, mixed signs get a range symmetric about zero. */
    public static ColorScale fromData(Extent data, @Nullable ColorMap map) {
        Extent range = isCenteredOnZero(data, map)
                ? new Extent(-data.magnitude(), data.magnitude())
                : data.toNonDegenerate(AxisScale.LINEAR);
        // All-zero data gets [0, 1], since the expanded range [-1, 1] would select the diverging map.
        return new ColorScale(data.magnitude() == 0 ? new Extent(0, 1) : roundOutwards(range), 0, map);
    }

    /** Rounds the bounds outwards by a small step, so that data with maximum 0.999 gets a tick at 1. */
    private static Extent roundOutwards(Extent range) {
        return Ticks.roundOutwards(
                range, Ticks.roundStep(range.high() / ROUNDING_STEPS - range.low() / ROUNDING_STEPS));
    }

    /** Returns a scale with bands of {@code width}, and the range expanded to multiples of it. */
    public ColorScale withBands(double width) {
        return new ColorScale(Ticks.roundOutwards(range, BigDecimal.valueOf(width)), width, map);
    }

    public int argb(double value) {
        if (Double.isNaN(value)) {
            return Theme.MISSING_COLOR.getRGB();
        }
        double quantized = bandWidth == 0
                ? value
                : Math.clamp(
                        (Math.floor(value / bandWidth) + 0.5) * bandWidth,
                        range.low() + bandWidth / 2,
                        Math.max(range.low() + bandWidth / 2, range.high() - bandWidth / 2));
        if (isCenteredOnZero(range, map)) {
            return Objects.requireNonNullElse(map, ColorMap.DIVERGING)
                    .argb(0.5 + Math.clamp(quantized, range.low(), range.high()) / range.magnitude() / 2);
        }
        return Objects.requireNonNullElse(map, ColorMap.SEQUENTIAL).argb(range.normalize(quantized));
    }

    public Color color(double value) {
        return new Color(argb(value));
    }

    private static boolean isCenteredOnZero(Extent values, @Nullable ColorMap map) {
        return (map == null || map.isDiverging()) && values.low() < 0 && values.high() > 0;
    }
}

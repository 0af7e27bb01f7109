package dev.quadrille.plot.style;

import java.awt.Color;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;

/** Maps fractions in [0, 1] to colors. The two default maps have a constant lightness gradient in OKLab. */
public final class ColorMap {
    /** Dark violet through blue and green to yellow. */
    public static final ColorMap SEQUENTIAL = new ColorMap(ColorMap::sequential, false);

    /** Blue through near-white to red, with lightness symmetric about 0.5. */
    public static final ColorMap DIVERGING = new ColorMap(ColorMap::diverging, true);

    private static final int STEPS = 255;

    private final int[] table;
    private final boolean isDiverging;

    ColorMap(DoubleFunction<Color> curve, boolean isDiverging) {
        this.table = IntStream.range(0, STEPS)
                .map(step -> curve.apply(step / (STEPS - 1.0)).getRGB())
                .toArray();
        this.isDiverging = isDiverging;
    }

    /** Returns whether the center of the map is a neutral color, which is assigned to zero. */
    public boolean isDiverging() {
        return isDiverging;
    }

    /** Returns the ARGB color at {@code fraction}, clamped to [0, 1]. */
    public int argb(double fraction) {
        return table[(int) Math.round(Math.clamp(fraction, 0, 1) * (STEPS - 1))];
    }

    private static Color sequential(double fraction) {
        double centerOffset = 2 * fraction - 1;
        return fromOklch(
                0.28 + 0.65 * fraction,
                0.095 + 0.04 * centerOffset * centerOffset + 0.03 * fraction * fraction,
                300 - 198 * fraction);
    }

    private static Color diverging(double fraction) {
        double distance = Math.abs(2 * fraction - 1);
        double chroma = 0.145 * Math.sin(0.58 * Math.PI * distance);
        return fromOklch(0.975 - 0.535 * distance, chroma, fraction < 0.5 ? 238 + 22 * distance : 48 - 26 * distance);
    }

    /** Converts OKLab lightness, chroma and hue (in degrees) to sRGB, with Ottosson's matrices. */
    private static Color fromOklch(double lightness, double chroma, double hue) {
        double a = chroma * Math.cos(Math.toRadians(hue));
        double b = chroma * Math.sin(Math.toRadians(hue));
        double longCone = Math.pow(lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
        double mediumCone = Math.pow(lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
        double shortCone = Math.pow(lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
        return new Color(
                encodeSrgb(4.0767416621 * longCone - 3.3077115913 * mediumCone + 0.2309699292 * shortCone),
                encodeSrgb(-1.2684380046 * longCone + 2.6097574011 * mediumCone - 0.3413193965 * shortCone),
                encodeSrgb(-0.0041960863 * longCone - 0.7034186147 * mediumCone + 1.7076147010 * shortCone));
    }

    /** Applies the sRGB transfer function. */
    private static float encodeSrgb(double linear) {
        double value = linear <= 0.0031308 ? 12.92 * linear : 1.055 * Math.pow(linear, 1 / 2.4) - 0.055;
        return (float) Math.clamp(value, 0, 1);
    }
}

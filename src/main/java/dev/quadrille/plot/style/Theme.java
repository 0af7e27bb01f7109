package dev.quadrille.plot.style;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Stroke;

/**
 * The colors and resolution of a figure.
 *
 * <p>All lengths in the plot packages are in layout units, of which the font size is 12. At the default font size of 9
 * points, a layout unit is a logical pixel; another font size scales ticks, gaps and default line widths with the text.
 *
 * @param fontPoints the font size in points
 * @param dpi the resolution of a PNG, and of images embedded in vector files
 */
public record Theme(boolean isDark, double fontPoints, double dpi) {
    public static final Theme DEFAULT = new Theme(false, 9, 192);

    public static final float FONT_SIZE = 12;
    public static final float TITLE_SIZE = 15;
    public static final float GRID_TITLE_SIZE = 17;

    public static final double MARGIN = 10;
    public static final double GAP = 6;
    public static final double TICK_LENGTH = 4;
    public static final double TICK_LABEL_OFFSET = TICK_LENGTH + 4;
    public static final int PALETTE_SIZE = 10;

    public static final Stroke HAIRLINE = new BasicStroke(1, BasicStroke.CAP_BUTT, BasicStroke.JOIN_MITER);
    public static final Color MISSING_COLOR = new Color(0xB4B4B4);

    /** Six Okabe-Ito colors, which are safe for color vision deficiency, then four that differ from them in lightness. */
    private static final int[] LIGHT_PALETTE = {
        0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7, 0xE69F00, 0x56B4E9, 0x332288, 0x882255, 0x999933, 0x555555
    };

    /** The same hues, light enough for a dark background. */
    private static final int[] DARK_PALETTE = {
        0x3D9FE0, 0xF07F2E, 0x1FBF92, 0xE08FBC, 0xF2B935, 0x9AD6F7, 0x9A8CF0, 0xD9577F, 0xBDBD4F, 0xDDDDDD
    };

    public Color background() {
        return new Color(isDark ? 0x111111 : 0xFFFFFF);
    }

    public Color textColor() {
        return new Color(isDark ? 0xE8EAED : 0x22262B);
    }

    public Color tickLabelColor() {
        return new Color(isDark ? 0xC3C8CF : 0x3C4148);
    }

    public Color frameColor() {
        return new Color(isDark ? 0x7C828B : 0x7A8089);
    }

    public Color gridColor() {
        return new Color(isDark ? 0x2E3136 : 0xE6E8EB);
    }

    /** Returns the color of the outline that separates thin marks from a raster below them. */
    public Color haloColor() {
        return withOpacity(background(), 0.84);
    }

    public Color getPaletteColor(int index) {
        return new Color((isDark ? DARK_PALETTE : LIGHT_PALETTE)[index % PALETTE_SIZE]);
    }

    /** Returns whether text in {@code color} has enough contrast with the background. */
    public boolean isLegible(Color color) {
        return Math.abs(computeLuma(color) - computeLuma(background())) > 100;
    }

    /** Returns the Rec. 601 luma of {@code color}, from 0 to 255. */
    public static double computeLuma(Color color) {
        return 0.299 * color.getRed() + 0.587 * color.getGreen() + 0.114 * color.getBlue();
    }

    /** Converts a length in points to layout units. */
    public double fromPoints(double points) {
        return points * FONT_SIZE / fontPoints;
    }

    /** Returns the number of logical pixels (96 per inch) in a layout unit. */
    public double zoom() {
        return fontPoints / DEFAULT.fontPoints;
    }

    /** Returns the number of device pixels in a layout unit. */
    public double pixelRatio() {
        return zoom() * dpi / 96;
    }

    /** Multiplies the alpha of {@code color} by {@code opacity}. */
    public static Color withOpacity(Color color, double opacity) {
        return new Color(
                color.getRed(), color.getGreen(), color.getBlue(), (int) Math.round(color.getAlpha() * opacity));
    }
}

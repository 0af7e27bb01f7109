package dev.quadrille.plot.layout;

import java.awt.Dimension;

/**
 * The size of a figure in logical pixels, 96 per inch.
 *
 * @param isMetric whether the size was given in millimeters, which means that the figure is for print
 */
public record PageSize(double width, double height, boolean isMetric) {
    public static final int MIN_SIDE = 100;
    public static final int MAX_SIDE = 4096;
    public static final double PIXELS_PER_INCH = 96;
    public static final double MILLIMETERS_PER_INCH = 25.4;
    public static final double PIXELS_PER_MILLIMETER = PIXELS_PER_INCH / MILLIMETERS_PER_INCH;

    public PageSize(double width, double height) {
        this(width, height, false);
    }

    public Dimension round() {
        return new Dimension((int) Math.round(width), (int) Math.round(height));
    }
}

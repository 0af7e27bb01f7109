package dev.quadrille.plot.axis;

import dev.quadrille.matrix.Matrix;
import java.util.stream.IntStream;

/**
 * Maps data values to page coordinates: {@code range.low()} to {@code start}, and {@code range.high()} to {@code end}.
 *
 * @param pixelRatio the number of device pixels per unit of the page coordinates
 */
public record AxisTransform(AxisScale scale, Extent range, double start, double end, double pixelRatio) {
    /** Clamp for pixel coordinates: outside any page, but within the limits of PDF and SVG viewers. */
    private static final double MAX_PIXEL = 1e7;

    /** Returns the pixel coordinate of {@code value}, or NaN if it is invalid on the scale. */
    public double toPixel(double value) {
        return scale.isValid(value) ? toClampedPixel(value) : Double.NaN;
    }

    /** Like {@link #toPixel}, but maps infinities, and zero on a log scale, to coordinates outside the page. */
    public double toClampedPixel(double value) {
        double pixel = start + scaledRange().normalize(scale.forward(value)) * (end - start);
        return Math.clamp(pixel, -MAX_PIXEL, MAX_PIXEL);
    }

    public double toValue(double pixel) {
        return scale.inverse(scaledRange().interpolate((pixel - start) / (end - start)));
    }

    /** Returns the pixel distance of each value from the left or top of the data area, computed on the device. */
    public Matrix toPixelOffsets(Matrix values) {
        Extent scaledRange = scaledRange();
        Matrix fractions = scale.forward(values)
                .mul(0.5)
                .sub(scaledRange.low() / 2)
                .div(scaledRange.high() / 2 - scaledRange.low() / 2);
        return fractions.mul(end - start).add(start - Math.min(start, end));
    }

    public double length() {
        return Math.abs(end - start);
    }

    /** Returns the data value at the center of each device pixel of the data area, from its left or top. */
    public double[] samplePixelCenters() {
        double edge = Math.min(start, end);
        int count = (int) Math.max(1, Math.round(length() * pixelRatio));
        return IntStream.range(0, count)
                .mapToDouble(index -> toValue(edge + (index + 0.5) * length() / count))
                .toArray();
    }

    public Extent scaledRange() {
        return new Extent(scale.forward(range.low()), scale.forward(range.high()));
    }
}

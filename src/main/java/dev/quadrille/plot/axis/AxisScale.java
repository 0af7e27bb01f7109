package dev.quadrille.plot.axis;

import dev.quadrille.matrix.Matrix;

/** The mapping from data values to scale coordinates, which are linear in pixels. */
public enum AxisScale {
    LINEAR,
    LOG;

    /** Returns the scale coordinate of {@code value}. */
    public double forward(double value) {
        return this == LOG ? Math.log10(Math.max(value, Double.MIN_VALUE)) : value;
    }

    public Matrix forward(Matrix values) {
        return this == LOG ? values.log10() : values;
    }

    public double inverse(double position) {
        return this == LOG
                ? Math.clamp(Math.pow(10, position), Double.MIN_VALUE, Double.MAX_VALUE)
                : Math.clamp(position, -Double.MAX_VALUE, Double.MAX_VALUE);
    }

    /** Returns whether {@code value} is finite and, on a log scale, positive. */
    public boolean isValid(double value) {
        return Double.isFinite(value) && (this == LINEAR || value > 0);
    }

    public Matrix isValid(Matrix values) {
        return this == LOG ? values.isFinite().and(values.gt(0.0)) : values.isFinite();
    }
}

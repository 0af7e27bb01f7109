package dev.quadrille.plot.axis;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.state.MatrixEvaluation;
import dev.quadrille.plot.input.PlotMatrices;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;

/** The closed interval [low, high]; empty if {@code low > high}. */
public record Extent(double low, double high) {
    public static final Extent EMPTY = new Extent(Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);

    /** Up to this many elements, copying them to the host is faster than compiling a reduction. */
    private static final int MAX_HOST_ELEMENTS = 16_384;

    /** An extent whose relative length is below this threshold is treated as constant. */
    private static final double MIN_RELATIVE_LENGTH = 1e-13;

    private static final double MIN_LENGTH = 1e-300;

    public static Extent between(double first, double second) {
        return new Extent(Math.min(first, second), Math.max(first, second));
    }

    /** Returns the extent of the elements that are valid on {@code scale}; computed on their device if there are many. */
    public static Extent of(Matrix values, AxisScale scale) {
        if (values.size() <= MAX_HOST_ELEMENTS) {
            return of(Arrays.stream(values.toVector()), scale);
        }
        Matrix valid = scale.isValid(values);
        Matrix low =
                PlotMatrices.fillUnless(valid, values, Double.POSITIVE_INFINITY).min();
        Matrix high =
                PlotMatrices.fillUnless(valid, values, Double.NEGATIVE_INFINITY).max();
        MatrixEvaluation.eval(List.of(low, high));
        return new Extent(low.item(), high.item());
    }

    /** Returns the extent of the elements of {@code values} where {@code mask} is true. */
    public static Extent ofMasked(Matrix values, Matrix mask, AxisScale scale) {
        return of(PlotMatrices.fillUnless(mask, values, Double.NaN), scale);
    }

    public boolean intersects(double from, double to) {
        return from <= high && to >= low;
    }

    public static Extent of(DoubleStream values, AxisScale scale) {
        DoubleSummaryStatistics statistics = values.filter(scale::isValid).summaryStatistics();
        return new Extent(statistics.getMin(), statistics.getMax());
    }

    public boolean isEmpty() {
        return low > high;
    }

    public double length() {
        return high - low;
    }

    /** Returns the maximum absolute value. */
    public double magnitude() {
        return Math.max(Math.abs(low), Math.abs(high));
    }

    public Extent union(Extent other) {
        return new Extent(Math.min(low, other.low), Math.max(high, other.high));
    }

    /** Maps {@code low} to 0 and {@code high} to 1. The operands are halved to avoid overflow. */
    public double normalize(double value) {
        return (value / 2 - low / 2) / (high / 2 - low / 2);
    }

    public double interpolate(double fraction) {
        return low * (1 - fraction) + high * fraction;
    }

    /** Returns this extent, expanded if it is empty or constant, so that it is a valid axis range. */
    public Extent toNonDegenerate(AxisScale scale) {
        if (isEmpty()) {
            return new Extent(scale.inverse(0), scale.inverse(1));
        }
        if (length() > Math.max(MIN_RELATIVE_LENGTH * magnitude(), MIN_LENGTH)) {
            return this;
        }
        double margin = scale == AxisScale.LOG || magnitude() < MIN_LENGTH ? 1 : magnitude() / 10;
        return new Extent(scale.inverse(scale.forward(low) - margin), scale.inverse(scale.forward(high) + margin));
    }

    /** Extends both ends by {@code fraction} of the length in scale coordinates. */
    public Extent padded(AxisScale scale, double fraction) {
        double first = scale.forward(low);
        double last = scale.forward(high);
        double padding = fraction * last - fraction * first;
        return new Extent(scale.inverse(first - padding), scale.inverse(last + padding));
    }
}

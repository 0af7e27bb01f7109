package dev.quadrille.toolbox;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.util.Arrays;

/** A closed interval for each variable, whose ends may be infinite. */
@SuppressWarnings("ArrayRecordComponent")
public record BoxBounds(double[] lower, double[] upper) {
    /** No bounds on {@code size} variables. */
    public static BoxBounds createUnbounded(int size) {
        return new BoxBounds(repeat(Double.NEGATIVE_INFINITY, size), repeat(Double.POSITIVE_INFINITY, size));
    }

    /** Validates {@code lower} and {@code upper}, each with one element or {@code size} elements. */
    public static BoxBounds create(String operation, double[] lower, double[] upper, int size) {
        BoxBounds bounds =
                new BoxBounds(expand(operation, "lower", lower, size), expand(operation, "upper", upper, size));
        for (int index = 0; index < size; index++) {
            double low = bounds.lower[index];
            double high = bounds.upper[index];
            if (!(low <= high) || (low == high && Double.isInfinite(low))) {
                throw ArgumentChecks.createError(
                        operation, "the bounds of element " + index + " are empty: lower=" + low + ", upper=" + high);
            }
        }
        return bounds;
    }

    /** The value nearest to {@code value} in the interval of variable {@code index}. */
    public double clamp(int index, double value) {
        return value < lower[index] ? lower[index] : value > upper[index] ? upper[index] : value;
    }

    /** The nearest point to {@code point} inside the bounds. */
    public double[] project(double[] point) {
        double[] result = new double[point.length];
        Arrays.setAll(result, index -> clamp(index, point[index]));
        return result;
    }

    /** Whether variable {@code index} is at a bound that a move in {@code direction} would cross. */
    public boolean isBlocked(int index, double value, double direction) {
        return (value <= lower[index] && direction <= 0) || (value >= upper[index] && direction >= 0);
    }

    private static double[] expand(String operation, String name, double[] values, int size) {
        if (values.length != 1 && values.length != size) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    operation,
                    "the " + name + " bounds must have 1 or " + size + " elements, got " + values.length);
        }
        return values.length == size ? values : repeat(values[0], size);
    }

    private static double[] repeat(double value, int size) {
        double[] values = new double[size];
        Arrays.fill(values, value);
        return values;
    }
}

package dev.quadrille.plot.axis;

import java.util.List;

/**
 * The axis properties that a layer requests.
 *
 * @param label the axis label; empty for none
 * @param categories the tick labels at 0, 1, 2 and so on; empty for a numeric axis
 */
public record AxisHints(String label, ValueType type, List<String> categories, Padding padding) {
    /** The meaning of the values, which determines the ticks. */
    public enum ValueType {
        NUMBER,
        /** Ticks are restricted to integers. */
        INTEGER,
        /** Indices of bars, boxes, rows or columns, which all get a tick if the labels fit. */
        INDEX,
        /** Days since 1970. */
        DATE
    }

    /** How the automatic range extends beyond the data. */
    public enum Padding {
        /** Padded at both ends. */
        PADDED,
        /** Padded, except at an end that is zero. */
        FROM_ZERO,
        /** Padded by half the distance between categories. */
        HALF_STEP,
        /** Not padded. */
        TIGHT
    }

    public static AxisHints of(String label, ValueType type) {
        return new AxisHints(label, type, List.of(), Padding.PADDED);
    }

    public static AxisHints numeric(String label) {
        return of(label, ValueType.NUMBER);
    }

    public static AxisHints indexed(List<String> categories) {
        return new AxisHints("", ValueType.INDEX, categories, Padding.PADDED);
    }

    public AxisHints withPadding(Padding newPadding) {
        return new AxisHints(label, type, categories, newPadding);
    }
}

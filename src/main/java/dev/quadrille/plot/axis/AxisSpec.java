package dev.quadrille.plot.axis;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An axis with all automatic settings resolved.
 *
 * @param hasData false if {@code range} is a placeholder, because no layer has a valid value
 * @param tickValues null for automatic ticks
 * @param tickLabels the labels of {@code tickValues}; empty to format the values
 */
public record AxisSpec(
        AxisScale scale,
        Extent range,
        boolean hasData,
        boolean isReversed,
        String label,
        AxisHints.ValueType type,
        @Nullable List<Double> tickValues,
        List<String> tickLabels) {

    public AxisSpec withRange(Extent newRange) {
        return new AxisSpec(scale, newRange, hasData, isReversed, label, type, tickValues, tickLabels);
    }

    /** Returns the ticks along {@code axis}, whose range differs from {@code range} after zooming. */
    public Ticks computeTicks(AxisTransform axis, boolean horizontal) {
        if (tickValues != null) {
            return Ticks.forLabels(
                    axis,
                    horizontal,
                    tickValues,
                    tickLabels.isEmpty() ? formatTickValues(tickValues)::get : tickLabels::get);
        }
        return switch (type) {
            case NUMBER -> Ticks.forNumbers(axis, horizontal, false);
            case INTEGER -> Ticks.forNumbers(axis, horizontal, true);
            case INDEX -> Ticks.forIndices(axis, horizontal);
            case DATE -> DateTicks.compute(axis, horizontal);
        };
    }

    private List<String> formatTickValues(List<Double> values) {
        return type == AxisHints.ValueType.DATE
                ? values.stream().map(DateTicks::formatIso).toList()
                : NumberLabels.formatValues(values, scale);
    }
}

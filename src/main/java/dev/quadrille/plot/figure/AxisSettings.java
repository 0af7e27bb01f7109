package dev.quadrille.plot.figure;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.input.PlotArguments;
import dev.quadrille.plot.text.LabelMarkup;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The user's settings for one axis; null selects the automatic value. Only a new copy is ever mutated. */
public final class AxisSettings {
    AxisScale scale = AxisScale.LINEAR;
    boolean hasDates;

    @Nullable
    String label;

    @Nullable
    Extent range;

    /** Whether the range was specified in descending order. */
    boolean isReversed;

    @Nullable
    List<Double> tickValues;

    List<String> tickLabels = List.of();

    @Nullable
    Boolean showsGridLines;

    /** Set for the inner axes of a grid that shares them. */
    boolean hidesLabels;

    public void setLogScale() {
        scale = AxisScale.LOG;
    }

    public void setDates() {
        hasDates = true;
    }

    public void setLabel(String operation, String text) {
        label = LabelMarkup.validate(operation, text);
    }

    public void setRange(String operation, double start, double end) {
        PlotArguments.checkInterval(operation, start, end);
        range = Extent.between(start, end);
        isReversed = start > end;
    }

    /** Sets ticks at {@code values}, in any order. {@code labels} is empty, or has a label for each value. */
    public void setTicks(String operation, double[] values, List<String> labels) {
        PlotArguments.checkMarkCount(operation, values.length, "pass fewer values");
        if (!labels.isEmpty() && labels.size() != values.length) {
            throw PlotArguments.labelCountMismatch(operation, labels, values.length, "values");
        }
        Map<Double, String> labelByValue = new TreeMap<>();
        for (int index = 0; index < values.length; index++) {
            // Adding zero makes -0.0 and 0.0 one key.
            labelByValue.put(
                    PlotArguments.checkFinite(operation, "each value", values[index]) + 0.0,
                    labels.isEmpty() ? "" : labels.get(index));
        }
        tickValues = List.copyOf(labelByValue.keySet());
        tickLabels = labels.isEmpty() ? List.of() : List.copyOf(labelByValue.values());
    }

    /** Sets ticks with {@code labels} at 0, 1, 2 and so on. */
    public void setCategories(String operation, List<String> labels) {
        setTicks(operation, IntStream.range(0, labels.size()).asDoubleStream().toArray(), labels);
    }

    /** Takes from {@code other} each setting that is unset here. */
    void fillFrom(AxisSettings other) {
        scale = scale == AxisScale.LOG ? scale : other.scale;
        hasDates |= other.hasDates;
        hidesLabels |= other.hidesLabels;
        label = label != null ? label : other.label;
        isReversed = range != null ? isReversed : other.isReversed;
        range = range != null ? range : other.range;
        tickLabels = tickValues != null ? tickLabels : other.tickLabels;
        tickValues = tickValues != null ? tickValues : other.tickValues;
        showsGridLines = showsGridLines != null ? showsGridLines : other.showsGridLines;
    }

    void validate(String operation) {
        if (range != null && !scale.isValid(range.low())) {
            throw new QuadrilleException(
                    ErrorCode.BAD_INTERVAL,
                    operation,
                    "the range of a log axis must be positive, but starts at " + range.low());
        }
        if (hasDates && scale == AxisScale.LOG) {
            throw PlotArguments.badArgument(operation, "an axis of dates cannot be logarithmic");
        }
    }
}

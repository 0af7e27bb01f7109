package dev.quadrille.plot.layer;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.data.CategoryCodes;
import dev.quadrille.plot.input.PlotArguments;
import dev.quadrille.plot.input.PlotMatrices;
import dev.quadrille.plot.style.Theme;
import java.util.Arrays;
import java.util.List;

/**
 * The values that determine the color of each mark of a layer.
 *
 * @param values a column vector: inputs of the color scale, or indices into {@code categories}
 * @param categories the category names; empty for numeric values
 * @param name the label of the color bar
 */
public record MarkColoring(Matrix values, List<String> categories, String name) {
    /** The number of distinct combinations of palette color and marker. */
    static final int MAX_CATEGORIES = 2 * Theme.PALETTE_SIZE;

    /**
     * Treats a non-floating matrix with at most {@code MAX_CATEGORIES} distinct values as categorical, others as
     * numeric.
     */
    public static MarkColoring of(Matrix values) {
        Matrix column = PlotMatrices.snapshot(values).flatten();
        if (!values.dtype().isFloating() && values.size() > 0) {
            Matrix distinct = column.unique();
            if (distinct.size() <= MAX_CATEGORIES) {
                List<String> names = Arrays.stream(distinct.toVector())
                        .mapToObj(value -> values.dtype() == DType.BOOL
                                ? Boolean.toString(value != 0)
                                : Long.toString((long) value))
                        .map(value -> PlotMatrices.getVectorName(values).isEmpty()
                                ? value
                                : PlotMatrices.getVectorName(values) + " " + value)
                        .toList();
                return new MarkColoring(column.gt(distinct.t()).sum(1).to(DType.F64), names, "");
            }
        }
        return new MarkColoring(column, List.of(), PlotMatrices.getVectorName(values));
    }

    /** Numbers the categories in order of first occurrence in {@code labels}. A null or blank label is missing. */
    public static MarkColoring of(List<String> labels) {
        CategoryCodes encoded = CategoryCodes.encode(labels);
        return of(encoded.codes(), encoded.names());
    }

    /** Code k denotes the category {@code names.get(k)}, and NaN a missing value. */
    public static MarkColoring of(Matrix codes, List<String> names) {
        if (names.size() > MAX_CATEGORIES) {
            throw PlotArguments.badArgument(
                    "colorBy",
                    names.size() + " categories exceed the limit of " + MAX_CATEGORIES
                            + "; merge categories, or pass floating-point values");
        }
        Matrix column = PlotMatrices.snapshot(codes).flatten();
        Matrix isValidCode =
                column.ge(0.0).and(column.lt((double) names.size())).and(column.eq(column.floor()));
        if (column.size() > 0 && isValidCode.or(column.isNaN()).all().item() == 0) {
            throw PlotArguments.badArgument(
                    "colorBy",
                    "with " + names.size() + " names, every code must be an integer from 0 to " + (names.size() - 1));
        }
        return new MarkColoring(column, List.copyOf(names), "");
    }

    public boolean hasMissingValues() {
        return values.size() > 0 && values.isNaN().any().item() != 0;
    }

    public boolean isNumeric() {
        return categories.isEmpty();
    }
}

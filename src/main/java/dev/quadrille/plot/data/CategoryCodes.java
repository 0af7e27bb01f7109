package dev.quadrille.plot.data;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixFactory;
import dev.quadrille.plot.input.PlotArguments;
import dev.quadrille.plot.input.PlotMatrices;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Strings encoded as indices into a list of categories.
 *
 * @param codes a column vector, with NaN for a missing value
 * @param names literal labels, in order of first occurrence
 */
public record CategoryCodes(Matrix codes, List<String> names) {
    /** Encodes {@code values}, in which a null or blank string is missing. */
    public static CategoryCodes encode(List<String> values) {
        Map<String, Integer> codeByName = new LinkedHashMap<>();
        double[] codes = values.stream()
                .mapToDouble(value -> value == null || value.isBlank()
                        ? Double.NaN
                        : codeByName.computeIfAbsent(value, _ -> codeByName.size()))
                .toArray();
        return new CategoryCodes(
                PlotMatrices.snapshot(MatrixFactory.column(codes)),
                PlotArguments.escapeLabels(List.copyOf(codeByName.keySet())));
    }
}

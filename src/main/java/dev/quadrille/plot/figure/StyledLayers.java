package dev.quadrille.plot.figure;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.plot.axis.AxisHints;
import dev.quadrille.plot.input.PlotArguments;
import dev.quadrille.plot.layer.Layer;
import dev.quadrille.plot.layer.MarkColoring;
import dev.quadrille.plot.style.StyleProperty;
import dev.quadrille.session.TerminalSanitizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Applies labels, colorings and styles to the matching layers of a panel. */
public final class StyledLayers {
    private StyledLayers() {}

    /**
     * Labels the first of these whose count equals that of {@code names}: the series of all layers; the series or color
     * bar of the last layer; the series that have their own colors; the boxes or bars of the first layer.
     */
    public static List<StyledLayer> applyLabels(List<StyledLayer> layers, List<String> names) {
        Predicate<StyledLayer> hasOwnColors = styled -> styled.layer().paletteUse() == Layer.PaletteUse.OWN;
        List<StyledLayer> result = new ArrayList<>(layers);
        Optional<Layer> renamed = layers.getFirst().layer().withCategoryNames(names);
        if (names.size() == countSeries(layers, _ -> true)) {
            return labelSeries(layers, names, _ -> true);
        } else if (names.size() == layers.getLast().labelCount()) {
            result.add(result.removeLast().withLabels(names));
        } else if (names.size() == countSeries(layers, hasOwnColors)) {
            return labelSeries(layers, names, hasOwnColors);
        } else if (renamed.isPresent()) {
            result.set(0, layers.getFirst().withLayer(renamed.get()));
        } else {
            throw PlotArguments.badArgument(
                    "label",
                    "got " + names.size() + " names for " + Math.max(1, countSeries(layers, _ -> true))
                            + " series; the counts must be equal");
        }
        return List.copyOf(result);
    }

    /** Applies {@code coloring} to the uncolored layers with one mark per value, or to all such layers if none is uncolored. */
    public static List<StyledLayer> applyColoring(List<StyledLayer> layers, MarkColoring coloring) {
        List<Long> markCounts = layers.stream()
                .flatMap(styled -> styled.layer().colorableMarkCount().stream())
                .toList();
        if (markCounts.isEmpty()) {
            throw new QuadrilleException(
                    ErrorCode.UNSUPPORTED,
                    "colorBy",
                    "the plot has no single-series scatter, bar, arrows, text, plot3 or scatter3 layer");
        }
        long count = coloring.values().size();
        List<StyledLayer> matching = layers.stream()
                .filter(styled -> styled.layer().colorableMarkCount().equals(Optional.of(count)))
                .toList();
        if (matching.isEmpty()) {
            throw new QuadrilleException(
                    ErrorCode.SHAPE_MISMATCH,
                    "colorBy",
                    "got " + count + " values for " + markCounts.getLast() + " marks; the counts must be equal");
        }
        List<StyledLayer> uncolored =
                matching.stream().filter(styled -> styled.coloring() == null).toList();
        List<StyledLayer> targets = uncolored.isEmpty() ? matching : uncolored;
        return layers.stream()
                .map(styled -> targets.contains(styled) ? styled.withColoring(coloring) : styled)
                .toList();
    }

    /** Colors by category. If a layer was made from a table, a single string is the name of one of its columns. */
    public static List<StyledLayer> applyCategories(List<StyledLayer> layers, List<String> categories) {
        Optional<TableBinding> table = layers.reversed().stream()
                .map(StyledLayer::table)
                .filter(Objects::nonNull)
                .findFirst();
        boolean isColumnName = categories.size() == 1 && table.isPresent();
        return applyColoring(
                layers,
                isColumnName
                        ? table.orElseThrow().coloringByColumn().apply(categories.getFirst())
                        : MarkColoring.of(categories));
    }

    static <T> List<StyledLayer> applyStyle(List<StyledLayer> layers, StyleProperty<T> property, List<T> values) {
        List<StyledLayer> result = new ArrayList<>(layers);
        StyledLayer last = result.removeLast();
        if (values.size() != 1 && values.size() != last.labelCount()) {
            throw PlotArguments.badArgument(
                    property.name(),
                    "got " + values.size() + " values for " + last.labelCount()
                            + " series in the last layer; pass one value, or one for each series");
        }
        result.add(last.withStyle(property, values));
        return List.copyOf(result);
    }

    /** Rejects layers from tables whose categories differ, since one position would then have two meanings. */
    static void checkCategoriesMatch(String operation, List<StyledLayer> layers) {
        if (layers.stream().allMatch(styled -> styled.table() == null)) {
            return;
        }
        for (Function<StyledLayer, AxisHints> hints :
                List.<Function<StyledLayer, AxisHints>>of(StyledLayer::xHints, StyledLayer::yHints)) {
            List<List<String>> categories = layers.stream()
                    .map(hints)
                    .map(AxisHints::categories)
                    .filter(names -> !names.isEmpty())
                    .distinct()
                    .toList();
            if (categories.size() > 1) {
                throw PlotArguments.badArgument(
                        operation,
                        "the plots must have the same categories in the same order on each axis, but their first ones are "
                                + categories.stream()
                                        .map(names ->
                                                TerminalSanitizer.sanitize(names.subList(0, Math.min(5, names.size()))
                                                        .toString()))
                                        .collect(Collectors.joining(" and ")));
            }
        }
    }

    private static int countSeries(List<StyledLayer> layers, Predicate<StyledLayer> filter) {
        return layers.stream()
                .filter(filter)
                .mapToInt(styled -> styled.legendNames().size())
                .sum();
    }

    private static List<StyledLayer> labelSeries(
            List<StyledLayer> layers, List<String> names, Predicate<StyledLayer> filter) {
        List<StyledLayer> result = new ArrayList<>();
        int next = 0;
        for (StyledLayer styled : layers) {
            int count = filter.test(styled) ? styled.legendNames().size() : 0;
            result.add(count == 0 ? styled : styled.withLabels(names.subList(next, next + count)));
            next += count;
        }
        return List.copyOf(result);
    }
}

package dev.quadrille.plot.figure;

import dev.quadrille.plot.axis.ColorScale;
import dev.quadrille.plot.layer.Layer;
import dev.quadrille.plot.layer.LayerPalette;
import dev.quadrille.plot.layer.LineLayer;
import dev.quadrille.plot.layer.MarkColoring;
import dev.quadrille.plot.layer.RasterLayer;
import dev.quadrille.plot.layout.Legend;
import dev.quadrille.plot.style.LayerStyle;
import dev.quadrille.plot.style.SeriesStyle;
import dev.quadrille.plot.style.StyleProperty;
import dev.quadrille.plot.style.Theme;
import dev.quadrille.plot.text.TextLine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Assigns palette colors to the series of a panel, and builds its legend entries. */
final class PaletteAllocator {
    private static final String MISSING_LABEL = "missing";

    /** The palette index of each series name, for all panels that share a legend; null if the legend is not shared. */
    private final @Nullable Map<String, Integer> indexByName;

    PaletteAllocator(boolean sharesColorsByName) {
        indexByName = sharesColorsByName ? new HashMap<>() : null;
    }

    /** Returns the palette of each layer of {@code panel}. */
    List<LayerPalette> allocate(Figure.Single panel, Theme theme, ColorScale scale) {
        List<StyledLayer> layers = panel.layers();
        List<List<Integer>> indices = assignIndices(layers);
        List<LayerPalette> palettes = new ArrayList<>();
        for (int index = 0; index < layers.size(); index++) {
            StyledLayer styled = layers.get(index);
            int source = findColorSource(layers, index);
            LayerStyle style = styled.style()
                    .with(StyleProperty.COLOR, layers.get(source).style().getAll(StyleProperty.COLOR));
            palettes.add(new LayerPalette(
                    theme,
                    style,
                    indices.get(source),
                    scale,
                    panel.settings().colorRange,
                    styled.coloring(),
                    index == 0,
                    index > 0 && panel.baseLayer() instanceof RasterLayer));
        }
        return palettes;
    }

    /**
     * Returns the legend entries of {@code panel}, or none if it shows no legend. By default it shows one if there are
     * several named series, or if the user set labels or categories.
     */
    static List<Legend.Entry> listLegendEntries(Figure.Single panel, List<LayerPalette> palettes, boolean isShared) {
        Boolean requested = panel.settings().showsLegend;
        List<Legend.Entry> entries = new ArrayList<>();
        Set<List<String>> listedCategories = new HashSet<>();
        boolean hasUserLabels = false;
        int seriesNumber = 0;
        for (int index = 0; index < palettes.size(); index++) {
            StyledLayer styled = panel.layers().get(index);
            MarkColoring coloring = styled.coloring();
            if (coloring != null && !listedCategories.add(coloring.categories())) {
                continue;
            }
            boolean hasOwnColors = styled.layer().paletteUse() == Layer.PaletteUse.OWN;
            List<String> names = styled.legendNames();
            int previousCount = entries.size();
            for (int series = 0; series < names.size(); series++) {
                boolean isNumbered = names.get(series).isEmpty()
                        && hasOwnColors
                        && Boolean.TRUE.equals(requested)
                        && styled.labels().isEmpty();
                String name = isNumbered ? "series " + (seriesNumber + series) : names.get(series);
                if (!name.isEmpty()) {
                    entries.add(createEntry(name, styled, palettes.get(index).getStyle(series)));
                }
            }
            if (coloring != null && coloring.hasMissingValues()) {
                entries.add(
                        createEntry(MISSING_LABEL, styled, palettes.get(index).getMissingStyle()));
            }
            seriesNumber += hasOwnColors ? names.size() : 0;
            hasUserLabels |= entries.size() > previousCount && (!styled.labels().isEmpty() || coloring != null);
        }
        return Objects.requireNonNullElse(requested, isShared || hasUserLabels || entries.size() > 1)
                ? entries
                : List.of();
    }

    private static Legend.Entry createEntry(String name, StyledLayer styled, SeriesStyle style) {
        return new Legend.Entry(
                TextLine.of(name, Theme.FONT_SIZE), styled.layer().legendSymbol(), style);
    }

    /** Layers with equal categories get equal indices. A layer with a requested or borrowed color uses none. */
    private List<List<Integer>> assignIndices(List<StyledLayer> layers) {
        Set<Integer> reserved = new HashSet<>();
        if (indexByName != null) {
            for (StyledLayer styled : layers) {
                for (String name : styled.legendNames()) {
                    if (!name.isEmpty()
                            && !styled.hasRequestedColor()
                            && styled.layer().paletteUse() == Layer.PaletteUse.OWN) {
                        indexByName.putIfAbsent(name, indexByName.size());
                        reserved.add(indexByName.get(name));
                    }
                }
            }
        }
        Iterator<Integer> unused = Stream.iterate(0, index -> index + 1)
                .filter(index -> !reserved.contains(index))
                .iterator();
        Function<String, Integer> assign =
                name -> indexByName != null && indexByName.containsKey(name) ? indexByName.get(name) : unused.next();
        Map<List<String>, List<Integer>> indicesByCategories = new HashMap<>();
        List<List<Integer>> indices = new ArrayList<>();
        for (int index = 0; index < layers.size(); index++) {
            StyledLayer styled = layers.get(index);
            MarkColoring coloring = styled.coloring();
            if (styled.hasRequestedColor()
                    || styled.layer().paletteUse() == Layer.PaletteUse.NONE
                    || findColorSource(layers, index) != index) {
                indices.add(List.of());
            } else if (coloring != null) {
                indices.add(indicesByCategories.computeIfAbsent(
                        coloring.categories(),
                        _ -> styled.legendNames().stream().map(assign).toList()));
            } else {
                indices.add(styled.legendNames().stream().map(assign).toList());
            }
        }
        return indices;
    }

    /**
     * Returns the index of the layer whose colors the layer at {@code index} uses. A band uses those of the next line
     * layer with as many series, or of the previous one if the panel has its bands after their lines.
     */
    private static int findColorSource(List<StyledLayer> layers, int index) {
        StyledLayer styled = layers.get(index);
        if (styled.layer().paletteUse() != Layer.PaletteUse.BORROWED || styled.hasRequestedColor()) {
            return index;
        }
        int lastBand = IntStream.range(0, layers.size())
                .filter(each -> layers.get(each).layer().paletteUse() == Layer.PaletteUse.BORROWED)
                .max()
                .orElseThrow();
        List<Integer> lines = IntStream.range(0, layers.size())
                .filter(each -> layers.get(each).layer() instanceof LineLayer
                        && layers.get(each).labelCount() == styled.labelCount())
                .boxed()
                .toList();
        if (lines.isEmpty()) {
            return index;
        }
        return lines.getLast() > lastBand
                ? lines.stream().filter(line -> line > index).findFirst().orElseThrow()
                : lines.reversed().stream()
                        .filter(line -> line < index)
                        .findFirst()
                        .orElse(lines.getFirst());
    }
}

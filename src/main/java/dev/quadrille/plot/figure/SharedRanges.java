package dev.quadrille.plot.figure;

import dev.quadrille.plot.axis.AxisHints;
import dev.quadrille.plot.axis.AxisSpec;
import dev.quadrille.plot.axis.ColorScale;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.style.ColorMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives several panels common axis ranges or a common color scale: the panels of a grid, or the frames of an animation. */
public final class SharedRanges {
    private SharedRanges() {}

    /** Returns {@code frames} with the automatic ranges of each panel replaced by their union over all frames. */
    public static List<PlotSpec> shareAcrossFrames(List<PlotSpec> frames) {
        List<List<Figure.Single>> panelsByFrame =
                frames.stream().map(PlotSpec::listPanels).toList();
        int panelCount = panelsByFrame.getFirst().size();
        if (panelsByFrame.stream().anyMatch(panels -> panels.size() != panelCount)) {
            return frames;
        }
        List<List<Figure.Single>> framesByPanel = IntStream.range(0, panelCount)
                .mapToObj(index -> shareColorScale(shareAxes(
                        panelsByFrame.stream().map(panels -> panels.get(index)).toList(), EnumSet.allOf(AxisId.class))))
                .toList();
        return IntStream.range(0, frames.size())
                .mapToObj(frame -> frames.get(frame)
                        .withPanels(framesByPanel.stream()
                                .map(panels -> panels.get(frame))
                                .toList()))
                .toList();
    }

    enum AxisId {
        X,
        Y,
        RIGHT_Y,
        Z;

        AxisSettings select(PanelSettings settings) {
            return switch (this) {
                case X -> settings.x;
                case Y -> settings.y;
                case RIGHT_Y -> settings.rightY;
                case Z -> settings.z;
            };
        }

        @Nullable
        AxisSpec select(PanelAxes axes) {
            return switch (this) {
                case X -> axes.x();
                case Y -> axes.y();
                case RIGHT_Y -> axes.rightY();
                case Z -> axes.z();
            };
        }
    }

    /**
     * Shares the scale, ticks and range of {@code axes}. A panel without a range gets the union of the ranges that
     * the user set, or of the automatic ranges if there is none.
     */
    static List<Figure.Single> shareAxes(List<Figure.Single> panels, Set<AxisId> axes) {
        List<Figure.Single> result = panels;
        for (AxisId axis : axes) {
            AxisSettings common = new AxisSettings();
            panels.forEach(panel -> common.fillFrom(axis.select(panel.settings())));
            common.label = null;
            common.showsGridLines = null;
            common.range = common.range == null
                    ? null
                    : panels.stream()
                            .map(panel -> axis.select(panel.settings()).range)
                            .filter(Objects::nonNull)
                            .reduce(Extent.EMPTY, Extent::union);
            result = fillAxis(result, axis, common);
        }
        List<PanelAxes> automatic = axes.isEmpty()
                ? List.of()
                : result.stream().map(PanelAxes::compute).toList();
        for (AxisId axis : axes) {
            List<AxisSpec> specs = automatic.stream()
                    .map(axis::select)
                    .filter(spec -> spec != null && spec.hasData())
                    .toList();
            AxisSettings common = new AxisSettings();
            common.range =
                    specs.isEmpty() ? null : specs.stream().map(AxisSpec::range).reduce(Extent.EMPTY, Extent::union);
            common.hasDates = specs.stream().anyMatch(spec -> spec.type() == AxisHints.ValueType.DATE);
            result = fillAxis(result, axis, common);
        }
        return result;
    }

    /** Gives all panels the first color map and color range that the user set, or else a range that covers all data. */
    static List<Figure.Single> shareColorScale(List<Figure.Single> panels) {
        ColorMap map = panels.stream()
                .map(panel -> panel.settings().colorMap)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        List<Optional<Extent>> extents =
                panels.stream().map(ChartBuilder::computeColorExtent).toList();
        Extent data = extents.stream().flatMap(Optional::stream).reduce(Extent.EMPTY, Extent::union);
        Extent range = panels.stream()
                .map(panel -> panel.settings().colorRange)
                .filter(Objects::nonNull)
                .reduce(Extent::union)
                .orElseGet(() -> ColorScale.fromData(data, map).range());
        return IntStream.range(0, panels.size())
                .mapToObj(index -> extents.get(index).isEmpty()
                        ? panels.get(index)
                        : panels.get(index).withSettings("shareColorBar", settings -> {
                            settings.colorRange = range;
                            settings.colorMap = map;
                        }))
                .toList();
    }

    private static List<Figure.Single> fillAxis(List<Figure.Single> panels, AxisId axis, AxisSettings defaults) {
        return panels.stream()
                .map(panel -> panel.withSettings(
                        axis == AxisId.X ? "shareX" : "shareY",
                        settings -> axis.select(settings).fillFrom(defaults)))
                .toList();
    }
}

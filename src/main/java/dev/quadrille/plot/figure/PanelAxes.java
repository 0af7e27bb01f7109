package dev.quadrille.plot.figure;

import dev.quadrille.plot.axis.AxisHints;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.AxisSpec;
import dev.quadrille.plot.axis.DataBounds;
import dev.quadrille.plot.axis.DateTicks;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.input.PlotArguments;
import dev.quadrille.plot.layer.Layer3D;
import dev.quadrille.plot.layer.RasterLayer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The axes of a panel, computed from its layers and settings.
 *
 * @param rightY null without a second y axis
 * @param z null for a 2-D panel
 */
record PanelAxes(
        AxisSpec x,
        AxisSpec y,
        @Nullable AxisSpec rightY,
        @Nullable AxisSpec z) {

    static PanelAxes compute(Figure.Single panel) {
        PanelSettings settings = panel.settings();
        List<StyledLayer> layers = panel.layers();
        List<DataBounds> bounds = layers.stream()
                .map(styled -> styled.layer()
                        .bounds(settings.x.scale, (styled.usesRightAxis() ? settings.rightY : settings.y).scale))
                .toList();
        AxisSpec x = createSpec(
                settings.x,
                layers.stream().map(StyledLayer::xHints).toList(),
                bounds.stream().map(DataBounds::x).toList(),
                false);
        AxisSpec y = computeYAxis(panel, bounds, false);
        if (panel.is3D()) {
            List<Layer3D> layers3D =
                    layers.stream().map(styled -> (Layer3D) styled.layer()).toList();
            return new PanelAxes(
                    x,
                    y,
                    null,
                    createSpec(
                            settings.z,
                            layers3D.stream().map(Layer3D::zHints).toList(),
                            layers3D.stream()
                                    .map(layer -> layer.computeZExtent(settings.z.scale))
                                    .toList(),
                            false));
        }
        if (panel.hasEqualAxes() && !(panel.baseLayer() instanceof RasterLayer)) {
            x = x.withRange(AxisRanges.limitAspectRatio(settings.x, x.range(), settings.y, y.range()));
            y = y.withRange(AxisRanges.limitAspectRatio(settings.y, y.range(), settings.x, x.range()));
        }
        return new PanelAxes(x, y, panel.hasRightAxis() ? computeYAxis(panel, bounds, true) : null, null);
    }

    /** If the user limited x, an automatic y range covers only the visible data, unless there is none. */
    private static AxisSpec computeYAxis(Figure.Single panel, List<DataBounds> bounds, boolean isRight) {
        AxisSettings xSettings = panel.settings().x;
        AxisSettings settings = isRight ? panel.settings().rightY : panel.settings().y;
        Extent xRange = xSettings.range;
        List<AxisHints> hints = new ArrayList<>();
        List<Extent> extents = new ArrayList<>();
        List<Extent> visibleExtents = new ArrayList<>();
        for (int index = 0; index < bounds.size(); index++) {
            StyledLayer styled = panel.layers().get(index);
            DataBounds layerBounds = bounds.get(index);
            if (styled.usesRightAxis() == isRight) {
                hints.add(styled.yHints());
                extents.add(layerBounds.y());
                visibleExtents.add(
                        xRange == null
                                        || settings.range != null
                                        || xRange.union(layerBounds.x()).equals(xRange)
                                ? layerBounds.y()
                                : styled.layer()
                                        .computeYExtentWithin(xRange, xSettings.scale, settings.scale)
                                        .orElse(layerBounds.y()));
            }
        }
        boolean originAtTop = !isRight
                && panel.baseLayer() instanceof RasterLayer raster
                && raster.grid().originAtTop();
        return createSpec(
                settings,
                hints,
                visibleExtents.stream().allMatch(Extent::isEmpty) ? extents : visibleExtents,
                originAtTop);
    }

    /** The first layer determines the ticks. The label is the user's, or else the layers' if they all agree on it. */
    private static AxisSpec createSpec(
            AxisSettings settings, List<AxisHints> hints, List<Extent> extents, boolean isAlwaysReversed) {
        List<String> labels = hints.stream()
                .map(AxisHints::label)
                .filter(label -> !label.isEmpty())
                .distinct()
                .toList();
        String label = Objects.requireNonNullElse(settings.label, labels.size() == 1 ? labels.getFirst() : "");
        Extent range = AxisRanges.computeRange(settings, hints, extents);
        boolean hasDates = settings.hasDates
                || (settings.scale == AxisScale.LINEAR
                        && hints.stream().anyMatch(each -> each.type() == AxisHints.ValueType.DATE));
        if (hasDates && range.magnitude() > DateTicks.MAX_DAYS) {
            throw PlotArguments.badArgument(
                    "xDates",
                    "x must hold days since 1970, but its range is " + range.low() + " to " + range.high()
                            + "; divide seconds by 86400, or milliseconds by 86400000");
        }
        List<String> categories =
                settings.scale == AxisScale.LOG ? List.of() : hints.getFirst().categories();
        boolean usesCategories = settings.tickValues == null && !categories.isEmpty();
        return new AxisSpec(
                settings.scale,
                range,
                !extents.stream().allMatch(Extent::isEmpty),
                settings.isReversed || isAlwaysReversed,
                settings.hidesLabels ? "" : label,
                hasDates
                        ? AxisHints.ValueType.DATE
                        : hints.getFirst().type() == AxisHints.ValueType.DATE
                                ? AxisHints.ValueType.NUMBER
                                : hints.getFirst().type(),
                usesCategories
                        ? IntStream.range(0, categories.size())
                                .asDoubleStream()
                                .boxed()
                                .toList()
                        : settings.tickValues,
                usesCategories ? categories : settings.tickLabels);
    }
}

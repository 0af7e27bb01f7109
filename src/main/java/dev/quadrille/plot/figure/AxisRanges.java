package dev.quadrille.plot.figure;

import dev.quadrille.plot.axis.AxisHints;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.Extent;
import java.util.List;

/** Computes the range of an axis from the data extents and the user's settings. */
final class AxisRanges {
    private static final double PADDING = 0.04;

    /** Maximum aspect ratio of a data area with equal axes and automatic ranges. */
    private static final double MAX_ASPECT_RATIO = 3;

    private AxisRanges() {}

    /** Returns {@code settings.range} if it is set, otherwise the padded union of {@code extents}. */
    static Extent computeRange(AxisSettings settings, List<AxisHints> hints, List<Extent> extents) {
        if (settings.range != null) {
            return settings.range;
        }
        Extent data = extents.stream().reduce(Extent.EMPTY, Extent::union).toNonDegenerate(settings.scale);
        Extent padded = data.padded(settings.scale, PADDING);
        double low = padded.low();
        double high = padded.high();
        for (int index = 0; index < hints.size(); index++) {
            AxisHints.Padding padding = hints.get(index).padding();
            low = isUnpadded(padding, extents.get(index).low(), data.low()) ? data.low() : low;
            high = isUnpadded(padding, extents.get(index).high(), data.high()) ? data.high() : high;
        }
        boolean hasCategories =
                hints.getFirst().padding() == AxisHints.Padding.HALF_STEP && settings.scale == AxisScale.LINEAR;
        return hasCategories
                ? new Extent(-0.5, Math.max(high, hints.getFirst().categories().size() - 0.5))
                : new Extent(low, high);
    }

    /**
     * Expands an automatic {@code range} until the aspect ratio with equal axes is at most {@code MAX_ASPECT_RATIO}.
     */
    static Extent limitAspectRatio(AxisSettings settings, Extent range, AxisSettings otherSettings, Extent otherRange) {
        double length = settings.scale.forward(range.high()) - settings.scale.forward(range.low());
        double minLength =
                (otherSettings.scale.forward(otherRange.high()) - otherSettings.scale.forward(otherRange.low()))
                        / MAX_ASPECT_RATIO;
        return settings.range == null && length < minLength
                ? range.padded(settings.scale, (minLength / length - 1) / 2)
                : range;
    }

    private static boolean isUnpadded(AxisHints.Padding padding, double layerEnd, double dataEnd) {
        return layerEnd == dataEnd
                && (padding == AxisHints.Padding.TIGHT || (padding == AxisHints.Padding.FROM_ZERO && dataEnd == 0));
    }
}

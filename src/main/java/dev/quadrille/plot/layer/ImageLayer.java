package dev.quadrille.plot.layer;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.DataCanvas;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.data.BlockDownsampler;
import dev.quadrille.plot.data.RasterGrid;
import dev.quadrille.plot.style.ColorMap;
import dev.quadrille.plot.style.StyleProperty;
import java.util.List;
import java.util.Objects;

/**
 * Draws an image from one grayscale channel, or from red, green and blue channels.
 *
 * @param nominalRange the values of black and white, unless the data exceeds it by more than {@code MAX_OVERSHOOT}
 */
public record ImageLayer(List<Matrix> channels, Extent nominalRange, RasterGrid grid) implements RasterLayer {
    /** Compression and filtering cause overshoot. Values within this fraction of the nominal range are clipped. */
    private static final double MAX_OVERSHOOT = 0.5;

    @Override
    public String kind() {
        return "image";
    }

    @Override
    public List<StyleProperty<?>> styleProperties() {
        return List.of(StyleProperty.OPACITY);
    }

    @Override
    public void draw(DataCanvas canvas, LayerPalette palette) {
        Extent range = Objects.requireNonNullElseGet(palette.requestedRange(), this::computeAutomaticRange);
        BlockDownsampler blocks = BlockDownsampler.forVisibleRange(grid, canvas);
        List<double[]> means = channels.stream().map(blocks::computeMeans).toList();
        int alpha = palette.getStyle(0).getPaint(1).getAlpha();
        ColorMap map = channels.size() == 1 ? palette.scale().map() : null;
        blocks.paint(grid, canvas, block -> {
            if (map != null && !Double.isNaN(means.getFirst()[block])) {
                return alpha << 24 | (map.argb(range.normalize(means.getFirst()[block])) & 0xFFFFFF);
            }
            int argb = alpha;
            for (int channel = 0; channel < 3; channel++) {
                double value = means.get(channel % means.size())[block];
                if (Double.isNaN(value)) {
                    return 0;
                }
                argb = argb << Byte.SIZE | (int) Math.round(255 * Math.clamp(range.normalize(value), 0, 1));
            }
            return argb;
        });
    }

    private Extent computeAutomaticRange() {
        Extent data = channels.stream()
                .map(channel -> Extent.of(channel, AxisScale.LINEAR))
                .reduce(Extent.EMPTY, Extent::union);
        Extent allowed = nominalRange.padded(AxisScale.LINEAR, MAX_OVERSHOOT);
        return allowed.union(data).equals(allowed) ? nominalRange : data.toNonDegenerate(AxisScale.LINEAR);
    }
}

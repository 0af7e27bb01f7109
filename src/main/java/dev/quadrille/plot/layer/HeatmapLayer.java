package dev.quadrille.plot.layer;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.AxisTransform;
import dev.quadrille.plot.axis.ColorScale;
import dev.quadrille.plot.axis.DataCanvas;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.axis.NumberLabels;
import dev.quadrille.plot.data.BlockDownsampler;
import dev.quadrille.plot.data.RasterGrid;
import dev.quadrille.plot.style.StyleProperty;
import dev.quadrille.plot.style.Theme;
import dev.quadrille.plot.text.TextLine;
import java.awt.Color;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Draws each element in the color of its value, and annotates it with the value if the text fits. */
public record HeatmapLayer(Matrix matrix, RasterGrid grid) implements RasterLayer {
    private static final double MAX_SQUARE_ASPECT_RATIO = 1.5;
    private static final double MIN_ANNOTATED_PIXELS = 15;
    private static final double MAX_TEXT_WIDTH_FRACTION = 0.8;
    private static final float MIN_FONT_SIZE = 8;
    private static final int DARK_LUMA_THRESHOLD = 140;

    @Override
    public String kind() {
        return "heatmap";
    }

    @Override
    public List<StyleProperty<?>> styleProperties() {
        return List.of(StyleProperty.OPACITY);
    }

    @Override
    public boolean prefersEqualAxes() {
        return grid.hasAspectRatioWithin(MAX_SQUARE_ASPECT_RATIO);
    }

    @Override
    public Optional<Extent> colorExtent() {
        return Optional.of(Extent.of(matrix, AxisScale.LINEAR));
    }

    @Override
    public void draw(DataCanvas canvas, LayerPalette palette) {
        BlockDownsampler blocks = BlockDownsampler.forVisibleRange(grid, canvas);
        double[] means = blocks.computeMeans(matrix);
        int alphaMask = palette.getStyle(0).getPaint(1).getAlpha() << 24 | 0xFFFFFF;
        blocks.paint(grid, canvas, block -> palette.scale().argb(means[block]) & alphaMask);
        double width = computeElementSize(grid.x(), canvas.x());
        double height = computeElementSize(grid.y(), canvas.y());
        if (Math.min(width, height) >= MIN_ANNOTATED_PIXELS && !blocks.isEmpty()) {
            annotate(canvas, blocks, means, palette.scale(), width);
        }
    }

    private void annotate(
            DataCanvas canvas, BlockDownsampler blocks, double[] values, ColorScale scale, double elementWidth) {
        double magnitude = Extent.of(Arrays.stream(values), AxisScale.LINEAR).magnitude();
        boolean allIntegers = Arrays.stream(values).allMatch(value -> Double.isNaN(value) || value == Math.rint(value));
        List<TextLine> texts = Arrays.stream(values)
                .mapToObj(value -> TextLine.of(
                        Double.isNaN(value) ? "" : NumberLabels.formatAnnotation(value, magnitude, allIntegers),
                        Theme.FONT_SIZE))
                .toList();
        float fontSize = (float) Math.min(
                Theme.FONT_SIZE, Theme.FONT_SIZE * MAX_TEXT_WIDTH_FRACTION * elementWidth / TextLine.maxWidth(texts));
        if (fontSize < MIN_FONT_SIZE) {
            return;
        }
        int width = blocks.cols().blockCount();
        for (int block = 0; block < values.length; block++) {
            int row = block / width;
            double x = canvas.x()
                    .toPixel(grid.x().toCoordinate((double) blocks.cols().first() + block % width));
            double y = canvas.y()
                    .toPixel(grid.y().toCoordinate((double) blocks.rows().first() + row));
            double luma = Theme.computeLuma(scale.color(values[block]));
            canvas.graphics().setColor(luma < DARK_LUMA_THRESHOLD ? Color.WHITE : Theme.DEFAULT.textColor());
            if (canvas.area().contains(x, y)) {
                texts.get(block).withSize(fontSize).draw(canvas.graphics(), x, y, 0.5);
            }
        }
    }

    /** Returns the size of one element in pixels, or 0 on a log axis, where the size varies. */
    private static double computeElementSize(RasterGrid.GridAxis gridAxis, AxisTransform axis) {
        return axis.scale() == AxisScale.LOG
                ? 0
                : axis.length() * Math.abs(gridAxis.step()) / axis.range().length();
    }
}

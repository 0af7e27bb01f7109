package dev.quadrille.plot.layer;

import static dev.quadrille.plot.data.MarchingSquares.lerp;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.AxisTransform;
import dev.quadrille.plot.axis.ColorScale;
import dev.quadrille.plot.axis.DataBounds;
import dev.quadrille.plot.axis.DataCanvas;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.axis.Ticks;
import dev.quadrille.plot.data.BlockDownsampler;
import dev.quadrille.plot.data.MarchingSquares;
import dev.quadrille.plot.data.RasterGrid;
import dev.quadrille.plot.style.SeriesStyle;
import dev.quadrille.plot.style.StyleProperty;
import java.awt.geom.AffineTransform;
import java.awt.geom.Path2D;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Draws isolines at round levels. As the first layer of a panel, it also fills the bands between them. */
public record ContourLayer(Matrix values, RasterGrid grid) implements RasterLayer {
    private static final int MAX_BANDS = 16;

    /** Returns the distance between consecutive levels for data in {@code range}. */
    public static double computeLevelStep(Extent range) {
        return Ticks.roundStep(range.high() / MAX_BANDS - range.low() / MAX_BANDS)
                .doubleValue();
    }

    @Override
    public String kind() {
        return "contour";
    }

    @Override
    public List<StyleProperty<?>> styleProperties() {
        return List.of(StyleProperty.COLOR, StyleProperty.OPACITY, StyleProperty.LINE_WIDTH);
    }

    @Override
    public boolean prefersEqualAxes() {
        return false;
    }

    @Override
    public DataBounds bounds(AxisScale xScale, AxisScale yScale) {
        return new DataBounds(grid.x().extent(xScale, 0), grid.y().extent(yScale, 0));
    }

    @Override
    public Optional<Extent> colorExtent() {
        return Optional.of(Extent.of(values, AxisScale.LINEAR));
    }

    @Override
    public void draw(DataCanvas canvas, LayerPalette palette) {
        BlockDownsampler blocks = BlockDownsampler.forVisibleRange(grid, canvas);
        if (blocks.isEmpty()) {
            return;
        }
        double[][] field = interpolate(canvas, blocks);
        ColorScale scale = palette.scale();
        if (palette.isBaseLayer()) {
            canvas.paintPixels((row, column) ->
                    Double.isNaN(field[row][column]) ? 0 : palette.scale().argb(field[row][column]));
        } else {
            Extent range = Extent.of(values, AxisScale.LINEAR).toNonDegenerate(AxisScale.LINEAR);
            scale = new ColorScale(range, computeLevelStep(range), null);
        }
        SeriesStyle style = palette.getStyle(0);
        Path2D lines = new Path2D.Float();
        for (BigDecimal level : Ticks.multiples(scale.range(), BigDecimal.valueOf(scale.bandWidth()))) {
            MarchingSquares.appendIsoline(field, level.doubleValue(), lines);
        }
        lines.transform(AffineTransform.getScaleInstance(
                canvas.area().getWidth() / field[0].length, canvas.area().getHeight() / field.length));
        lines.transform(AffineTransform.getTranslateInstance(
                canvas.area().getX(), canvas.area().getY()));
        canvas.graphics().setColor(style.getPaint(palette.isBaseLayer() ? 0.55 : 0.8));
        canvas.graphics().setStroke(style.createStroke(palette.isBaseLayer() ? 0.7 : 1));
        canvas.graphics().draw(lines);
    }

    /**
     * Returns the value at each device pixel, interpolated bilinearly between block centers; NaN outside the matrix.
     */
    private double[][] interpolate(DataCanvas canvas, BlockDownsampler blocks) {
        double[] means = blocks.computeMeans(values);
        double[] rowPositions = computeBlockPositions(grid.y(), blocks.rows(), canvas.y());
        double[] columnPositions = computeBlockPositions(grid.x(), blocks.cols(), canvas.x());
        int width = blocks.cols().blockCount();
        double[][] field = new double[rowPositions.length][columnPositions.length];
        for (int row = 0; row < rowPositions.length; row++) {
            int upperRowOffset = (int) rowPositions[row] * width;
            int lowerRowOffset = (int) Math.ceil(rowPositions[row]) * width;
            double rowFraction = rowPositions[row] - (int) rowPositions[row];
            for (int column = 0; column < columnPositions.length; column++) {
                int left = (int) columnPositions[column];
                int right = (int) Math.ceil(columnPositions[column]);
                double columnFraction = columnPositions[column] - left;
                field[row][column] = lerp(
                        lerp(means[upperRowOffset + left], means[upperRowOffset + right], columnFraction),
                        lerp(means[lowerRowOffset + left], means[lowerRowOffset + right], columnFraction),
                        rowFraction);
            }
        }
        return field;
    }

    private static double[] computeBlockPositions(
            RasterGrid.GridAxis gridAxis, BlockDownsampler.AxisPartition partition, AxisTransform axis) {
        return Arrays.stream(axis.samplePixelCenters())
                .map(gridAxis::toIndex)
                .map(index -> index < 0 || index > gridAxis.count() - 1
                        ? Double.NaN
                        : Math.clamp(
                                (index - partition.first() - (partition.blockSize() - 1) / 2.0) / partition.blockSize(),
                                0,
                                partition.blockCount() - 1))
                .toArray();
    }
}

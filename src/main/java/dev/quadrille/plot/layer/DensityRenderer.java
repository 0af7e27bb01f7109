package dev.quadrille.plot.layer;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixFactory;
import dev.quadrille.plot.axis.DataCanvas;
import dev.quadrille.plot.data.PointSeries;
import dev.quadrille.plot.input.PlotMatrices;
import dev.quadrille.plot.style.SeriesStyle;
import java.awt.Color;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Draws a large scatter plot as an image. The device computes the count and color sum for each logical pixel. A pixel
 * gets the mean color, with an opacity that grows with the logarithm of the count. An isolated point remains visible.
 */
final class DensityRenderer {
    private static final double MIN_OPACITY = 0.42;

    private static final double MIN_COLORED_OPACITY = 0.6;

    /** The fraction by which the densest pixel of a single uncolored series is darkened. */
    private static final double MAX_DARKENING = 0.55;

    /** The number of image pixels along one side of a bin. */
    private static final int SAMPLES_PER_BIN = 2;

    /** Separable kernel that distributes a bin over the adjacent image pixels. */
    private static final float[] SPLAT_KERNEL = {0.25f, 0.75f, 0.75f, 0.25f};

    private final int width;
    private final int height;

    private DensityRenderer(DataCanvas canvas) {
        width = (int) Math.ceil(canvas.x().length());
        height = (int) Math.ceil(canvas.y().length());
    }

    static void draw(PointSeries points, DataCanvas canvas, LayerPalette palette) {
        MarkColoring coloring = palette.coloring();
        if (coloring == null && points.seriesCount() == 1) {
            drawSingleColor(points, canvas, palette.getStyle(0));
            return;
        }
        if (coloring != null && coloring.hasMissingValues()) {
            Matrix missingY = PlotMatrices.fillUnless(coloring.values().isNaN(), points.y(), Double.NaN);
            drawSingleColor(new PointSeries(points.x(), missingY), canvas, palette.getMissingStyle());
        }
        DensityRenderer density = new DensityRenderer(canvas);
        Matrix binIndices = density.computeBinIndices(points, canvas, coloring);
        float[] counts = density.countPoints(binIndices);
        List<float[]> sums = getColorChannels(points, palette).stream()
                .map(values -> density.splat(density.sumByBin(values, binIndices)))
                .toList();
        density.paint(
                canvas,
                counts,
                MIN_COLORED_OPACITY,
                palette.getMissingStyle(),
                (pixel, _) -> sums.size() == 1
                        ? palette.scale().argb(sums.getFirst()[pixel] / counts[pixel])
                        : packRgb(
                                sums.get(0)[pixel] / counts[pixel],
                                sums.get(1)[pixel] / counts[pixel],
                                sums.get(2)[pixel] / counts[pixel]));
    }

    static void drawSingleColor(PointSeries points, DataCanvas canvas, SeriesStyle style) {
        DensityRenderer density = new DensityRenderer(canvas);
        float[] counts = density.countPoints(density.computeBinIndices(points, canvas, null));
        double maxDarkening = style.theme().isDark() ? 0 : MAX_DARKENING;
        density.paint(
                canvas,
                counts,
                MIN_OPACITY,
                style,
                (_, relativeDensity) -> darken(style.color(), 1 - maxDarkening * relativeDensity * relativeDensity));
    }

    private interface PixelColors {
        int getRgb(int pixel, double relativeDensity);
    }

    private float[] countPoints(Matrix binIndices) {
        return splat(
                sumByBin(PlotMatrices.snapshot(MatrixFactory.full(binIndices.rows(), 1, 1, DType.I32)), binIndices));
    }

    /** Paints the pixels that have a count. Only the opacity of {@code style} is used. */
    private void paint(DataCanvas canvas, float[] counts, double minOpacity, SeriesStyle style, PixelColors colors) {
        double logMaxCount = Math.log(Math.max(
                2,
                IntStream.range(0, counts.length)
                        .mapToDouble(pixel -> counts[pixel])
                        .max()
                        .orElse(0)));
        int maxAlpha = style.getPaint(1).getAlpha();
        DataCanvas.paintImage(
                canvas.graphics(), canvas.area(), width * SAMPLES_PER_BIN, height * SAMPLES_PER_BIN, (row, column) -> {
                    int pixel = row * width * SAMPLES_PER_BIN + column;
                    float count = counts[pixel];
                    if (count == 0) {
                        return 0;
                    }
                    double relativeDensity = Math.log(Math.max(1, count)) / logMaxCount;
                    double opacity = Math.min(1, 3 * count) * Math.min(1, minOpacity + 0.8 * relativeDensity);
                    return (int) (maxAlpha * opacity) << 24 | (colors.getRgb(pixel, relativeDensity) & 0xFFFFFF);
                });
    }

    /** Returns the bin index of every point of every series, as one column. */
    private Matrix computeBinIndices(PointSeries points, DataCanvas canvas, @Nullable MarkColoring coloring) {
        Matrix column = canvas.x().toPixelOffsets(points.xValues());
        Matrix row = canvas.y().toPixelOffsets(points.y());
        Matrix inside =
                row.ge(0.0).and(row.le((double) height)).and(column.ge(0.0)).and(column.le((double) width));
        Matrix bin = row.floor()
                .minimum(height - 1.0)
                .mul((double) width)
                .add(column.floor().minimum(width - 1.0));
        Matrix valid = coloring == null ? inside : inside.and(coloring.values().isFinite());
        return PlotMatrices.maskBinIndices(bin, valid, width * height).flatten().eval();
    }

    /** Returns the per-point values to average in each bin: the color scale input, or red, green and blue. */
    private static List<Matrix> getColorChannels(PointSeries points, LayerPalette palette) {
        MarkColoring coloring = palette.coloring();
        if (coloring != null && coloring.isNumeric()) {
            return List.of(coloring.values());
        }
        int count =
                coloring == null ? points.seriesCount() : coloring.categories().size();
        Matrix codes = coloring == null
                ? PlotMatrices.indexColumn(points.y().size()).mod((double) count)
                : PlotMatrices.fillUnless(coloring.values().isFinite(), coloring.values(), 0);
        return IntStream.of(16, 8, 0)
                .mapToObj(shift -> IntStream.range(0, count)
                        .mapToDouble(code -> palette.getStyle(code).color().getRGB() >> shift & 0xFF)
                        .toArray())
                .map(channel ->
                        PlotMatrices.snapshot(MatrixFactory.column(channel)).takeRows(codes.to(DType.I64)))
                .toList();
    }

    private double[] sumByBin(Matrix values, Matrix binIndices) {
        return Arrays.copyOf(
                values.groupSum(binIndices, (long) width * height + 1).toVector(), width * height);
    }

    /** Upsamples {@code bins} to device pixels with {@code SPLAT_KERNEL}. */
    private float[] splat(double[] bins) {
        int imageWidth = width * SAMPLES_PER_BIN;
        int imageHeight = height * SAMPLES_PER_BIN;
        float[] image = new float[imageWidth * imageHeight];
        int kernelPadding = (SPLAT_KERNEL.length - SAMPLES_PER_BIN) / 2;
        for (int bin = 0; bin < bins.length; bin++) {
            if (bins[bin] == 0) {
                continue;
            }
            int top = bin / width * SAMPLES_PER_BIN - kernelPadding;
            int left = bin % width * SAMPLES_PER_BIN - kernelPadding;
            for (int row = Math.max(0, top); row < Math.min(imageHeight, top + SPLAT_KERNEL.length); row++) {
                for (int column = Math.max(0, left);
                        column < Math.min(imageWidth, left + SPLAT_KERNEL.length);
                        column++) {
                    image[row * imageWidth + column] +=
                            (float) bins[bin] * SPLAT_KERNEL[row - top] * SPLAT_KERNEL[column - left];
                }
            }
        }
        return image;
    }

    private static int darken(Color color, double brightness) {
        return packRgb(brightness * color.getRed(), brightness * color.getGreen(), brightness * color.getBlue());
    }

    private static int packRgb(double red, double green, double blue) {
        return (int) red << 16 | (int) green << 8 | (int) blue;
    }
}

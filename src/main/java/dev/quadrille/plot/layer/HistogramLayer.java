package dev.quadrille.plot.layer;

import dev.quadrille.matrix.Matrix;
import dev.quadrille.plot.axis.AxisHints;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.DataBounds;
import dev.quadrille.plot.axis.DataCanvas;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.data.HistogramBins;
import dev.quadrille.plot.input.PlotMatrices;
import dev.quadrille.plot.style.LineStyle;
import dev.quadrille.plot.style.SeriesStyle;
import dev.quadrille.plot.style.StyleProperty;
import dev.quadrille.plot.style.Theme;
import java.awt.Graphics2D;
import java.awt.geom.Line2D;
import java.awt.geom.Path2D;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Draws a histogram of each column of {@code values}, over shared bins. */
public final class HistogramLayer implements Layer2D {
    private static final double MIN_SEPARATED_BAR_WIDTH = 4;

    private final Matrix values;
    private final Function<AxisScale, SeriesCounts> counter;
    private final Map<AxisScale, SeriesCounts> countsByScale = new ConcurrentHashMap<>();

    /** The bins, and the counts of each series. */
    public record SeriesCounts(HistogramBins bins, List<double[]> counts) {}

    /** {@code values} gives the number and the names of the series, and {@code counter} their counts. */
    public HistogramLayer(Matrix values, Function<AxisScale, SeriesCounts> counter) {
        this.values = values;
        this.counter = counter;
    }

    /** Counts {@code values} in the bins that {@code binning} gives for the scale of the x axis. */
    public static HistogramLayer countLocally(Matrix values, Function<AxisScale, HistogramBins> binning) {
        return new HistogramLayer(values, scale -> {
            values.eval();
            HistogramBins bins = binning.apply(scale);
            return new SeriesCounts(
                    bins,
                    LongStream.range(0, values.cols())
                            .mapToObj(column -> bins.countValues(values.col(column)))
                            .toList());
        });
    }

    SeriesCounts getBinCounts(AxisScale scale) {
        return countsByScale.computeIfAbsent(scale, counter);
    }

    @Override
    public String kind() {
        return "histogram";
    }

    @Override
    public DataBounds bounds(AxisScale xScale, AxisScale yScale) {
        SeriesCounts histogram = getBinCounts(xScale);
        Extent heights = Extent.of(histogram.counts.stream().flatMapToDouble(Arrays::stream), yScale);
        return new DataBounds(
                new Extent(histogram.bins.edge(0), histogram.bins.edge(histogram.bins.count())),
                BarLayer.withBaseline(heights, yScale));
    }

    @Override
    public Optional<Extent> computeYExtentWithin(Extent xRange, AxisScale xScale, AxisScale yScale) {
        SeriesCounts histogram = getBinCounts(xScale);
        DoubleStream visibleCounts = histogram.counts.stream()
                .flatMapToDouble(counts -> IntStream.range(0, counts.length)
                        .filter(bin -> xRange.intersects(histogram.bins.edge(bin), histogram.bins.edge(bin + 1)))
                        .mapToDouble(bin -> counts[bin]));
        return Optional.of(BarLayer.withBaseline(Extent.of(visibleCounts, yScale), yScale));
    }

    @Override
    public List<StyleProperty<?>> styleProperties() {
        return StyleProperty.OF_LINES;
    }

    @Override
    public AxisHints xHints() {
        return AxisHints.numeric(PlotMatrices.getVectorName(values));
    }

    @Override
    public AxisHints yHints() {
        return AxisHints.of("count", AxisHints.ValueType.INTEGER).withPadding(AxisHints.Padding.FROM_ZERO);
    }

    @Override
    public List<String> seriesNames() {
        return PlotMatrices.getColumnNames(values);
    }

    @Override
    public void draw(DataCanvas canvas, LayerPalette palette) {
        SeriesCounts histogram = getBinCounts(canvas.x().scale());
        for (int series = 0; series < histogram.counts.size(); series++) {
            double[] counts = histogram.counts.get(series);
            Path2D outline = createOutline(canvas, histogram.bins, counts);
            Graphics2D graphics = canvas.graphics();
            SeriesStyle style = palette.getStyle(series);
            // The fill is translucent, because histograms may overlap.
            graphics.setColor(style.getPaint(histogram.counts.size() == 1 ? 0.55 : 0.35));
            graphics.fill(outline);
            if (histogram.counts.size() == 1) {
                drawSeparators(canvas, histogram.bins, counts, palette.theme());
            }
            if (style.getLineStyle() != LineStyle.NONE) {
                graphics.setColor(style.color());
                graphics.setStroke(style.createStroke(1.2));
                graphics.draw(outline);
            }
        }
    }

    private static Path2D createOutline(DataCanvas canvas, HistogramBins bins, double[] counts) {
        Path2D outline = new Path2D.Double();
        double baseline = countToPixel(canvas, 0);
        for (int bin = 0; bin < counts.length; bin++) {
            if (counts[bin] == 0) {
                continue;
            }
            double left = canvas.x().toClampedPixel(bins.edge(bin));
            double right = canvas.x().toClampedPixel(bins.edge(bin + 1));
            if (bin == 0 || counts[bin - 1] == 0) {
                outline.moveTo(left, baseline);
            }
            outline.lineTo(left, countToPixel(canvas, counts[bin]));
            outline.lineTo(right, countToPixel(canvas, counts[bin]));
            if (bin == counts.length - 1 || counts[bin + 1] == 0) {
                outline.lineTo(right, baseline);
            }
        }
        return outline;
    }

    /** Draws a separator between adjacent bars that are at least {@code MIN_SEPARATED_BAR_WIDTH} pixels wide. */
    private static void drawSeparators(DataCanvas canvas, HistogramBins bins, double[] counts, Theme theme) {
        canvas.graphics().setColor(Theme.withOpacity(theme.background(), 0.7));
        canvas.graphics().setStroke(Theme.HAIRLINE);
        for (int bin = 1; bin < counts.length; bin++) {
            double x = canvas.x().toClampedPixel(bins.edge(bin));
            double lowerCount = Math.min(counts[bin - 1], counts[bin]);
            if (lowerCount > 0
                    && Math.abs(x - canvas.x().toClampedPixel(bins.edge(bin - 1))) >= MIN_SEPARATED_BAR_WIDTH) {
                canvas.graphics()
                        .draw(new Line2D.Double(x, countToPixel(canvas, 0), x, countToPixel(canvas, lowerCount)));
            }
        }
    }

    private static double countToPixel(DataCanvas canvas, double count) {
        return Math.clamp(
                canvas.y().toClampedPixel(count),
                canvas.area().getMinY() - 2,
                canvas.area().getMaxY() + 2);
    }
}

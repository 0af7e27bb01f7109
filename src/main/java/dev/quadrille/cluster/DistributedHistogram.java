package dev.quadrille.cluster;

import dev.quadrille.cluster.stats.PartialExtrema;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Leaves;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.plot.Plot;
import dev.quadrille.plot.PlotFactory;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.data.HistogramBins;
import dev.quadrille.plot.input.PlotMatrices;
import dev.quadrille.plot.layer.HistogramLayer;
import dev.quadrille.session.Session;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The histogram of a distributed matrix, with the bins of a local one. One pass finds the range, and a second counts. */
public final class DistributedHistogram {
    private DistributedHistogram() {}

    /** @param binCount null for automatic bins */
    public static Plot create(DistributedMatrix data, @Nullable Integer binCount) {
        if (binCount != null) {
            PlotFactory.checkBinCount(binCount);
        }
        Matrix empty = data.getPlan().createEmpty();
        boolean isPooled = PlotFactory.isPooled(empty);
        return PlotFactory.hist(
                isPooled ? empty.flatten() : empty, scale -> countValues(data, binCount, isPooled, scale));
    }

    private static HistogramLayer.SeriesCounts countValues(
            DistributedMatrix data, @Nullable Integer binCount, boolean isPooled, AxisScale scale) {
        DistributedMatrix values = data.map(block -> block.to(DType.F64).withColumnNames());
        double[] maxima = values.map(block -> listExtrema(block, scale))
                .getPlan()
                .<PartialExtrema>reduce("hist", 0, results -> PartialExtrema.of(results.getFirst(), true))
                .map(total -> total.values().read().toVector())
                .orElse(new double[] {Double.NEGATIVE_INFINITY, Double.NEGATIVE_INFINITY, 0});
        Extent extent = new Extent(-maxima[0], maxima[1]);
        HistogramBins bins = binCount != null
                ? HistogramBins.withCount(extent, data.dtype(), scale, binCount)
                : HistogramBins.automatic(
                        extent, data.rows() * (isPooled ? data.cols() : 1), () -> maxima[2] == 0, data.dtype(), scale);
        // Each series has its own bins, followed by one for the invalid elements.
        int stride = bins.count() + 1;
        int seriesCount = isPooled ? 1 : (int) data.cols();
        Matrix offsets = Matrix.of(Leaves.iota(Session.current().device("cpu"), 1, seriesCount))
                .mul(stride);
        double[] counts = new BlockSum(
                        "hist",
                        values.getPlan(),
                        block -> List.of(PlotMatrices.maskBinIndices(
                                        bins.computeBinIndices(block), scale.isValid(block), bins.count())
                                .add(offsets)
                                .flatten()
                                .bincount((long) seriesCount * stride)))
                .compute()
                .getFirst()
                .toVector();
        return new HistogramLayer.SeriesCounts(
                bins,
                IntStream.range(0, seriesCount)
                        .mapToObj(series -> Arrays.copyOfRange(counts, series * stride, series * stride + bins.count()))
                        .toList());
    }

    /** For each row: its negated minimum, its maximum, and whether it has a fraction. */
    private static Matrix listExtrema(Matrix block, AxisScale scale) {
        Matrix isValid = scale.isValid(block);
        return MatrixCombinations.hstack(List.of(
                PlotMatrices.fillUnless(isValid, block.neg(), Double.NEGATIVE_INFINITY)
                        .max(1),
                PlotMatrices.fillUnless(isValid, block, Double.NEGATIVE_INFINITY)
                        .max(1),
                HistogramBins.findFractions(block).any(1)));
    }
}

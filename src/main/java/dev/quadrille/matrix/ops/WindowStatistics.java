package dev.quadrille.matrix.ops;

import static dev.quadrille.matrix.MatrixInternals.captureNode;
import static dev.quadrille.matrix.MatrixInternals.getAxisNames;
import static dev.quadrille.matrix.MatrixInternals.peekNode;
import static dev.quadrille.matrix.ops.ComposedMath.choose;
import static dev.quadrille.matrix.ops.MatrixCombinations.where;

import dev.quadrille.graph.Axis;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Edge;
import dev.quadrille.graph.Node;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.Range;
import dev.quadrille.runtime.HostAccess;
import dev.quadrille.runtime.HostBuffer;
import dev.quadrille.session.Session;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Statistics of the windows that end at each element of some series, by van Herk's method. A series is cut into blocks
 * of the window's length, so that each window is a suffix of one block and a prefix of the next. Nothing is subtracted
 * from a running total, so an outlier or a NaN affects only the windows that contain it.
 */
public final class WindowStatistics {
    /** One series in each row. */
    private final Matrix series;

    private final long window;

    /** One block in each row. */
    private final Matrix blocks;

    private WindowStatistics(Matrix series, long window) {
        this.series = series;
        this.window = window;
        blocks = series.pad(0, 0, 0, Math.floorMod(-series.cols(), window)).reshape(-1, window);
    }

    /** The {@code statistic} of the window that ends {@code lead} elements after each element of {@code data}. */
    public static Matrix apply(Matrix data, long window, long lead, Function<WindowStatistics, Matrix> statistic) {
        boolean isRow = SeriesScans.getSeriesAxis(data) == Axis.AXIS_1;
        Matrix values = Matrix.of(Statistics.toComputeType(captureNode(data)));
        Matrix series = isRow ? values : values.t();
        long length = series.cols();
        Matrix result = values.mul(Double.NaN).detach();
        if (window <= length && data.size() > 0) {
            Matrix complete = statistic
                    .apply(new WindowStatistics(series, window))
                    .reshape(series.rows(), -1)
                    .slice(Range.ALL, Range.of(window - 1, length, 1))
                    .pad(0, 0, window - 1 - lead, lead, Double.NaN);
            result = isRow ? complete : complete.t();
        }
        return Matrix.of(Statistics.toResultType(captureNode(result), peekNode(data)), getAxisNames(data));
    }

    /** The sum of each window. */
    public Matrix computeSum() {
        return sumTerms(UnaryOperator.identity());
    }

    /** The mean of each window. */
    public Matrix computeMean() {
        Matrix center = getCenter();
        return sumTerms(values -> values.sub(center)).div((double) window).add(center);
    }

    /** The variance of each window, dividing by {@code n - ddof}. */
    public Matrix computeVariance(int ddof) {
        Matrix center = getCenter();
        Matrix sum = sumTerms(values -> values.sub(center));
        Matrix scatter =
                sumTerms(values -> values.sub(center).square()).sub(sum.square().div((double) window));
        return scatter.relu().div(window > ddof ? (double) (window - ddof) : Double.NaN);
    }

    /** The minimum of each window. */
    public Matrix computeMinimum() {
        return blocks.cummin(1)
                .minimum(getPreviousElements(UnaryOperator.identity(), Double.POSITIVE_INFINITY)
                        .cummin(1)
                        .flip(1));
    }

    /** The maximum of each window. */
    public Matrix computeMaximum() {
        return blocks.cummax(1)
                .maximum(getPreviousElements(UnaryOperator.identity(), Double.NEGATIVE_INFINITY)
                        .cummax(1)
                        .flip(1));
    }

    /** The quantile {@code fraction} of each window. The host selects the elements, and a lazy gather reads them. */
    public Matrix computeQuantile(double fraction) {
        MissingStatistics.requireFraction("quantile", fraction);
        double rank = fraction * (double) (window - 1);
        double weight = rank - Math.floor(rank);
        Node source = captureNode(series);
        HostAccess access = Session.current().hostAccess();
        HostBuffer lower = access.allocate(DType.I64, source.rows(), source.cols());
        HostBuffer upper = access.allocate(DType.I64, source.rows(), source.cols());
        access.read(source, elements -> {
            SlidingRankHeaps heaps = new SlidingRankHeaps(Math.toIntExact(window), (int) rank);
            for (long row = 0; row < source.rows(); row++) {
                heaps.select(
                        source.dtype(), elements, row * source.cols(), source.cols(), lower.segment(), upper.segment());
            }
            return heaps;
        });
        Matrix below = Matrix.of(GatherOps.gatherAlong("rolling", source, lower.toNode(source.device()), Axis.AXIS_1));
        if (weight == 0) {
            upper.close();
            return below;
        }
        Matrix above = Matrix.of(GatherOps.gatherAlong("rolling", source, upper.toNode(source.device()), Axis.AXIS_1));
        return where(below.eq(above), below, below.mul(1 - weight).add(above.mul(weight)));
    }

    /** The first element of a block is in every window that ends in it, so deviations from it are small. */
    private Matrix getCenter() {
        Matrix first = blocks.col(0).detach();
        return choose(first.isFinite().not(), 0, first);
    }

    private Matrix sumTerms(UnaryOperator<Matrix> term) {
        return term.apply(blocks)
                .cumsum(1)
                .add(getPreviousElements(term, 0).cumsum(1).flip(1));
    }

    /** For each block, {@code identity} and then the terms of the previous block in reverse, except its first. */
    private Matrix getPreviousElements(UnaryOperator<Matrix> term, double identity) {
        return term.apply(blocks.shift(1, 0, Edge.NEAREST)).flip(1).shift(0, 1, identity);
    }
}

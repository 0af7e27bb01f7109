package dev.quadrille.plot;

import static dev.quadrille.matrix.MatrixInternals.formatShape;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixFactory;
import dev.quadrille.plot.axis.AxisHints;
import dev.quadrille.plot.axis.AxisScale;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.data.HistogramBins;
import dev.quadrille.plot.data.PointSeries;
import dev.quadrille.plot.data.RasterGrid;
import dev.quadrille.plot.figure.PlotSpec;
import dev.quadrille.plot.input.PlotArguments;
import dev.quadrille.plot.input.PlotMatrices;
import dev.quadrille.plot.layer.ArrowLayer;
import dev.quadrille.plot.layer.BandLayer;
import dev.quadrille.plot.layer.BarLayer;
import dev.quadrille.plot.layer.BoxLayer;
import dev.quadrille.plot.layer.ContourLayer;
import dev.quadrille.plot.layer.ErrorBarLayer;
import dev.quadrille.plot.layer.HeatmapLayer;
import dev.quadrille.plot.layer.HistogramLayer;
import dev.quadrille.plot.layer.ImageLayer;
import dev.quadrille.plot.layer.LineLayer;
import dev.quadrille.plot.layer.PointLayer3D;
import dev.quadrille.plot.layer.ScatterLayer;
import dev.quadrille.plot.layer.SpyLayer;
import dev.quadrille.plot.layer.StemLayer;
import dev.quadrille.plot.layer.SurfaceLayer;
import dev.quadrille.plot.layer.TextLayer;
import dev.quadrille.plot.style.Theme;
import dev.quadrille.sparse.SparseMatrix;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Validates arguments and creates each type of plot. {@code Workbench} has the user documentation. */
public final class PlotFactory {
    private static final int MAX_BINS = 100_000;
    private static final int MAX_GRID_DIMENSION = 20;

    private PlotFactory() {}

    public static Plot plot(Matrix y) {
        return new Plot(new LineLayer(new PointSeries(null, toSeries("plot", y)), false));
    }

    public static Plot plot(Matrix x, Matrix y) {
        return new Plot(new LineLayer(PointSeries.of("plot", x, y), false));
    }

    public static Plot stairs(Matrix y) {
        return new Plot(new LineLayer(new PointSeries(null, toSeries("stairs", y)), true));
    }

    public static Plot stairs(Matrix x, Matrix y) {
        return new Plot(new LineLayer(PointSeries.of("stairs", x, y), true));
    }

    public static Plot stem(Matrix y) {
        PlotArguments.checkMarkCount("stem", y.size(), "use plot");
        return new Plot(new StemLayer(new PointSeries(null, toSeries("stem", y))));
    }

    public static Plot stem(Matrix x, Matrix y) {
        PlotArguments.checkMarkCount("stem", y.size(), "use plot");
        return new Plot(new StemLayer(PointSeries.of("stem", x, y)));
    }

    /** Either bound may be 1 x 1, for a constant. */
    public static Plot band(Matrix x, Matrix low, Matrix high) {
        Matrix template = low.size() != 1 ? low : high.size() != 1 ? high : PlotMatrices.asSeries(x);
        PointSeries points = PointSeries.of("band", x, template);
        return new Plot(new BandLayer(
                new PointSeries(points.x(), points.broadcastToY("band", "low", low)),
                new PointSeries(points.x(), points.broadcastToY("band", "high", high))));
    }

    public static Plot errorBars(Matrix x, Matrix y, Matrix below, Matrix above) {
        PlotArguments.checkMarkCount("errorBars", y.size(), "use band");
        PointSeries points = PointSeries.of("errorBars", x, y);
        Matrix lowErrors = points.broadcastToY("errorBars", "error", below);
        Matrix highErrors = points.broadcastToY("errorBars", "error", above);
        Extent errors = Extent.of(lowErrors, AxisScale.LINEAR).union(Extent.of(highErrors, AxisScale.LINEAR));
        if (errors.low() < 0) {
            throw PlotArguments.badArgument(
                    "errorBars", "errors are distances from y and must not be negative, but one is " + errors.low());
        }
        return new Plot(
                new ErrorBarLayer(points, points.y().sub(lowErrors), points.y().add(highErrors)));
    }

    public static Plot surface(Matrix z) {
        return surface(
                PlotMatrices.indexColumn(z.cols()).on(z.device()),
                PlotMatrices.indexColumn(z.rows()).on(z.device()),
                z);
    }

    /** {@code x} and {@code y} are vectors along the columns and the rows of {@code z}, or have the shape of {@code z}. */
    public static Plot surface(Matrix x, Matrix y, Matrix z) {
        Matrix heights = PlotMatrices.snapshot(z);
        checkHasArea("surface", z, "plot3");
        return new Plot(new SurfaceLayer(
                toSurfaceCoordinates(x, z, 1, z.cols()),
                toSurfaceCoordinates(y, z, z.rows(), 1),
                heights,
                AxisHints.numeric(PlotMatrices.getVectorName(x)),
                AxisHints.numeric(PlotMatrices.getVectorName(y))));
    }

    public static Plot plot3(Matrix x, Matrix y, Matrix z) {
        return createPoints3D("plot3", x, y, z, true);
    }

    public static Plot scatter3(Matrix x, Matrix y, Matrix z) {
        return createPoints3D("scatter3", x, y, z, false);
    }

    public static Animation animate(int frameCount, IntFunction<Plot> plotAt) {
        return Animation.create(frameCount, plotAt);
    }

    public static Plot scatter(Matrix x, Matrix y) {
        return new Plot(new ScatterLayer(PointSeries.of("scatter", x, y)));
    }

    public static Plot hist(Matrix values) {
        Matrix columns = toSamples(values);
        DType type = values.dtype();
        return new Plot(HistogramLayer.countLocally(columns, scale -> HistogramBins.automatic(columns, type, scale)));
    }

    /** A histogram of data that is elsewhere. {@code series} has its columns and no rows. */
    public static Plot hist(Matrix series, Function<AxisScale, HistogramLayer.SeriesCounts> counter) {
        return new Plot(new HistogramLayer(toSeries("hist", series), counter));
    }

    public static void checkBinCount(int bins) {
        if (bins < 1 || bins > MAX_BINS) {
            throw PlotArguments.badArgument("hist", "bins must be from 1 to " + MAX_BINS + ", but is " + bins);
        }
    }

    /** Whether {@code hist} pools all elements into one sample, as for an image. */
    public static boolean isPooled(Matrix values) {
        return values.ndim() > 2 || (values.columnNames().isEmpty() && values.cols() > Theme.PALETTE_SIZE);
    }

    public static Plot hist(Matrix values, int bins) {
        checkBinCount(bins);
        Matrix columns = toSamples(values);
        DType type = values.dtype();
        return new Plot(
                HistogramLayer.countLocally(columns, scale -> HistogramBins.withCount(columns, type, scale, bins)));
    }

    /** {@code names} are labels, which may contain math. */
    public static Plot bar(Matrix heights, List<String> names) {
        PlotArguments.checkMarkCount("bar", heights.size(), "use plot or hist");
        Matrix columns = toSeries("bar", heights);
        if (!names.isEmpty() && names.size() != columns.rows()) {
            throw PlotArguments.labelCountMismatch("bar", names, columns.rows(), "groups of bars");
        }
        List<String> matrixNames = columns.rows() == heights.rows() ? heights.rowNames() : heights.columnNames();
        return new Plot(new BarLayer(columns, names.isEmpty() ? PlotArguments.escapeLabels(matrixNames) : names));
    }

    public static Plot boxplot(Matrix values) {
        Matrix columns = toSeries("boxplot", values);
        return new Plot(new BoxLayer(columns, PlotArguments.escapeLabels(columns.columnNames())));
    }

    public static Plot heatmap(Matrix matrix) {
        return new Plot(new HeatmapLayer(PlotMatrices.snapshot(matrix), RasterGrid.ofIndices(matrix, true)));
    }

    public static Plot heatmap(Matrix x, Matrix y, Matrix matrix) {
        return new Plot(
                new HeatmapLayer(PlotMatrices.snapshot(matrix), RasterGrid.ofCoordinates("heatmap", x, y, matrix)));
    }

    public static Plot contour(Matrix matrix) {
        return contour(matrix, RasterGrid.ofIndices(matrix, false));
    }

    public static Plot contour(Matrix x, Matrix y, Matrix matrix) {
        return contour(matrix, RasterGrid.ofCoordinates("contour", x, y, matrix));
    }

    public static Plot spy(Matrix matrix) {
        return new Plot(SpyLayer.of(PlotMatrices.snapshot(matrix)));
    }

    public static Plot spy(SparseMatrix matrix) {
        return new Plot(SpyLayer.of(matrix));
    }

    /** Creates an image plot from one grayscale channel, or from red, green and blue channels. */
    public static Plot image(List<Matrix> channels) {
        Matrix first = channels.getFirst();
        for (Matrix channel : channels) {
            if (channel.rows() != first.rows() || channel.cols() != first.cols()) {
                throw PlotArguments.shapeMismatch(
                        "image", first, channel, "red, green and blue must have the same shape");
            }
        }
        Extent nominalRange = new Extent(0, first.dtype() == DType.U8 ? 255 : 1);
        return new Plot(new ImageLayer(
                channels.stream().map(PlotMatrices::snapshot).toList(),
                nominalRange,
                RasterGrid.ofIndices(first, true)));
    }

    public static Plot arrows(Matrix x, Matrix y, Matrix dx, Matrix dy) {
        List<Matrix> operands = List.of(x, y, dx, dy);
        Matrix largest = Collections.max(
                operands, Comparator.comparingLong(operand -> operand.size() == 0 ? Long.MAX_VALUE : operand.size()));
        for (Matrix operand : operands) {
            if ((operand.rows() != 1 && operand.rows() != largest.rows())
                    || (operand.cols() != 1 && operand.cols() != largest.cols())) {
                throw PlotArguments.shapeMismatch(
                        "arrows", operand, largest, "x, y, dx and dy must broadcast to the shape of the largest");
            }
        }
        PlotArguments.checkMarkCount("arrows", largest.size(), "subsample with a strided slice");
        List<Matrix> columns = operands.stream()
                .map(operand -> PlotMatrices.snapshot(operand)
                        .add(PlotMatrices.snapshot(MatrixFactory.full(largest.rows(), largest.cols(), 0, DType.I32)))
                        .flatten())
                .toList();
        PointSeries tails = new PointSeries(columns.get(0), columns.get(1));
        PointSeries tips = new PointSeries(
                columns.get(0).add(columns.get(2)), columns.get(1).add(columns.get(3)));
        return new Plot(new ArrowLayer(
                tails,
                tips,
                AxisHints.numeric(PlotMatrices.getVectorName(x)),
                AxisHints.numeric(PlotMatrices.getVectorName(y))));
    }

    public static Plot text(Matrix x, Matrix y, List<String> labels) {
        PointSeries points = PointSeries.of("text", x, y);
        if (points.seriesCount() != 1) {
            throw new QuadrilleException(
                    ErrorCode.COLUMN_EXPECTED, "text", "x and y must be vectors, but y is " + formatShape(y));
        }
        if (labels.size() != points.length()) {
            throw PlotArguments.labelCountMismatch("text", labels, points.length(), "points");
        }
        PlotArguments.checkMarkCount("text", labels.size(), "label only the points of interest");
        return new Plot(new TextLayer(points, List.copyOf(labels)));
    }

    public static Plot grid(int rows, int cols, List<Plot> plots) {
        if (Math.min(rows, cols) < 1 || Math.max(rows, cols) > MAX_GRID_DIMENSION) {
            throw PlotArguments.badArgument(
                    "grid",
                    "rows and cols must be from 1 to " + MAX_GRID_DIMENSION + ", but are " + rows + " and " + cols);
        }
        if (plots.size() > rows * cols) {
            throw PlotArguments.badArgument(
                    "grid",
                    plots.size() + " plots exceed the " + rows * cols + " panels of rows=" + rows + ", cols=" + cols);
        }
        return new Plot(
                PlotSpec.ofGrid(rows, cols, plots.stream().map(Plot::getSpec).toList()));
    }

    private static Plot contour(Matrix matrix, RasterGrid grid) {
        checkHasArea("contour", matrix, "plot");
        return new Plot(new ContourLayer(PlotMatrices.snapshot(matrix), grid));
    }

    private static void checkHasArea(String operation, Matrix matrix, String alternative) {
        if (matrix.rows() == 1 || matrix.cols() == 1) {
            throw PlotArguments.badArgument(
                    operation,
                    "the matrix must have at least 2 rows and 2 columns, but is " + formatShape(matrix) + "; use "
                            + alternative + " for a vector");
        }
    }

    private static Matrix toSurfaceCoordinates(Matrix coordinates, Matrix z, long vectorRows, long vectorCols) {
        Matrix snapshot = PlotMatrices.snapshot(coordinates);
        if (coordinates.rows() == z.rows() && coordinates.cols() == z.cols()) {
            return snapshot;
        }
        if (Math.min(coordinates.rows(), coordinates.cols()) > 1 || coordinates.size() != vectorRows * vectorCols) {
            throw PlotArguments.shapeMismatch(
                    "surface",
                    coordinates,
                    z,
                    "x must have one element per column of z and y one per row, or both the shape of z");
        }
        return snapshot.reshape(vectorRows, vectorCols);
    }

    private static Plot createPoints3D(String operation, Matrix x, Matrix y, Matrix z, boolean isLine) {
        PointSeries xz = PointSeries.of(operation, x, z);
        Matrix yValues = xz.broadcastToY(operation, "y", y);
        return new Plot(new PointLayer3D(new PointSeries(xz.x(), yValues), xz.y(), isLine));
    }

    private static Matrix toSeries(String operation, Matrix values) {
        return PlotMatrices.snapshot(PlotArguments.checkSeriesCount(operation, PlotMatrices.asSeries(values)));
    }

    /** Pools a matrix with more than two dimensions, or with more unnamed columns than palette colors, such as an image, into one sample. */
    private static Matrix toSamples(Matrix values) {
        return toSeries("hist", isPooled(values) ? values.flatten() : values);
    }
}

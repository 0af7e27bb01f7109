package dev.quadrille.plot.data;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixFactory;
import dev.quadrille.matrix.state.MatrixEvaluation;
import dev.quadrille.plot.axis.AxisTransform;
import dev.quadrille.plot.input.PlotMatrices;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Selects, on the device, the points of a long line that determine its rasterization (M4 decimation).
 *
 * <p>The line is split into segments with equal point counts. A segment that is narrower than a device pixel, or
 * outside the axis range, is replaced by its first, minimum, maximum and last points. Other segments are subdivided,
 * which handles uneven spacing, log axes, zooming and non-monotonic x.
 */
public final class LineDecimator {
    /** Lines with at most this many points are not decimated. */
    static final int DECIMATION_THRESHOLD = 16_384;

    private static final int INITIAL_SEGMENTS = 4096;
    private static final int MAX_SUBDIVISIONS = 16;

    /** Bounds the number of points copied from the device when all segments are wider than a pixel. */
    private static final int MAX_SEGMENTS = 131_072;

    private final PointSeries line;
    private final AxisTransform xAxis;
    private final AxisTransform yAxis;
    private final LongStream.Builder selectedRows = LongStream.builder();

    private LineDecimator(PointSeries line, AxisTransform xAxis, AxisTransform yAxis) {
        this.line = line;
        this.xAxis = xAxis;
        this.yAxis = yAxis;
    }

    /** Returns a subsequence of the points of {@code line}, which holds one series. */
    public static PointSeries decimate(PointSeries line, AxisTransform xAxis, AxisTransform yAxis) {
        if (line.length() <= DECIMATION_THRESHOLD) {
            return line;
        }
        return line.takeRows(selectRows(List.of(line), xAxis, yAxis));
    }

    /** Returns the ascending {@code I64} indices of the rows that any of {@code lines} needs. They have equal lengths. */
    public static Matrix selectRows(List<PointSeries> lines, AxisTransform xAxis, AxisTransform yAxis) {
        long length = lines.getFirst().length();
        LongStream rows = length <= DECIMATION_THRESHOLD
                ? LongStream.range(0, length)
                : lines.stream().flatMapToLong(line -> new LineDecimator(line, xAxis, yAxis).selectRows());
        long[] sorted = rows.sorted().toArray();
        return MatrixFactory.column(IntStream.range(0, sorted.length)
                        .filter(index -> index == 0 || sorted[index] != sorted[index - 1])
                        .mapToDouble(index -> (double) sorted[index])
                        .toArray())
                .to(DType.I64);
    }

    private LongStream selectRows() {
        long initialSize = line.length() / INITIAL_SEGMENTS;
        long count = line.length() / initialSize;
        long[] starts =
                LongStream.range(0, count).map(segment -> segment * initialSize).toArray();
        long size = initialSize;
        // The initial segments are a reshape, which is faster than a gather. All remainder rows are selected.
        LongStream.range(count * size, line.length()).forEach(selectedRows);
        long[] wideSegments = selectExtremes(
                starts,
                size,
                column -> PlotMatrices.sliceRows(column, 0, count * initialSize, 1)
                        .reshape(count, initialSize));
        while (wideSegments.length > 0 && size > 1 && 2 * wideSegments.length <= MAX_SEGMENTS) {
            long parentSize = size;
            size = Math.ceilDiv(parentSize, Math.min(MAX_SUBDIVISIONS, MAX_SEGMENTS / wideSegments.length));
            wideSegments = subdivide(wideSegments, parentSize, size);
        }
        return selectedRows.build();
    }

    /** Subdivides each segment. The last part overlaps the previous one, so that all parts have {@code size} points. */
    private long[] subdivide(long[] segments, long segmentSize, long size) {
        long[] starts = Arrays.stream(segments)
                .flatMap(start -> LongStream.range(0, Math.ceilDiv(segmentSize, size))
                        .map(part -> start + Math.min(part * size, segmentSize - size)))
                .toArray();
        Matrix firstRows = PlotMatrices.snapshot(
                MatrixFactory.column(Arrays.stream(starts).asDoubleStream().toArray()));
        Matrix rows =
                firstRows.add(PlotMatrices.indexColumn(size).t()).to(DType.I64).flatten();
        return selectExtremes(starts, size, column -> column.takeRows(rows).reshape(starts.length, size));
    }

    /** Selects four points of each segment, and returns the start indices of the segments that need subdivision. */
    private long[] selectExtremes(long[] starts, long size, UnaryOperator<Matrix> asSegments) {
        Matrix y = asSegments.apply(line.y());
        Matrix valid = yAxis.scale().isValid(y);
        Matrix explicitX = line.x();
        double[] left = Arrays.stream(starts).asDoubleStream().toArray();
        double[] right = Arrays.stream(left).map(start -> start + size - 1).toArray();
        if (explicitX != null) {
            Matrix x = asSegments.apply(explicitX);
            valid = valid.and(xAxis.scale().isValid(x));
            left = PlotMatrices.fillUnless(valid, x, Double.POSITIVE_INFINITY)
                    .min(1)
                    .toVector();
            right = PlotMatrices.fillUnless(valid, x, Double.NEGATIVE_INFINITY)
                    .max(1)
                    .toVector();
        }
        Matrix argmin =
                PlotMatrices.fillUnless(valid, y, Double.POSITIVE_INFINITY).argmin(1);
        Matrix argmax =
                PlotMatrices.fillUnless(valid, y, Double.NEGATIVE_INFINITY).argmax(1);
        MatrixEvaluation.eval(List.of(argmin, argmax));
        double[] minOffsets = argmin.toVector();
        double[] maxOffsets = argmax.toVector();
        LongStream.Builder wideSegments = LongStream.builder();
        for (int segment = 0; segment < starts.length; segment++) {
            long start = starts[segment];
            selectedRows
                    .add(start)
                    .add(start + (long) minOffsets[segment])
                    .add(start + (long) maxOffsets[segment])
                    .add(start + size - 1);
            boolean visible = left[segment] <= xAxis.range().high()
                    && right[segment] >= xAxis.range().low();
            if (visible
                    && Math.abs(xAxis.toClampedPixel(right[segment]) - xAxis.toClampedPixel(left[segment]))
                            > 1.0 / xAxis.pixelRatio()) {
                wideSegments.add(start);
            }
        }
        return wideSegments.build().toArray();
    }
}

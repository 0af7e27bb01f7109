package dev.quadrille.plot.data;

import dev.quadrille.graph.DType;
import dev.quadrille.matrix.Matrix;
import dev.quadrille.matrix.ops.MatrixCombinations;
import dev.quadrille.plot.axis.AxisTransform;
import dev.quadrille.plot.axis.DataCanvas;
import dev.quadrille.plot.axis.Extent;
import dev.quadrille.plot.input.PlotMatrices;
import dev.quadrille.sparse.csr.CsrPattern;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Downsamples the visible region of a matrix on its device, by averaging blocks that cover at least one device pixel.
 */
public record BlockDownsampler(AxisPartition rows, AxisPartition cols) {
    /** Maximum number of slices that one kernel adds. Larger blocks are summed in several stages. */
    private static final int SLICES_PER_STAGE = 16;

    /**
     * Partitions the indices [first, first + length) of one axis into blocks. The last block includes the remainder.
     */
    public record AxisPartition(long first, long length, long blockSize) {
        static AxisPartition forVisibleRange(RasterGrid.GridAxis gridAxis, AxisTransform axis) {
            Extent visibleIndices = Extent.between(
                    gridAxis.toIndex(axis.range().low()),
                    gridAxis.toIndex(axis.range().high()));
            long first = (long) Math.clamp(Math.floor(visibleIndices.low()), 0, gridAxis.count());
            long length = (long) Math.clamp(Math.ceil(visibleIndices.high()) + 1, first, gridAxis.count()) - first;
            double elementsPerPixel = visibleIndices.length() / axis.samplePixelCenters().length;
            long blockSize =
                    roundUpToStageMultiple((long) Math.clamp(Math.ceil(elementsPerPixel), 1, Math.max(1, length)));
            return new AxisPartition(first, length, blockSize);
        }

        public int blockCount() {
            return (int) (length == 0 ? 0 : Math.max(1, length / blockSize));
        }

        int findBlock(long index) {
            return (int) Math.min(blockCount() - 1, (index - first) / blockSize);
        }

        long sizeOfBlock(int block) {
            return block == blockCount() - 1 ? length - block * blockSize : blockSize;
        }

        /** Returns the block index for each device pixel along {@code axis}, or -1 outside the matrix. */
        int[] mapPixelsToBlocks(RasterGrid.GridAxis gridAxis, AxisTransform axis) {
            return Arrays.stream(axis.samplePixelCenters())
                    .map(value -> Math.floor(gridAxis.toIndex(value) + 0.5) - first)
                    .mapToInt(index -> index < 0 || index >= length
                            ? -1
                            : (int) Math.min(blockCount() - 1, (long) index / blockSize))
                    .toArray();
        }

        private static long roundUpToStageMultiple(long size) {
            return size <= SLICES_PER_STAGE
                    ? size
                    : SLICES_PER_STAGE * roundUpToStageMultiple(Math.ceilDiv(size, SLICES_PER_STAGE));
        }
    }

    public static BlockDownsampler forVisibleRange(RasterGrid grid, DataCanvas canvas) {
        return new BlockDownsampler(
                AxisPartition.forVisibleRange(grid.y(), canvas.y()),
                AxisPartition.forVisibleRange(grid.x(), canvas.x()));
    }

    public boolean isEmpty() {
        return rows.length == 0 || cols.length == 0;
    }

    /** Returns the mean of each block's finite elements in row-major order; NaN for a block without any. */
    public double[] computeMeans(Matrix values) {
        if (isEmpty()) {
            return new double[0];
        }
        double[] means = sumBlocks(values).toVector();
        if (!Arrays.stream(means).allMatch(Double::isFinite)) {
            Matrix finite = values.isFinite();
            return sumBlocks(PlotMatrices.fillUnless(finite, values, 0))
                    .div(sumBlocks(finite.to(DType.F64)))
                    .toVector();
        }
        int width = cols.blockCount();
        Arrays.setAll(
                means, block -> means[block] / (rows.sizeOfBlock(block / width) * cols.sizeOfBlock(block % width)));
        return means;
    }

    /** Paints the blocks. {@code colorOfBlock} maps an index into the result of {@link #computeMeans} to an ARGB color. */
    public void paint(RasterGrid grid, DataCanvas canvas, IntUnaryOperator colorOfBlock) {
        int width = cols.blockCount();
        int[] colors =
                IntStream.range(0, rows.blockCount() * width).map(colorOfBlock).toArray();
        int[] rowBlocks = rows.mapPixelsToBlocks(grid.y(), canvas.y());
        int[] columnBlocks = cols.mapPixelsToBlocks(grid.x(), canvas.x());
        canvas.paintPixels((row, column) -> rowBlocks[row] < 0 || columnBlocks[column] < 0
                ? 0
                : colors[rowBlocks[row] * width + columnBlocks[column]]);
    }

    /** Returns the fraction of each block's elements that are in {@code pattern}, in the order of {@link #computeMeans}. */
    public double[] computeDensities(CsrPattern pattern) {
        int width = cols.blockCount();
        double[] counts = new double[rows.blockCount() * width];
        for (int row = (int) rows.first; row < rows.first + rows.length; row++) {
            for (int entry = pattern.rowPointers()[row]; entry < pattern.rowPointers()[row + 1]; entry++) {
                int column = pattern.columnIndices()[entry];
                if (column >= cols.first && column < cols.first + cols.length) {
                    counts[rows.findBlock(row) * width + cols.findBlock(column)]++;
                }
            }
        }
        Arrays.setAll(
                counts, block -> counts[block] / (rows.sizeOfBlock(block / width) * cols.sizeOfBlock(block % width)));
        return counts;
    }

    private Matrix sumBlocks(Matrix values) {
        Matrix visible = PlotMatrices.sliceRows(
                        PlotMatrices.sliceRows(values, rows.first, rows.length, 1)
                                .t(),
                        cols.first,
                        cols.length,
                        1)
                .t();
        return sumRows(sumRows(visible, rows.blockSize).t(), cols.blockSize).t();
    }

    /**
     * Sums each {@code blockSize} consecutive rows by adding strided slices, which reads every row once, sequentially.
     */
    private static Matrix sumRows(Matrix values, long blockSize) {
        if (blockSize == 1) {
            return values;
        }
        long step = Math.min(blockSize, SLICES_PER_STAGE);
        long fullBlockCount = values.rows() / step - 1;
        if (fullBlockCount <= 0) {
            return values.sum(0);
        }
        Matrix sums = PlotMatrices.sliceRows(values, 0, fullBlockCount, step);
        for (long offset = 1; offset < step; offset++) {
            sums = sums.add(PlotMatrices.sliceRows(values, offset, fullBlockCount, step));
        }
        Matrix last = PlotMatrices.sliceRows(values, fullBlockCount * step, values.rows() - fullBlockCount * step, 1)
                .sum(0);
        return sumRows(MatrixCombinations.vstack(List.of(sums, last)).eval(), blockSize / step);
    }
}

package dev.quadrille.device.gpu.templates;

import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import dev.quadrille.graph.DType;
import java.util.List;

/**
 * The parameters of {@link MatmulTemplate}; all but the first are powers of two. A work-group's threads form a grid
 * that is {@code threadsX} wide, and each accumulates {@code threadRows x threadCols} results.
 *
 * @param groupsPerUnit the inner dimension is split until each compute unit has this many work-groups; 0 disables
 * splitting
 * @param slice the extent of the inner dimension that is staged in shared memory at a time
 * @param width the elements in one vector access; it divides {@code slice}, {@code threadRows} and {@code threadCols}
 */
public record MatmulTiling(
        int groupsPerUnit, int groupSize, int threadsX, int threadRows, int threadCols, int slice, int width) {
    public static final List<String> PARAMETERS = List.of("split", "group", "across", "rows", "cols", "slice", "width");

    /** A smaller split of the inner dimension does not amortize the reduction over splits. */
    private static final int MIN_SPLIT_SIZE = 64;

    private static final int GROUPS_PER_UNIT = 2;
    private static final int SKINNY_GROUPS_PER_UNIT = 3;
    private static final int MAX_GROUPS_PER_UNIT = 32;

    /** A thread's accumulators must fit in registers. */
    private static final int MAX_ACCUMULATOR_BYTES = 256;

    private static final int MAX_SLICE = 64;

    /** Creates a tiling from one value for each of {@link #PARAMETERS}. */
    public static MatmulTiling of(List<Integer> setting) {
        return new MatmulTiling(
                setting.get(0),
                setting.get(1),
                setting.get(2),
                setting.get(3),
                setting.get(4),
                setting.get(5),
                setting.get(6));
    }

    /** The parameters used without tuning. */
    public static MatmulTiling createDefault(Matmul matmul, GpuCapabilities hardware) {
        int group = hardware.groupSize();
        int side = hardware.groupSide();
        int width = GpuCapabilities.MAX_ACCESS_BYTES / matmul.type().bytes();
        MatmulTiling medium = new MatmulTiling(GROUPS_PER_UNIT, group, side, 4, 4, 4 * width, width);
        if (!hardware.shouldSpecialize(matmul)) {
            return medium;
        }
        if (matmul.cols() <= side) {
            return new MatmulTiling(SKINNY_GROUPS_PER_UNIT, group / 2, side / 4, width, 4, 4 * width, width);
        }
        if (matmul.getPageRows() <= side) {
            return new MatmulTiling(SKINNY_GROUPS_PER_UNIT, group / 2, side * 2, 4, width, 4 * width, width);
        }
        MatmulTiling large = new MatmulTiling(GROUPS_PER_UNIT, group, side, 2 * width, 2 * width, 2 * width, width);
        boolean fillsDevice =
                large.countTiles(matmul) * computeMaxSplits(matmul) >= (long) GROUPS_PER_UNIT * hardware.computeUnits();
        return Math.min(matmul.getPageRows(), matmul.cols()) > 4L * side && fillsDevice ? large : medium;
    }

    public List<Integer> toSetting() {
        return List.of(groupsPerUnit, groupSize, threadsX, threadRows, threadCols, slice, width);
    }

    /** Whether these parameters are within the limits of the template and of {@code hardware}. */
    public boolean fits(DType type, GpuCapabilities hardware) {
        return groupsPerUnit <= MAX_GROUPS_PER_UNIT
                && groupSize <= hardware.groupSize()
                && groupSize >= hardware.groupSize() / 4
                && threadsX >= 1
                && threadsX <= groupSize
                && width >= 1
                && width * type.bytes() <= GpuCapabilities.MAX_ACCESS_BYTES
                && Math.min(slice, Math.min(threadRows, threadCols)) >= width
                && slice <= MAX_SLICE
                && threadRows * threadCols * type.bytes() <= MAX_ACCUMULATOR_BYTES
                && hardware.fitsSharedMemory(2L * slice * (tileRows() + tileCols() + 2 * width) * type.bytes());
    }

    /** The number of work-groups among which the inner dimension of one result tile is split. */
    long countSplits(Matmul matmul, GpuCapabilities hardware) {
        return Math.clamp(
                (long) groupsPerUnit * hardware.computeUnits() / countTiles(matmul), 1, computeMaxSplits(matmul));
    }

    int tileRows() {
        return groupSize / threadsX * threadRows;
    }

    int tileCols() {
        return threadsX * threadCols;
    }

    long countTiles(Matmul matmul) {
        return matmul.pageCount()
                * Math.ceilDiv(matmul.getPageRows(), tileRows())
                * Math.ceilDiv(matmul.cols(), tileCols());
    }

    private static long computeMaxSplits(Matmul matmul) {
        return Math.max(1, matmul.innerSize() / MIN_SPLIT_SIZE);
    }
}

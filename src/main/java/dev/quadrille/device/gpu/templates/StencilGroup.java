package dev.quadrille.device.gpu.templates;

import dev.quadrille.compiler.ir.BufferAccess;
import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.compiler.ir.Stage;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import dev.quadrille.graph.AxisIndexMap;
import dev.quadrille.graph.BoundaryMap;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Edge;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Large loop nests over one iteration space, each of which reads nearby elements of the previous one's result, as in
 * diffusion steps, a cellular automaton or a small convolution. One launch runs them all on a tile in shared memory.
 * Each loop nest invalidates a halo at the tile's border, so adjacent tiles overlap.
 *
 * @param input the buffer whose nearby elements the first loop nest reads
 */
record StencilGroup(List<LoopNest> loopNests, int input, GpuCapabilities hardware) {
    private static final int MAX_TILE_COLS = 64;
    private static final int MAX_STRIP_ROWS = 16;

    /** With a halo of 1/12 on each side, 70% of a tile is output. A wider halo costs more than the fusion saves. */
    private static final int TILE_SIDE_PER_HALO = 12;

    private static final int MIN_HALO = 2;

    /** The code of every loop nest is unrolled for each element of a strip. */
    private static final int MAX_COST = 80;

    /** Matches {@code stages} as a stencil group. All results except the last must be in {@code intermediates}. */
    static Optional<StencilGroup> of(List<Stage> stages, Set<Integer> intermediates, GpuCapabilities hardware) {
        List<LoopNest> loopNests = stages.stream()
                .filter(LoopNest.class::isInstance)
                .map(LoopNest.class::cast)
                .toList();
        if (loopNests.size() < stages.size() || !loopNests.stream().allMatch(StencilGroup::hasSingleDenseStore)) {
            return Optional.empty();
        }
        return LoopNestLayouts.loads(loopNests.getFirst())
                .map(load -> new StencilGroup(loopNests, load.buffer(), hardware))
                .filter(stencil -> stencil.isValid(intermediates))
                .findFirst();
    }

    /** The offset that {@code axisMap} adds to an element's row or column. */
    static long getShift(AxisIndexMap axisMap) {
        BoundaryMap boundary = axisMap.boundary();
        if (boundary == null) {
            return 0;
        }
        long half = boundary.size() / 2;
        return boundary.edge() == Edge.WRAP
                ? Math.floorMod(boundary.start() + half, boundary.size()) - half
                : boundary.start();
    }

    long rows() {
        return loopNests.getFirst().rows();
    }

    long cols() {
        return loopNests.getFirst().cols();
    }

    DType type() {
        return loopNests.getFirst().sinks().getFirst().type();
    }

    /**
     * The buffer that the tile contains before loop nest {@code index}, or after the last one if {@code index} is their
     * count.
     */
    int getInputBuffer(int index) {
        return index == 0 ? input : loopNests.get(index - 1).sinks().getFirst().buffer();
    }

    int tileCols() {
        return Math.min(MAX_TILE_COLS, hardware.groupSize());
    }

    /** The number of elements of one column that a thread computes. */
    int stripRows() {
        // The tile is padded at both ends by up to maxHaloRows rows and part of one more.
        int maxHaloRows = Math.max(MIN_HALO, MAX_STRIP_ROWS * hardware.groupSize() / tileCols() / TILE_SIDE_PER_HALO);
        long elementCount = (long) MAX_STRIP_ROWS * hardware.groupSize() + 2L * (maxHaloRows + 1) * tileCols();
        return hardware.fitsSharedMemory(elementCount * type().bytes()) ? MAX_STRIP_ROWS : MAX_STRIP_ROWS / 2;
    }

    int tileRows() {
        return hardware.groupSize() / tileCols() * stripRows();
    }

    /** The halo width along {@code axis}: the rows or columns at each side of a tile whose results are invalid. */
    long computeHalo(Function<IndexMap, AxisIndexMap> axis) {
        return IntStream.range(0, loopNests.size())
                .mapToLong(index -> computeRadius(index, axis))
                .sum();
    }

    private boolean isValid(Set<Integer> intermediates) {
        return rows() * cols() >= hardware.specializationThreshold()
                && rows() >= tileRows()
                && cols() >= tileCols()
                && IntStream.range(0, loopNests.size()).allMatch(this::readsOnlyNeighbours)
                && IntStream.range(1, loopNests.size())
                        .map(this::getInputBuffer)
                        .allMatch(buffer -> intermediates.contains(buffer)
                                && loopNests.stream()
                                                .filter(loopNest -> BufferAccess.getReadSet(loopNest)
                                                        .contains(buffer))
                                                .count()
                                        == 1)
                && computeHalo(IndexMap::rowMap) <= Math.max(MIN_HALO, tileRows() / TILE_SIDE_PER_HALO)
                && computeHalo(IndexMap::columnMap) <= Math.max(MIN_HALO, tileCols() / TILE_SIDE_PER_HALO)
                && loopNests.stream().mapToInt(LoopNestLayouts::estimateCost).sum() <= MAX_COST
                && LoopNestLayouts.countPointers(loopNests) <= RowFusionGroup.MAX_POINTERS;
    }

    private boolean readsOnlyNeighbours(int index) {
        LoopNest loopNest = loopNests.get(index);
        long readCount = LoopNestLayouts.reads(loopNest)
                .filter(buffer -> buffer == getInputBuffer(index))
                .count();
        long neighbourReadCount = loads(index)
                .filter(load -> load.type() == type()
                        && load.indexMap().offset() == 0
                        && isShifted(load.indexMap().rowMap(), cols(), rows())
                        && isShifted(load.indexMap().columnMap(), 1, cols()))
                .count();
        return loopNest.cols() == cols()
                && loopNest.rows() == rows()
                && loopNest.sinks().getFirst().type() == type()
                && readCount > 1
                && neighbourReadCount == readCount;
    }

    private long computeRadius(int index, Function<IndexMap, AxisIndexMap> axis) {
        return loads(index)
                .mapToLong(load -> Math.abs(getShift(axis.apply(load.indexMap()))))
                .max()
                .orElse(0);
    }

    private Stream<LoopInput.Load> loads(int index) {
        return LoopNestLayouts.loads(loopNests.get(index)).filter(load -> load.buffer() == getInputBuffer(index));
    }

    private static boolean isShifted(AxisIndexMap axisMap, long stride, long size) {
        BoundaryMap boundary = axisMap.boundary();
        return axisMap.stride() == stride && (boundary == null || (boundary.step() == 1 && boundary.size() == size));
    }

    private static boolean hasSingleDenseStore(LoopNest loopNest) {
        return loopNest.sinks().size() == 1
                && loopNest.sinks().getFirst() instanceof Sink.Store store
                && store.indexMap().equals(IndexMap.dense(loopNest.rows(), loopNest.cols()));
    }
}

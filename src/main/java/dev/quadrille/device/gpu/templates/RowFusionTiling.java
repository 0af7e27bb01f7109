package dev.quadrille.device.gpu.templates;

import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.device.gpu.emitter.GpuCapabilities;
import dev.quadrille.device.gpu.emitter.GpuReductionEmitter;
import dev.quadrille.device.gpu.emitter.IndexEmitter;
import dev.quadrille.device.gpu.tuning.RowFusionShapeClass;
import dev.quadrille.device.gpu.tuning.TuningParameters;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.ReductionAxes;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The mapping of threads to the elements of a row fusion group. A work-group is divided into subgroups of {@code lanes}
 * threads, each of which processes one row at a time. A lane processes {@code vectorsPerLane} vectors of {@code width}
 * adjacent elements, and adjacent lanes process adjacent vectors.
 *
 * @param specialized whether the code may depend on the layout and on {@code lanes}
 * @param hasColumnLoop whether a subgroup loops along the row, so that few work-groups cover a long row
 */
public record RowFusionTiling(
        boolean specialized,
        int width,
        int vectorsPerLane,
        int lanes,
        boolean hasColumnLoop,
        long groupsX,
        long groupsY) {
    /** The shared memory for a matmul's right operand, in elements, including its padding to {@link #subgroupCols} columns. */
    static final int MAX_OPERAND_ELEMENTS = 2048;

    public static final int MAX_LANE_ELEMENTS = 32;

    /** With fewer rows per subgroup, merging the column states takes longer than reading the elements. */
    private static final int MIN_SUBGROUP_ROWS = 16;

    private static final int MAX_WIDTH = 8;

    /** The register bytes that a thread may use for elements. At twice this, registers spill. */
    private static final int LANE_REGISTER_BYTES = 384;

    /** Unrolling beyond this cost, in additions, only increases compile time. */
    private static final int MAX_UNROLLED_COST = 640;

    /** The same limit for element-wise operations, which have no merge of states to amortize. */
    private static final int MAX_UNROLLED_ELEMENTWISE_COST = 160;

    /** A subgroup should access a whole cache line at once. */
    private static final int COALESCED_BYTES = 128;

    /** Rows up to this size are read efficiently by one thread each. */
    private static final int SECTOR_BYTES = 32;

    /** Enough elements per thread to amortize merging its state. */
    private static final int ELEMENTS_PER_REDUCING_THREAD = 32;

    /** Gives whole waves whether 1, 2, 3 or 6 work-groups are resident on a multiprocessor. */
    private static final int RESIDENT_GROUPS_PER_UNIT = 6;

    /** Fused stages use more registers, so fewer work-groups are resident. */
    private static final int FUSED_GROUPS_PER_UNIT = 4;

    /**
     * Computes the tiling. Empty if {@code fusion} has several stages and a row does not fit in a subgroup, or its
     * accesses would not be coalesced.
     */
    static Optional<RowFusionTiling> of(RowFusionGroup fusion, GpuCapabilities hardware, TuningParameters tuning) {
        boolean specialized = fusion.rows() * fusion.cols() >= hardware.specializationThreshold();
        RowFusionShapeClass shapeClass = new RowFusionShapeClass(
                RowFusionShapeClass.Family.of(fusion),
                getMaxElementBytes(fusion) == Long.BYTES ? DType.F64 : DType.F32,
                hardware);
        List<Integer> setting = specialized ? tuning.getSetting(shapeClass) : shapeClass.defaults();
        int width = specialized ? chooseVectorWidth(fusion) : 1;
        long vectorCount = Math.ceilDiv(fusion.cols(), width);
        int vectorsPerLane =
                specialized ? chooseVectorsPerLane(fusion, width, RowFusionShapeClass.getLaneElements(setting)) : 1;
        if (fusion.isFused()) {
            vectorsPerLane = Math.max(
                    vectorsPerLane,
                    LaunchSizes.ceilPowerOfTwo(Math.ceilDiv(vectorCount, hardware.groupSize()), MAX_LANE_ELEMENTS));
        }
        boolean hasColumnLoop = !fusion.isFused()
                && !fusion.reduces(ReductionAxes.EACH_COLUMN)
                && !fusion.loopNests().allMatch(LoopNest::hasOnlyStores);
        int lanes = LaunchSizes.ceilPowerOfTwo(
                Math.ceilDiv(vectorCount, vectorsPerLane), computeMaxLanes(fusion, hasColumnLoop, hardware));
        RowFusionTiling tiling = new RowFusionTiling(specialized, width, vectorsPerLane, lanes, hasColumnLoop, 1, 1)
                .withGrid(fusion, hardware, RowFusionShapeClass.getWaves(setting));
        return !fusion.isFused() || (tiling.fitsRowInRegisters(fusion) && fitsSharedMemory(fusion, hardware))
                ? Optional.of(tiling)
                : Optional.empty();
    }

    int laneElements() {
        return vectorsPerLane * width;
    }

    /** The number of columns that a subgroup covers at once. */
    int subgroupCols() {
        return lanes * laneElements();
    }

    private boolean fitsRowInRegisters(RowFusionGroup fusion) {
        return fusion.cols() <= subgroupCols()
                && laneElements() <= MAX_LANE_ELEMENTS
                && laneElements() * computeRegisterBytesPerElement(fusion) <= 2 * LANE_REGISTER_BYTES
                && fusion.matmuls().allMatch(matmul -> matmul.innerSize() * subgroupCols() <= MAX_OPERAND_ELEMENTS)
                && !(specialized
                        && lanes > 1
                        && fusion.multiColumnLoopNests().anyMatch(LoopNestLayouts::isMostlyColumnMajor));
    }

    /** Each matmul keeps its right operand in shared memory, and all reductions share one exchange buffer. */
    private static boolean fitsSharedMemory(RowFusionGroup fusion, GpuCapabilities hardware) {
        long operandBytes = fusion.matmuls()
                .mapToLong(matmul -> (long) MAX_OPERAND_ELEMENTS * matmul.type().bytes())
                .sum();
        return hardware.fitsSharedMemory(operandBytes + GpuReductionEmitter.computeExchangeBytes(hardware));
    }

    private RowFusionTiling withGrid(RowFusionGroup fusion, GpuCapabilities hardware, int waves) {
        long tiles = Math.ceilDiv(fusion.cols(), subgroupCols());
        long rowBlocks = Math.ceilDiv(fusion.rows(), hardware.groupSize() / lanes);
        long maxUsefulGroups =
                fusion.rows() * fusion.cols() / ((long) ELEMENTS_PER_REDUCING_THREAD * hardware.groupSize());

        int perUnit = fusion.isFused() ? FUSED_GROUPS_PER_UNIT : RESIDENT_GROUPS_PER_UNIT;
        long residentGroups = Math.clamp(maxUsefulGroups, 1, waves * perUnit * hardware.computeUnits());
        // These work-groups have a prologue or an epilogue, which is amortized over many rows.
        boolean isPersistent = fusion.reduces(ReductionAxes.ALL)
                || fusion.reduces(ReductionAxes.EACH_COLUMN)
                || (specialized && fusion.matmuls().findAny().isPresent());
        long maxGroupsY = isPersistent ? residentGroups / (hasColumnLoop ? 1 : tiles) : Long.MAX_VALUE;
        long gridY = LaunchSizes.countBalancedWorkers(rowBlocks, Math.min(maxGroupsY, GpuCapabilities.MAX_GROUPS_Y));
        long gridX = hasColumnLoop ? LaunchSizes.countBalancedWorkers(tiles, residentGroups / gridY) : tiles;
        return new RowFusionTiling(specialized, width, vectorsPerLane, lanes, hasColumnLoop, gridX, gridY);
    }

    // A subgroup within one warp reduces a row without a barrier, and narrow tiles produce fewer partial column states.
    private static int computeMaxLanes(RowFusionGroup fusion, boolean hasColumnLoop, GpuCapabilities hardware) {
        int groupSize = hardware.groupSize();
        boolean prefersSmallSubgroups = hasColumnLoop
                ? fusion.rows() * GpuCapabilities.WARP_SIZE >= hardware.residentThreads()
                : !fusion.isFused()
                        && fusion.reduces(ReductionAxes.EACH_COLUMN)
                        && !fusion.reduces(ReductionAxes.EACH_ROW);
        int minLanes = groupSize / LaunchSizes.ceilPowerOfTwo(fusion.rows() / MIN_SUBGROUP_ROWS, groupSize);
        return prefersSmallSubgroups ? Math.clamp(GpuCapabilities.WARP_SIZE, minLanes, groupSize) : groupSize;
    }

    private static int chooseVectorWidth(RowFusionGroup fusion) {
        int width = Math.min(MAX_WIDTH, GpuCapabilities.MAX_ACCESS_BYTES / getMaxElementBytes(fusion));
        boolean dividesColumns = fusion.stages().stream()
                .mapToLong(RowFusionGroup::getColumnCount)
                .allMatch(cols -> cols == 1 || cols % width == 0);
        boolean isProfitable = fusion.matmuls().findAny().isPresent()
                || multiColumnIndexMaps(fusion).anyMatch(indexMap -> IndexEmitter.isAligned(indexMap, width));
        return fusion.cols() > 1 && dividesColumns && isProfitable ? width : 1;
    }

    private static int chooseVectorsPerLane(RowFusionGroup fusion, int width, int maxElements) {
        int elements = maxElements;
        int maxCost = fusion.loopNests().allMatch(LoopNest::hasOnlyStores)
                ? MAX_UNROLLED_ELEMENTWISE_COST
                : MAX_UNROLLED_COST;
        int cost = fusion.multiColumnLoopNests()
                .mapToInt(LoopNestLayouts::estimateCost)
                .max()
                .orElse(0);
        while (elements > 1
                && (elements * computeRegisterBytesPerElement(fusion) > LANE_REGISTER_BYTES
                        || elements * cost > maxCost)) {
            elements /= 2;
        }
        int vectorsPerLane =
                LaunchSizes.ceilPowerOfTwo(Math.ceilDiv(fusion.cols(), width), Math.max(1, elements / width));
        long rowBytes = fusion.cols() * getMaxElementBytes(fusion);
        boolean readsRowsSequentially = multiColumnIndexMaps(fusion)
                .anyMatch(indexMap -> !indexMap.rowMap().hasZeroStride() && !LoopNestLayouts.isColumnMajor(indexMap));
        while (readsRowsSequentially
                && vectorsPerLane > 1
                && rowBytes > SECTOR_BYTES
                && rowBytes / vectorsPerLane < COALESCED_BYTES) {
            vectorsPerLane /= 2;
        }
        return vectorsPerLane;
    }

    private static Stream<IndexMap> multiColumnIndexMaps(RowFusionGroup fusion) {
        return Stream.concat(
                fusion.multiColumnLoads().map(LoopInput.Load::indexMap),
                fusion.multiColumnStores().map(Sink.Store::indexMap));
    }

    private static int getMaxElementBytes(RowFusionGroup fusion) {
        return Stream.of(
                        fusion.multiColumnLoads().map(LoopInput.Load::type),
                        fusion.multiColumnStores().map(Sink.Store::type),
                        fusion.matmuls().map(Matmul::type))
                .flatMap(Function.identity())
                .mapToInt(DType::bytes)
                .max()
                .orElse(Integer.BYTES);
    }

    /** The register bytes needed for each element of a lane. */
    private static long computeRegisterBytesPerElement(RowFusionGroup fusion) {
        long loadBytes = fusion.multiColumnLoads()
                .mapToLong(load -> registerBytes(load.type()))
                .sum();
        long matmulBytes = fusion.matmuls()
                .mapToLong(matmul -> registerBytes(matmul.type()))
                .sum();
        long resultBytes = fusion.multiColumnLoopNests()
                .flatMap(loopNest -> loopNest.sinks().stream())
                .mapToLong(sink -> switch (sink) {
                    case Sink.Store store -> fusion.reads(store.buffer()) ? registerBytes(store.type()) : 0;
                    case Sink.Reduce reduce ->
                        reduce.axes() == ReductionAxes.EACH_COLUMN
                                ? GpuReductionEmitter.stateBytes(reduce.reduction(), reduce.type())
                                : 0;
                })
                .sum();
        return loadBytes + matmulBytes + resultBytes;
    }

    private static int registerBytes(DType type) {
        return Math.max(Integer.BYTES, type.bytes());
    }
}

package dev.quadrille.device.cpu.kernels;

import dev.quadrille.compiler.ir.Accumulator;
import dev.quadrille.compiler.ir.IndexMap;
import dev.quadrille.compiler.ir.LoopInput;
import dev.quadrille.compiler.ir.LoopNest;
import dev.quadrille.compiler.ir.LoopTransforms;
import dev.quadrille.compiler.ir.Sink;
import dev.quadrille.device.cpu.codegen.AccessPattern;
import dev.quadrille.device.cpu.codegen.BoundaryMapEmitter;
import dev.quadrille.device.cpu.codegen.LoopArguments;
import dev.quadrille.device.cpu.codegen.LoopSpec;
import dev.quadrille.device.cpu.llvm.Target;
import dev.quadrille.graph.AxisIndexMap;
import dev.quadrille.graph.BoundaryMap;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Lists;
import dev.quadrille.graph.Reduction;
import dev.quadrille.graph.ReductionAxes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Chooses the vector width and access patterns for a loop nest, and encodes its index maps as {@link LoopArguments}.
 */
final class LoopNestPlan {
    private static final int MAX_LANES = Partition.ALIGNMENT;
    /** The states of a column reduction this wide may not fit in the L1 cache. A narrow one keeps its states in registers too, because each row would wait for the stores of the last. */
    private static final long MIN_ROW_BLOCKED_COLUMNS = 512;

    private static final int MIN_PACKED_ROWS = 16;

    /** Up to this size, a loop nest is scalar with variable strides, which compiles fastest and has one variant. */
    static final long MAX_SCALAR_ELEMENTS = 24;

    /**
     * In a large loop nest with rows of this length, a vector spans two registers, which hides the latency of dependent
     * operations.
     */
    private static final long MIN_UNROLLED_COLUMNS = 64;

    /** A loop nest with at least this many elements counts as large, and prefetches. It is never resized. */
    private static final long MIN_LARGE_ELEMENTS = Partition.MIN_CHUNK_ELEMENTS;

    /** A longer body has enough independent work, and unrolling it would double its compile time. */
    private static final int MAX_UNROLLED_COST = 64;

    /** All loads precede the arithmetic, so unrolling more than this many would spill them. */
    private static final int MAX_UNROLLED_ACCESSES = 12;

    /** A smaller transposed operand is gathered from the cache. */
    private static final long MIN_STAGED_ELEMENTS = 1 << 12;

    private static final long MIN_STAGED_SIDE = 8;

    private final LoopNest nest;
    private final LoopLayout layout;
    private final int lanes;
    private final LoopSpec spec;
    private long[] arguments;

    LoopNestPlan(LoopNest original, LoopLayout layout, Target target) {
        this.nest = orient(original, layout);
        this.layout = layout;
        this.lanes = chooseLanes(target.getVectorBytes());
        this.arguments = new long
                [LoopArguments.getBlock(nest.inputs().size() + nest.sinks().size())];
        arguments[LoopArguments.INTERIOR_END] = getLoopColumns();
        List<LoopSpec.Operand> inputs = new ArrayList<>();
        for (LoopInput input : nest.inputs()) {
            inputs.add(encodeInput(input, LoopArguments.getBlock(inputs.size())));
        }
        List<LoopSpec.OutputSpec> outputs = new ArrayList<>();
        for (Sink sink : nest.sinks()) {
            outputs.add(encodeSink(sink, LoopArguments.getBlock(inputs.size() + outputs.size())));
        }
        boolean isLarge = nest.elementCount() >= MIN_LARGE_ELEMENTS;
        boolean blocksRows = isLarge
                && layout == LoopLayout.DIRECT
                && (nest.cols() >= MIN_ROW_BLOCKED_COLUMNS || nest.cols() < MIN_UNROLLED_COLUMNS)
                && !Lists.anyMatch(inputs, LoopSpec.Operand::hasRowBoundary)
                && nest.hasReduction(ReductionAxes.EACH_COLUMN)
                && !nest.hasReduction(ReductionAxes.EACH_ROW)
                && !nest.hasReduction(ReductionAxes.ALL);
        this.spec = new LoopSpec(lanes, isLarge, blocksRows, nest.body(), inputs, outputs);
    }

    /** Whether {@code nest} has an operand that is transposed in blocks. */
    static boolean stagesTransposes(LoopNest nest, LoopLayout layout) {
        for (LoopInput input : orient(nest, layout).inputs()) {
            if (input instanceof LoopInput.Load load && isStaged(nest, layout, load.indexMap())) {
                return true;
            }
        }
        return false;
    }

    /** The accumulator for a sink of {@code nest}. A dot product uses uncompensated summation. */
    static Accumulator getAccumulator(LoopNest nest, Sink.Reduce reduce) {
        DType type = nest.body().resultType(nest.sinks().indexOf(reduce));
        return reduce.reduction() == Reduction.DOT
                ? new Accumulator(Reduction.SUM, type, type, false)
                : Accumulator.of(reduce.reduction(), type, true);
    }

    LoopSpec getSpec() {
        return spec;
    }

    /** The arguments that do not change between calls. A base holds the operand's offset in bytes. */
    long[] getArguments() {
        return arguments;
    }

    /** The number of rows that {@link LoopLayout#PACKED} joins. */
    int getPackedRows() {
        return Math.max(MIN_PACKED_ROWS, lanes);
    }

    private static LoopNest orient(LoopNest nest, LoopLayout layout) {
        return layout == LoopLayout.TRANSPOSED ? LoopTransforms.transpose(nest) : nest;
    }

    private long getLoopColumns() {
        return switch (layout) {
            case DIRECT, TRANSPOSED -> nest.cols();
            case FLAT, PACKED -> nest.elementCount();
        };
    }

    /** A floating sum or product rounds by lane, so its width must not depend on what is fused into it. */
    private int chooseLanes(int vectorBytes) {
        if (nest.elementCount() <= MAX_SCALAR_ELEMENTS) {
            return 1;
        }
        boolean isLarge = getLoopColumns() >= MIN_UNROLLED_COLUMNS && nest.elementCount() >= MIN_LARGE_ELEMENTS;
        int reductionLanes = 0;
        int widestBytes = nest.body().getWidestBytes();
        for (Sink sink : nest.sinks()) {
            widestBytes = Math.max(widestBytes, sink.type().bytes());
            if (sink instanceof Sink.Reduce reduce
                    && reduce.type().isFloating()
                    && reduce.reduction().hasIdentity()) {
                reductionLanes = Math.max(
                        reductionLanes,
                        vectorBytes / getAccumulator(nest, reduce).stateType().bytes());
            }
        }
        if (reductionLanes > 0) {
            return reductionLanes * (isLarge ? 2 : 1);
        }
        boolean unrolls = isLarge
                && nest.body().getCost() <= MAX_UNROLLED_COST
                && nest.getIndexMaps().size() <= MAX_UNROLLED_ACCESSES;
        return Math.min(MAX_LANES, vectorBytes / widestBytes * (unrolls ? 2 : 1));
    }

    private LoopSpec.Operand encodeInput(LoopInput input, int block) {
        return switch (input) {
            case LoopInput.Load load ->
                encodeIndexMap(LoopSpec.Role.ELEMENT, load.type(), load.indexMap(), block, false);
            case LoopInput.Index position ->
                encodeIndexMap(LoopSpec.Role.POSITION, DType.I64, position.indexMap(), block, false);
            case LoopInput.Table _ ->
                new LoopSpec.Operand(LoopSpec.Role.TABLE, input.type(), AccessPattern.BROADCAST, false, false);
            case LoopInput.Scalar _, LoopInput.Constant _ -> {
                arguments[block + LoopArguments.BASE] =
                        input instanceof LoopInput.Constant constant ? constant.bits() : 0;
                yield new LoopSpec.Operand(LoopSpec.Role.SCALAR, input.type(), AccessPattern.BROADCAST, false, false);
            }
        };
    }

    private LoopSpec.OutputSpec encodeSink(Sink sink, int block) {
        return switch (sink) {
            case Sink.Store store -> encodeIndexMap(LoopSpec.Role.ELEMENT, store.type(), store.indexMap(), block, true);
            case Sink.Reduce reduce -> new LoopSpec.Reduce(getAccumulator(nest, reduce), reduce.axes());
        };
    }

    private LoopSpec.Operand encodeIndexMap(
            LoopSpec.Role role, DType type, IndexMap indexMap, int block, boolean isStore) {
        boolean isPosition = role == LoopSpec.Role.POSITION;
        AxisIndexMap rowMap = indexMap.rowMap();
        AxisIndexMap columnMap = indexMap.columnMap();
        BoundaryMap rowBoundary = rowMap.boundary();
        BoundaryMap columnBoundary = columnMap.boundary();
        long rowStride = rowMap.stride() * (layout == LoopLayout.PACKED ? getPackedRows() : 1);
        arguments[block + LoopArguments.BASE] = indexMap.offset() * (isPosition ? 1 : type.bytes());
        setArgument(
                block + LoopArguments.ROW_STRIDE,
                rowBoundary == null
                        ? rowStride
                        : appendTable(BoundaryMapEmitter.encode(rowBoundary, rowMap.stride(), 1)));
        arguments[block + LoopArguments.COLUMN_STRIDE] = columnMap.stride();
        AccessPattern pattern = AccessPattern.ofStride(columnMap.stride());
        if (columnBoundary != null) {
            setArgument(
                    block + LoopArguments.TABLE,
                    appendTable(BoundaryMapEmitter.encode(columnBoundary, columnMap.stride(), lanes)));
            pattern = encodeInterior(columnMap, columnBoundary, block);
        } else if (layout == LoopLayout.PACKED
                && !indexMap.isUniform()
                && !indexMap.isContiguous(nest.rows(), nest.cols())) {
            pattern = rowMap.hasZeroStride() && !isPosition ? AccessPattern.REPEATED : AccessPattern.INDEXED;
            long[] offsets = new long[getPackedRows() * (int) nest.cols()];
            Arrays.setAll(
                    offsets, index -> rowMap.mapIndex(index / nest.cols()) + columnMap.mapIndex(index % nest.cols()));
            setArgument(block + LoopArguments.TABLE, appendTable(offsets));
        } else if (isStore) {
            pattern =
                    getLoopColumns() == 1 || columnMap.hasStride(1) ? AccessPattern.CONTIGUOUS : AccessPattern.STRIDED;
        } else if (!isPosition && isStaged(nest, layout, indexMap)) {
            pattern = AccessPattern.TRANSPOSED;
        } else if (!isPosition && nest.rows() > 1 && rowMap.hasZeroStride() && columnMap.hasStride(1)) {
            pattern = AccessPattern.SHARED_ROW;
        }
        return new LoopSpec.Operand(
                role, type, lanes == 1 ? AccessPattern.STRIDED : pattern, rowBoundary != null, columnBoundary != null);
    }

    private static boolean isStaged(LoopNest nest, LoopLayout layout, IndexMap indexMap) {
        return (layout == LoopLayout.DIRECT || layout == LoopLayout.TRANSPOSED)
                && indexMap.rowMap().hasStride(1)
                && !indexMap.hasBoundaryMaps()
                && AccessPattern.ofStride(indexMap.columnMap().stride()) == AccessPattern.STRIDED
                && nest.elementCount() >= MIN_STAGED_ELEMENTS
                && Math.min(nest.rows(), nest.cols()) >= MIN_STAGED_SIDE
                && nest.hasOnlyStores();
    }

    /**
     * Intersects the interior with the linear run of {@code boundaryMap} around the middle column, and returns its
     * pattern.
     */
    private AccessPattern encodeInterior(AxisIndexMap columnMap, BoundaryMap boundaryMap, int block) {
        long middle = getLoopColumns() / 2;
        long index = boundaryMap.mapIndex(middle);
        long step = boundaryMap.step();
        long begin = 0;
        long end = 0;
        if (step != 0 && boundaryMap.mapIndex(middle + 1) == index + step) {
            long toFirst = index / Math.abs(step);
            long toLast = (boundaryMap.size() - 1 - index) / Math.abs(step);
            begin = middle - (step > 0 ? toFirst : toLast);
            end = middle + 1 + (step > 0 ? toLast : toFirst);
        }
        long stride = columnMap.stride() * step;
        arguments[block + LoopArguments.COLUMN_STRIDE] = stride;
        arguments[block + LoopArguments.INTERIOR_OFFSET] = columnMap.stride() * index - stride * middle;
        arguments[LoopArguments.INTERIOR_BEGIN] = Math.max(arguments[LoopArguments.INTERIOR_BEGIN], begin);
        arguments[LoopArguments.INTERIOR_END] = Math.min(arguments[LoopArguments.INTERIOR_END], end);
        return stride == 0 ? AccessPattern.STRIDED : AccessPattern.ofStride(stride);
    }

    /** A method, because {@link #appendTable} replaces the array while the value is evaluated. */
    private void setArgument(int index, long value) {
        arguments[index] = value;
    }

    /** Returns the index of the table's first entry. */
    private int appendTable(long[] table) {
        int start = arguments.length;
        arguments = Arrays.copyOf(arguments, start + table.length);
        System.arraycopy(table, 0, arguments, start, table.length);
        return start;
    }
}

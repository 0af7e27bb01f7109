package dev.quadrille.device.cpu.codegen;

import static dev.quadrille.device.cpu.codegen.LoopArguments.TRANSPOSE_BLOCK;
import static dev.quadrille.device.cpu.codegen.LoopArguments.TRANSPOSE_PITCH;

import dev.quadrille.device.cpu.runtime.NativeMemory;
import dev.quadrille.graph.DType;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Emits the address arithmetic, loads and stores of one operand of a loop nest. */
final class OperandEmitter {
    /** Hardware prefetchers stop at page boundaries. Prefetching this far ahead makes streaming about 15% faster. */
    private static final int PREFETCH_BYTES = 2048;

    private static final int PREFETCH_TO_ALL_LEVELS = 3;
    private static final int PREFETCH_DATA = 1;

    private final LoopSpec.Operand operand;
    private final DType type;
    private final LoopContext loop;
    private final FunctionBuilder function;
    private final VectorMemory memory;
    private final int block;

    /** The address or position of column 0 in the current row. */
    private IrValue rowBase = IrType.POINTER.createPoison();

    private final IrValue columnStride;
    private final IrValue laneOffsets;

    /** Emits what is invariant in the call. */
    OperandEmitter(LoopSpec.Operand operand, int operandIndex, LoopContext loop) {
        this.operand = operand;
        this.type = operand.type();
        this.loop = loop;
        this.function = loop.function();
        this.memory = loop.memory();
        this.block = LoopArguments.getBlock(operandIndex);
        IrValue laneIndices = IrType.I64.withLanes(memory.lanes()).createSequence(lane -> lane);
        switch (operand.pattern()) {
            case REVERSED, STRIDE_2, STRIDE_3, STRIDE_4 -> {
                int stride = getConstantStride();
                columnStride = IrValue.ofIndex(stride);
                laneOffsets = laneIndices.type().createSequence(lane -> lane * stride);
            }
            case STRIDED, TRANSPOSED -> {
                columnStride = loadIndex(LoopArguments.COLUMN_STRIDE);
                laneOffsets = function.multiply(laneIndices, function.splat(columnStride, memory.lanes()));
            }
            default -> {
                columnStride = IrValue.ofIndex(1);
                laneOffsets = laneIndices;
            }
        }
        if (operand.pattern() == AccessPattern.REPEATED) {
            stageRepeatedRow();
        }
    }

    IrValue getRowBase() {
        return rowBase;
    }

    IrValue loadScalar() {
        IrValue bits = loadIndex(LoopArguments.BASE);
        IrValue narrow = function.cast("trunc", bits, IrType.of(DType.signed(type.bytes()), 1));
        return memory.toRegister(type, function.cast("bitcast", narrow, IrType.inMemory(type, 1)));
    }

    IrValue loadBase() {
        return function.loadPointer(loop.arguments(), block + LoopArguments.BASE);
    }

    void beginRow(IrValue row) {
        switch (operand.pattern()) {
            case REPEATED -> rowBase = loadScratch();
            case SHARED_ROW -> rowBase = loadBase();
            case TRANSPOSED -> {
                IrValue rowInBlock =
                        function.apply("and", function.subtract(row, loop.rowBegin()), TRANSPOSE_BLOCK - 1);
                function.runIf(
                        function.compare("icmp eq", rowInBlock, IrValue.ofIndex(0)), () -> stageTransposedRows(row));
                IrValue start = function.apply("mul", rowInBlock, TRANSPOSE_PITCH);
                rowBase = function.offset(loadScratch(), type, function.subtract(start, loop.columnBegin()));
            }
            default -> {
                IrValue offset = operand.hasRowBoundary()
                        ? BoundaryMapEmitter.emitOffsets(function, loadTable(LoopArguments.ROW_STRIDE), row, 1)
                        : function.multiply(row, loadIndex(LoopArguments.ROW_STRIDE));
                if (operand.role() == LoopSpec.Role.POSITION) {
                    rowBase = function.add(loadIndex(LoopArguments.BASE), offset);
                } else if (operand.hasColumnBoundary()) {
                    rowBase = function.offset(
                            loadBase(), type, function.add(offset, loadIndex(LoopArguments.INTERIOR_OFFSET)));
                } else {
                    rowBase = function.offset(loadBase(), type, offset);
                }
            }
        }
    }

    /** The scalar value of a {@link AccessPattern#BROADCAST} operand in the current row. */
    IrValue loadRowValue() {
        return operand.role() == LoopSpec.Role.POSITION
                ? rowBase
                : memory.toRegister(type, function.load(IrType.inMemory(type, 1), rowBase));
    }

    IrValue computePositions(IrValue column) {
        int lanes = memory.lanes();
        if (operand.hasColumnBoundary()) {
            IrValue offsets = BoundaryMapEmitter.emitOffsets(function, loadTable(LoopArguments.TABLE), column, lanes);
            return function.add(function.splat(rowBase, lanes), offsets);
        }
        if (operand.pattern() == AccessPattern.INDEXED) {
            return function.add(function.splat(rowBase, lanes), loadOffsets(column));
        }
        IrValue first = function.add(rowBase, function.multiply(column, columnStride));
        return function.add(function.splat(first, lanes), laneOffsets);
    }

    /** Loads {@code count} elements in their memory type. A null count means a full vector in the interior. */
    IrValue load(IrValue column, @Nullable IrValue count) {
        if (operand.hasColumnBoundary() && count != null) {
            IrValue shift = function.subtract(IrValue.ofIndex(0), loadIndex(LoopArguments.INTERIOR_OFFSET));
            IrValue base = function.offset(rowBase, type, shift);
            return BoundaryMapEmitter.emitLoad(memory, type, base, loadTable(LoopArguments.TABLE), column, count);
        }
        return switch (operand.pattern()) {
            case CONTIGUOUS, SHARED_ROW, REPEATED, TRANSPOSED ->
                memory.load(type, function.offset(rowBase, type, column), count);
            case REVERSED, STRIDE_2, STRIDE_3, STRIDE_4 ->
                count == null ? loadAndShuffle(column) : memory.gather(type, getAddress(column), laneOffsets, count);
            case STRIDED -> memory.gather(type, getAddress(column), laneOffsets, count);
            case INDEXED -> memory.gather(type, rowBase, loadOffsets(column), count);
            case BROADCAST -> throw new IllegalStateException("a broadcast operand is loaded once per row");
        };
    }

    /** Stores {@code count} lanes of a value in its memory type. */
    void store(IrValue value, IrValue column, @Nullable IrValue count) {
        switch (operand.pattern()) {
            case CONTIGUOUS -> memory.store(type, value, function.offset(rowBase, type, column), count);
            case INDEXED -> memory.scatter(type, value, rowBase, loadOffsets(column), count);
            default -> memory.scatter(type, value, getAddress(column), laneOffsets, count);
        }
    }

    /** Requests the cache lines that a later iteration reads or writes, if the operand is contiguous. */
    void prefetch(IrValue column, boolean isStore) {
        if (operand.pattern() != AccessPattern.CONTIGUOUS || operand.role() != LoopSpec.Role.ELEMENT) {
            return;
        }
        IrValue current = function.offset(rowBase, type, column);
        for (int offset = 0; offset < memory.lanes() * type.bytes(); offset += NativeMemory.CACHE_LINE_BYTES) {
            function.call(
                    IrType.VOID,
                    "llvm.prefetch",
                    function.offset(current, DType.U8, IrValue.ofIndex(PREFETCH_BYTES + offset)),
                    IrValue.ofBits(DType.I32, isStore ? 1 : 0, 1),
                    IrValue.ofBits(DType.I32, PREFETCH_TO_ALL_LEVELS, 1),
                    IrValue.ofBits(DType.I32, PREFETCH_DATA, 1));
        }
    }

    private int getConstantStride() {
        return switch (operand.pattern()) {
            case STRIDE_2 -> 2;
            case STRIDE_3 -> 3;
            case STRIDE_4 -> 4;
            default -> -1;
        };
    }

    /** Reads at most {@code stride - 1} elements past the last one, which the buffer's padding allows. */
    private IrValue loadAndShuffle(IrValue column) {
        int lanes = memory.lanes();
        int stride = getConstantStride();
        IrValue address = getAddress(column);
        IntFunction<IrValue> loadAt =
                index -> memory.load(type, function.offset(address, type, IrValue.ofIndex(index)), null);
        if (stride < 0) {
            IrValue forward = loadAt.apply(1 - lanes);
            return function.shuffle(forward, forward, lane -> lanes - 1 - lane);
        }
        IrValue result = function.shuffle(loadAt.apply(0), loadAt.apply(lanes), lane -> lane * stride % (2 * lanes));
        for (int vector = 2; vector < stride; vector++) {
            int start = vector * lanes;
            result = function.shuffle(
                    result, loadAt.apply(start), lane -> lane * stride < start ? lane : lanes + lane * stride % lanes);
        }
        return result;
    }

    private void stageRepeatedRow() {
        IrValue base = loadBase();
        IrValue scratch = loadScratch();
        function.forEach(
                loop.columnBegin(),
                loop.columnEnd(),
                memory.lanes(),
                column -> function.store(
                        memory.gather(type, base, loadOffsets(column), null), function.offset(scratch, type, column)));
    }

    /** Reads up to 7 elements past the last row, which the buffer's padding allows, and repeats the last column. */
    private void stageTransposedRows(IrValue row) {
        IrValue source = function.offset(loadBase(), type, row);
        IrValue scratch = loadScratch();
        IrValue lastColumn = function.apply("sub", loop.columnEnd(), 1);
        function.forEach(loop.columnBegin(), loop.columnEnd(), TRANSPOSE_BLOCK, column -> {
            IrValue[] vectors = new IrValue[TRANSPOSE_BLOCK];
            for (int index = 0; index < TRANSPOSE_BLOCK; index++) {
                IrValue clamped = function.min(function.apply("add", column, index), lastColumn);
                vectors[index] = function.load(
                        IrType.inMemory(type, TRANSPOSE_BLOCK),
                        function.offset(source, type, function.multiply(clamped, columnStride)));
            }
            for (int size = 1; size < TRANSPOSE_BLOCK; size *= 2) {
                vectors = interleave(vectors);
            }
            IrValue target = function.offset(scratch, type, function.subtract(column, loop.columnBegin()));
            for (int index = 0; index < TRANSPOSE_BLOCK; index++) {
                function.store(
                        vectors[index], function.offset(target, type, IrValue.ofIndex((long) index * TRANSPOSE_PITCH)));
            }
        });
    }

    /** A perfect shuffle of the block. Repeated log2(side) times, it is a transposition. */
    private IrValue[] interleave(IrValue[] vectors) {
        int half = TRANSPOSE_BLOCK / 2;
        IrValue[] result = new IrValue[TRANSPOSE_BLOCK];
        for (int index = 0; index < TRANSPOSE_BLOCK; index++) {
            int firstLane = index % 2 * half;
            result[index] = function.shuffle(
                    vectors[index / 2],
                    vectors[index / 2 + half],
                    lane -> lane % 2 * TRANSPOSE_BLOCK + firstLane + lane / 2);
        }
        return result;
    }

    private IrValue getAddress(IrValue column) {
        return function.offset(rowBase, type, function.multiply(column, columnStride));
    }

    private IrValue loadOffsets(IrValue column) {
        return function.load(
                IrType.I64.withLanes(memory.lanes()),
                function.offset(loadTable(LoopArguments.TABLE), DType.I64, column));
    }

    private IrValue loadTable(int field) {
        return function.offset(loop.arguments(), DType.I64, loadIndex(field));
    }

    private IrValue loadScratch() {
        return function.loadPointer(loop.arguments(), block + LoopArguments.SCRATCH);
    }

    private IrValue loadIndex(int field) {
        return function.loadIndex(loop.arguments(), block + field);
    }
}

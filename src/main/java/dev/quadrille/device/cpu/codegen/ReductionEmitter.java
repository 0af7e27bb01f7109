package dev.quadrille.device.cpu.codegen;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.ReductionAxes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Emits one reduction of a loop nest. Reductions of rows and of all elements keep a vector of states in registers, and
 * reductions of columns keep theirs in memory.
 *
 * <p>The lanes of up to {@code lanes} rows are combined together, which costs one merge per row instead of
 * log2(lanes). Each row's vector joins a queue in scratch memory. Merging the even and the odd lanes of the two oldest
 * entries appends one entry, and lane r of the last entry is the state of row r.
 */
final class ReductionEmitter {
    private final ReductionAxes axes;
    private final boolean stepsInMemory;
    private final LoopContext loop;
    private final FunctionBuilder function;
    private final AccumulatorEmitter accumulator;
    private final int lanes;
    private final int block;
    private final IrValue states;
    private final IrValue planeBytes;
    private final IrValue queue;
    private final IrValue queuePlaneBytes;

    /** Emits the initialization of the states in memory. */
    ReductionEmitter(LoopSpec.Reduce reduce, int operandIndex, boolean blocksRows, LoopContext loop) {
        this.stepsInMemory = reduce.axes() == ReductionAxes.EACH_COLUMN && !blocksRows;
        this.axes = reduce.axes();
        this.loop = loop;
        this.function = loop.function();
        this.accumulator = new AccumulatorEmitter(reduce.accumulator(), loop.memory());
        this.lanes = loop.memory().lanes();
        this.block = LoopArguments.getBlock(operandIndex);
        this.planeBytes = function.loadIndex(loop.arguments(), block + LoopArguments.PLANE_BYTES);
        this.queue = function.loadPointer(loop.arguments(), block + LoopArguments.SCRATCH);
        DType stateType = reduce.accumulator().stateType();
        this.queuePlaneBytes = IrValue.ofIndex(2L * lanes * lanes * stateType.bytes());
        IrValue firstState = function.loadPointer(loop.arguments(), block + LoopArguments.STATES);
        IrValue firstGroup = switch (axes) {
            case ALL -> IrValue.ofIndex(0);
            case EACH_ROW -> loop.rowBegin();
            case EACH_COLUMN -> loop.columnBegin();
        };
        this.states = function.offset(firstState, stateType, function.subtract(IrValue.ofIndex(0), firstGroup));
        if (axes == ReductionAxes.EACH_COLUMN) {
            function.runEither(
                    hasFlag(LoopArguments.RESUME),
                    () -> {},
                    () -> function.forEach(
                            loop.columnBegin(),
                            loop.columnEnd(),
                            lanes,
                            column -> storeColumnState(accumulator.getIdentity(), column)));
        } else if (lanes > 1) {
            // Unused entries are merged too, and stale subnormal values in them would be slow.
            function.forEach(
                    IrValue.ofIndex(0), IrValue.ofIndex(lanes), 1, entry -> enqueue(accumulator.getIdentity(), entry));
        }
    }

    /** The values that the loops carry. */
    List<IrValue> getInitialState() {
        return stepsInMemory ? List.of() : accumulator.getIdentity();
    }

    List<IrValue> step(List<IrValue> state, IrValue value, IrValue row, IrValue column, @Nullable IrValue count) {
        List<IrValue> operands =
                accumulator.findsPosition() ? List.of(value, computePositions(row, column)) : List.of(value);
        if (!stepsInMemory) {
            return accumulator.step(state, operands, count);
        }
        storeColumnState(accumulator.step(loadColumnState(column), operands, count), column);
        return state;
    }

    // The array is padded to whole vectors, and unmasked stores can be forwarded to the next row's loads.
    List<IrValue> loadColumnState(IrValue column) {
        return accumulator.load(states, planeBytes, column, null);
    }

    void storeColumnState(List<IrValue> state, IrValue column) {
        accumulator.store(state, states, planeBytes, column, null);
    }

    /** Returns the state for the next row. */
    List<IrValue> endRow(List<IrValue> state, IrValue row) {
        if (axes != ReductionAxes.EACH_ROW) {
            return state;
        }
        if (lanes == 1) {
            writeGroups(state, row, IrValue.ofIndex(1));
            return getInitialState();
        }
        IrValue entry = function.apply("and", function.subtract(row, loop.rowBegin()), lanes - 1);
        enqueue(state, entry);
        IrValue count = function.apply("add", entry, 1);
        IrValue isFull = function.compare("icmp eq", count, IrValue.ofIndex(lanes));
        IrValue isLastRow = function.compare("icmp eq", function.apply("add", row, 1), loop.rowEnd());
        function.runIf(
                function.apply("or", isFull, isLastRow),
                () -> writeGroups(combineQueue(), function.subtract(row, entry), count));
        return getInitialState();
    }

    void endCall(List<IrValue> state) {
        if (axes == ReductionAxes.ALL) {
            if (lanes > 1) {
                enqueue(state, IrValue.ofIndex(0));
            }
            writeGroups(lanes > 1 ? combineQueue() : state, IrValue.ofIndex(0), IrValue.ofIndex(1));
        } else if (axes == ReductionAxes.EACH_COLUMN) {
            function.runIf(
                    hasFlag(LoopArguments.FINISH),
                    () -> function.forEach(
                            loop.columnBegin(),
                            loop.columnEnd(),
                            lanes,
                            column -> accumulator.storeResults(
                                    loadColumnState(column),
                                    loadResults(),
                                    column,
                                    loop.memory().countLanes(column, loop.columnEnd()))));
        }
    }

    private IrValue computePositions(IrValue row, IrValue column) {
        return axes == ReductionAxes.EACH_COLUMN
                ? function.splat(row, lanes)
                : function.add(
                        function.splat(column, lanes),
                        IrType.I64.withLanes(lanes).createSequence(lane -> lane));
    }

    private List<IrValue> combineQueue() {
        return function.loop(IrValue.ofIndex(0), IrValue.ofIndex(lanes - 1), 1, getInitialState(), (index, _) -> {
            IrValue oldest = function.apply("shl", index, 1);
            List<IrValue> first = loadEntry(oldest);
            List<IrValue> second = loadEntry(function.apply("add", oldest, 1));
            List<IrValue> merged = accumulator.merge(selectLanes(first, second, 0), selectLanes(first, second, 1));
            enqueue(merged, function.apply("add", index, lanes));
            return merged;
        });
    }

    /** Writes the results or states of {@code count} groups from {@code firstGroup}, one in each lane. */
    private void writeGroups(List<IrValue> combined, IrValue firstGroup, IrValue count) {
        List<IrValue> total = function.branch(
                hasFlag(LoopArguments.RESUME),
                () -> accumulator.merge(accumulator.load(states, planeBytes, firstGroup, count), combined),
                () -> combined);
        function.runEither(
                hasFlag(LoopArguments.FINISH),
                () -> accumulator.storeResults(total, loadResults(), firstGroup, count),
                () -> accumulator.store(total, states, planeBytes, firstGroup, count));
    }

    private List<IrValue> selectLanes(List<IrValue> first, List<IrValue> second, int parity) {
        List<IrValue> selected = new ArrayList<>();
        for (int component = 0; component < first.size(); component++) {
            selected.add(function.shuffle(first.get(component), second.get(component), lane -> 2 * lane + parity));
        }
        return selected;
    }

    private void enqueue(List<IrValue> state, IrValue entry) {
        accumulator.store(state, queue, queuePlaneBytes, function.apply("mul", entry, lanes), null);
    }

    private List<IrValue> loadEntry(IrValue entry) {
        return accumulator.load(queue, queuePlaneBytes, function.apply("mul", entry, lanes), null);
    }

    private IrValue loadResults() {
        return function.loadPointer(loop.arguments(), block + LoopArguments.BASE);
    }

    private IrValue hasFlag(int flag) {
        IrValue flags = function.loadIndex(loop.arguments(), block + LoopArguments.FLAGS);
        return function.isNonzero(function.apply("and", flags, flag));
    }
}

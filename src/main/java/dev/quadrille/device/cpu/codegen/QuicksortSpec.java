package dev.quadrille.device.cpu.codegen;

import dev.quadrille.device.cpu.codegen.PartitionEmitter.KeyRange;
import dev.quadrille.device.cpu.codegen.PartitionEmitter.Split;
import dev.quadrille.device.cpu.llvm.Target;
import dev.quadrille.graph.DType;
import java.util.ArrayList;
import java.util.List;

/**
 * A function that sorts rows with a stable quicksort in scratch memory. It skips ranges that hold no requested rank,
 * which makes it a quickselect. It takes {@link SortArguments}.
 *
 * @param positions whether it writes the keys' original indices, as {@code I64}, instead of the keys
 */
public record QuicksortSpec(DType type, boolean positions) implements FunctionSpec {
    /** Of Knuth's 64-bit linear congruential generator. */
    private static final long RANDOM_MULTIPLIER = 6364136223846793005L;

    private static final int PIVOT_SAMPLES = 9;

    /**
     * The parameters of one recursive call. Every key is from {@code lowest} to {@code highest}, so duplicates end in a
     * range where the two are equal.
     *
     * @param rank the number of keys before {@code range} in the sorted row, which starts at {@code result}
     */
    private record Call(
            KeyRange range,
            IrValue rank,
            IrValue lowest,
            IrValue highest,
            IrValue seed,
            IrValue result,
            IrValue arguments) {}

    @Override
    public String emit(Target target) {
        return ModuleBuilder.build(target, this::emitBody) + PartitionEmitter.defineConstants(target, type);
    }

    private void emitBody(FunctionBuilder function, IrValue arguments) {
        function.forEach(IrValue.ofIndex(0), function.loadIndex(arguments, SortArguments.ROW_COUNT), 1, row -> {
            IrValue start = function.multiply(row, function.loadIndex(arguments, SortArguments.KEY_COUNT));
            IrValue source = function.offset(function.loadPointer(arguments, SortArguments.SOURCE), type, start);
            emitCall(
                    function,
                    new Call(
                            new PartitionEmitter(function, type, positions).loadRow(arguments, source),
                            IrValue.ofIndex(0),
                            IrValue.ofBits(type, type.lowestBits(), 1),
                            IrValue.ofBits(type, type.highestBits(), 1),
                            function.add(function.loadIndex(arguments, SortArguments.SEED), row),
                            function.offset(
                                    function.loadPointer(arguments, SortArguments.RESULT), getResultType(), start),
                            arguments));
        });
    }

    /** Sorts the range if it holds a requested rank. */
    private void emitCall(FunctionBuilder function, Call call) {
        IrValue start = function.call(
                IrType.I64, "llvm.smax", call.rank, function.loadIndex(call.arguments, SortArguments.RANK_START));
        IrValue end = function.min(
                function.add(call.rank, call.range.count()),
                function.loadIndex(call.arguments, SortArguments.RANK_END));
        List<IrValue> arguments =
                call.range.toArguments(call.rank, call.lowest, call.highest, call.seed, call.result, call.arguments);
        function.runIf(
                function.compare("icmp slt", start, end),
                () -> function.callInternal(IrType.VOID, "sort_range", arguments, this::emitSortRange));
    }

    private IrValue emitSortRange(FunctionBuilder function, List<IrValue> parameters) {
        List<IrValue> rest = parameters.subList(KeyRange.FIELD_COUNT, parameters.size());
        KeyRange range = KeyRange.fromParameters(parameters);
        Call call = new Call(range, rest.get(0), rest.get(1), rest.get(2), rest.get(3), rest.get(4), rest.get(5));
        PartitionEmitter emitter = new PartitionEmitter(function, type, positions);
        IrValue target = function.offset(call.result, getResultType(), call.rank);
        IrValue capacity = IrValue.ofIndex(RegisterSortEmitter.getMaxCapacity(function.getTarget(), type, positions));
        function.runEither(
                function.compare("icmp eq", call.lowest, call.highest),
                () -> emitter.copy(
                        positions ? emitter.getIndices(range) : range.keys(), target, getResultType(), range.count()),
                () -> function.runEither(
                        function.compare("icmp sle", range.count(), capacity),
                        () -> function.callInternal(
                                IrType.VOID, "sort_leaf", range.toArguments(target), this::emitLeaf),
                        () -> emitRecursion(emitter, call)));
        return IrType.VOID.createPoison();
    }

    private void emitRecursion(PartitionEmitter emitter, Call call) {
        FunctionBuilder function = emitter.function();
        IrValue seed = function.apply("mul", function.apply("add", call.seed, 1), RANDOM_MULTIPLIER);
        IrValue bound = function.min(choosePivot(function, call.range, seed), function.apply("sub", call.highest, 1));
        Split split = emitter.partition(call.range, bound);
        emitCall(function, new Call(split.lower(), call.rank, call.lowest, bound, seed, call.result, call.arguments));
        IrValue upperRank = function.add(call.rank, split.lower().count());
        IrValue upperLowest = function.apply("add", bound, 1);
        emitCall(
                function,
                new Call(split.upper(), upperRank, upperLowest, call.highest, seed, call.result, call.arguments));
    }

    /** The median of three medians of evenly spaced keys. A random offset leaves no input order that is slow. */
    private IrValue choosePivot(FunctionBuilder function, KeyRange range, IrValue seed) {
        IrValue stride = function.apply("udiv", range.count(), PIVOT_SAMPLES);
        IrValue fraction = function.apply("lshr", seed, Integer.SIZE);
        IrValue index = function.apply("lshr", function.multiply(fraction, stride), Integer.SIZE);
        List<IrValue> medians = new ArrayList<>();
        for (int group = 0; group < 3; group++) {
            List<IrValue> samples = new ArrayList<>();
            for (int sample = 0; sample < 3; sample++) {
                samples.add(function.load(IrType.of(type, 1), function.offset(range.keys(), type, index)));
                index = function.add(index, stride);
            }
            medians.add(BitonicNetwork.sort(function, samples).get(1));
        }
        return BitonicNetwork.sort(function, medians).get(1);
    }

    private IrValue emitLeaf(FunctionBuilder function, List<IrValue> parameters) {
        int capacity = RegisterSortEmitter.getMaxCapacity(function.getTarget(), type, positions);
        RegisterSortEmitter sorter = new RegisterSortEmitter(function, type, capacity);
        KeyRange range = KeyRange.fromParameters(parameters);
        if (positions) {
            IrValue indices = new PartitionEmitter(function, type, true).getIndices(range);
            sorter.sortPositions(range.keys(), range.count(), parameters.getLast(), index -> {
                IrValue position = function.load(IrType.of(type, 1), function.offset(indices, type, index));
                return function.cast("zext", position, IrType.I64);
            });
        } else {
            sorter.sortKeys(range.keys(), range.count(), parameters.getLast());
        }
        return IrType.VOID.createPoison();
    }

    private DType getResultType() {
        return positions ? DType.I64 : type;
    }
}

package dev.quadrille.device.cpu.codegen;

import dev.quadrille.device.cpu.llvm.Target;
import dev.quadrille.graph.DType;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Emits a stable, branch-free partition of keys in scratch memory, and the copies into and out of that memory.
 *
 * @param positions whether each key's original index moves with it
 */
record PartitionEmitter(FunctionBuilder function, DType type, boolean positions) {
    private static final String PERMUTATION_TABLE = "@compress_permutations";
    private static final IrType AVX2_WORDS = IrType.of(DType.I32, 8);

    /** Keys, and spare memory for as many. The address of a key's index is that of the key plus {@code indexOffset}. */
    record KeyRange(IrValue keys, IrValue spare, IrValue count, IrValue indexOffset) {
        static final int FIELD_COUNT = 4;

        static KeyRange fromParameters(List<IrValue> parameters) {
            return new KeyRange(parameters.get(0), parameters.get(1), parameters.get(2), parameters.get(3));
        }

        /** The fields followed by {@code others}, for a function that calls {@link #fromParameters}. */
        List<IrValue> toArguments(IrValue... others) {
            List<IrValue> arguments = new ArrayList<>(List.of(keys, spare, count, indexOffset));
            arguments.addAll(List.of(others));
            return arguments;
        }
    }

    /** The two sides of a partition. They share no memory. */
    record Split(KeyRange lower, KeyRange upper) {}

    /** Returns the global constants that a module with a partition needs. */
    static String defineConstants(Target target, DType type) {
        if (target.hasAvx512() || !target.hasAvx2()) {
            return "";
        }
        // Byte i of entry m is the source of 32-bit word i when the lanes in mask m move to the front.
        int laneWords = type.bytes() / Integer.BYTES;
        int entryCount = 1 << (AVX2_WORDS.lanes() / laneWords);
        StringJoiner entries = new StringJoiner(", ");
        for (int mask = 0; mask < entryCount; mask++) {
            long entry = 0;
            for (int word = AVX2_WORDS.lanes() - 1; word >= 0; word--) {
                entry = (mask >> (word / laneWords) & 1) == 0 ? entry : entry << Byte.SIZE | word;
            }
            entries.add("i64 " + entry);
        }
        return PERMUTATION_TABLE + " = private constant [" + entryCount + " x i64] [" + entries + "]\n";
    }

    /** Copies one row from {@code source} to the scratch planes that {@link SortArguments} describes. */
    KeyRange loadRow(IrValue arguments, IrValue source) {
        IrValue keys = function.loadPointer(arguments, SortArguments.SCRATCH);
        IrValue planeBytes = function.loadIndex(arguments, SortArguments.PLANE_BYTES);
        IrValue count = function.loadIndex(arguments, SortArguments.KEY_COUNT);
        KeyRange range = new KeyRange(
                keys, function.offset(keys, DType.I8, planeBytes), count, function.add(planeBytes, planeBytes));
        copy(source, keys, type, count);
        if (positions) {
            IrValue indices = getIndices(range);
            function.runEither(
                    function.isNonzero(function.loadIndex(arguments, SortArguments.SOURCE_INDICES)),
                    () -> copy(function.loadPointer(arguments, SortArguments.SOURCE_INDICES), indices, type, count),
                    () -> fillSequence(indices, function.loadIndex(arguments, SortArguments.FIRST_INDEX), count));
        }
        return range;
    }

    IrValue getIndices(KeyRange range) {
        return function.offset(range.keys(), DType.I8, range.indexOffset());
    }

    /** Copies {@code count} elements, at least 1, and zero-extends them to {@code targetType}. */
    void copy(IrValue source, IrValue target, DType targetType, IrValue count) {
        function.callInternal(IrType.VOID, "copy_" + targetType, List.of(source, target, count), (body, parameters) -> {
            VectorMemory memory = new VectorMemory(body, body.getTarget().getVectorBytes() / targetType.bytes());
            IrValue end = parameters.get(2);
            body.forEach(IrValue.ofIndex(0), end, memory.lanes(), index -> {
                IrValue value = memory.load(type, body.offset(parameters.get(0), type, index), null);
                memory.storeUpTo(
                        targetType,
                        body.cast("zext", value, IrType.of(targetType, memory.lanes())),
                        body.offset(parameters.get(1), targetType, index),
                        memory.countLanes(index, end));
            });
            return IrType.VOID.createPoison();
        });
    }

    /** Compacts the keys that are at most {@code bound} in place, and moves the others to the spare memory. */
    Split partition(KeyRange range, IrValue bound) {
        Target target = function.getTarget();
        int lanes = target.hasAvx2() ? target.getVectorBytes() / type.bytes() : 1;
        VectorMemory memory = new VectorMemory(function, lanes);
        IrValue bounds = function.splat(bound, lanes);
        IrValue zero = IrValue.ofIndex(0);
        IrValue vectorEnd = function.apply("and", range.count(), -lanes);
        List<IrValue> state = function.branch(
                function.isNonzero(vectorEnd),
                () -> function.loop(
                        zero,
                        vectorEnd,
                        lanes,
                        List.of(zero),
                        (index, current) ->
                                List.of(partitionVector(memory, range, bounds, index, current.getFirst(), null))),
                () -> List.of(zero));
        IrValue lowerCount = lanes == 1
                ? state.getFirst()
                : partitionVector(
                        memory,
                        range,
                        bounds,
                        vectorEnd,
                        state.getFirst(),
                        function.subtract(range.count(), vectorEnd));
        IrValue upperCount = function.subtract(range.count(), lowerCount);
        return new Split(
                new KeyRange(
                        range.keys(),
                        function.offset(range.spare(), type, upperCount),
                        lowerCount,
                        range.indexOffset()),
                new KeyRange(
                        range.spare(),
                        function.offset(range.keys(), type, lowerCount),
                        upperCount,
                        range.indexOffset()));
    }

    /** The number of true lanes, as an {@code i64}. */
    static IrValue countTrue(FunctionBuilder function, IrValue mask) {
        IrValue bits = toBits(function, mask);
        return mask.lanes() == 1 ? bits : function.call(IrType.I64, "llvm.ctpop", bits);
    }

    private static IrValue toBits(FunctionBuilder function, IrValue mask) {
        return function.cast("zext", function.cast("bitcast", mask, new IrType("i" + mask.lanes(), 1)), IrType.I64);
    }

    /**
     * Partitions the vector at {@code index} and returns the new {@code lowerCount}. A whole vector is stored unmasked,
     * since neither side's cursor is past {@code index}.
     */
    private IrValue partitionVector(
            VectorMemory memory,
            KeyRange range,
            IrValue bounds,
            IrValue index,
            IrValue lowerCount,
            @Nullable IrValue tailCount) {
        IrValue source = function.offset(range.keys(), type, index);
        IrValue lowerTarget = function.offset(range.keys(), type, lowerCount);
        IrValue upperTarget = function.offset(range.spare(), type, function.subtract(index, lowerCount));
        IrValue keys = memory.load(type, source, null);
        IrValue isUpper = function.compare("icmp sgt", keys, bounds);
        if (tailCount != null) {
            // Inactive lanes go to the end of the upper side, which is not stored.
            isUpper = function.apply("or", isUpper, function.apply("xor", memory.createMask(type, tailCount), -1));
        }
        IrValue added = function.subtract(IrValue.ofIndex(memory.lanes()), countTrue(function, isUpper));
        IrValue lowerLanes = tailCount == null ? null : added;
        IrValue upperLanes = tailCount == null ? null : function.subtract(tailCount, added);
        UnaryOperator<IrValue> compressLower = createCompressor(function.apply("xor", isUpper, -1));
        UnaryOperator<IrValue> compressUpper = createCompressor(isUpper);
        if (positions) {
            UnaryOperator<IrValue> toIndices = address -> function.offset(address, DType.I8, range.indexOffset());
            IrValue indices = memory.load(type, toIndices.apply(source), null);
            memory.store(type, compressLower.apply(indices), toIndices.apply(lowerTarget), lowerLanes);
            memory.store(type, compressUpper.apply(indices), toIndices.apply(upperTarget), upperLanes);
        }
        memory.store(type, compressLower.apply(keys), lowerTarget, lowerLanes);
        memory.store(type, compressUpper.apply(keys), upperTarget, upperLanes);
        return function.add(lowerCount, added);
    }

    /** Returns an operation that moves the lanes in {@code mask} to the front and leaves any values in the others. */
    private UnaryOperator<IrValue> createCompressor(IrValue mask) {
        if (mask.lanes() == 1) {
            return UnaryOperator.identity();
        }
        if (function.getTarget().hasAvx512()) {
            return vector -> function.call(vector.type(), "llvm.x86.avx512.mask.compress", vector, vector, mask);
        }
        IrValue entry =
                function.offset(new IrValue(IrType.POINTER, PERMUTATION_TABLE), DType.I64, toBits(function, mask));
        IrValue permutation =
                function.cast("zext", function.load(IrType.of(DType.I8, AVX2_WORDS.lanes()), entry), AVX2_WORDS);
        return vector -> function.cast(
                "bitcast",
                function.call(
                        AVX2_WORDS, "llvm.x86.avx2.permd", function.cast("bitcast", vector, AVX2_WORDS), permutation),
                vector.type());
    }

    /** Writes whole vectors, which fit since planes are padded to cache lines. */
    private void fillSequence(IrValue target, IrValue first, IrValue count) {
        int lanes = function.getTarget().getVectorBytes() / type.bytes();
        IrValue initial = function.add(
                function.splat(function.cast("trunc", first, IrType.of(type, 1)), lanes),
                IrType.of(type, lanes).createSequence(lane -> lane));
        function.loop(IrValue.ofIndex(0), count, lanes, List.of(initial), (index, state) -> {
            function.store(state.getFirst(), function.offset(target, type, index));
            return List.of(function.apply("add", state.getFirst(), lanes));
        });
    }
}

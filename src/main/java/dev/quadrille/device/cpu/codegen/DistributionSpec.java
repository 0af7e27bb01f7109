package dev.quadrille.device.cpu.codegen;

import dev.quadrille.device.cpu.codegen.PartitionEmitter.KeyRange;
import dev.quadrille.device.cpu.codegen.PartitionEmitter.Split;
import dev.quadrille.device.cpu.llvm.Target;
import dev.quadrille.graph.DType;
import java.util.List;

/**
 * A function that groups one row of keys by bucket, stably, with a binary tree of partitions. Its arguments are
 * {@link SortArguments} and then the constants here.
 *
 * @param positions whether it also writes the keys' original indices, in the key type
 */
public record DistributionSpec(DType type, boolean positions) implements FunctionSpec {
    public static final int RESULT_INDICES = SortArguments.COUNT;

    /** The address at which it writes the end index of each bucket, as {@code I32}. */
    public static final int BUCKET_ENDS = RESULT_INDICES + 1;

    public static final int BUCKET_COUNT = BUCKET_ENDS + 1;

    /** The buckets from this one up to {@link #STORED_END} are written. The others are only counted. */
    public static final int STORED_START = BUCKET_COUNT + 1;

    public static final int STORED_END = STORED_START + 1;

    /** The first of the buckets' inclusive upper bounds, which ascend. */
    public static final int BOUNDS = STORED_END + 1;

    @Override
    public String emit(Target target) {
        return ModuleBuilder.build(target, this::emitBody) + PartitionEmitter.defineConstants(target, type);
    }

    private void emitBody(FunctionBuilder function, IrValue arguments) {
        KeyRange range = new PartitionEmitter(function, type, positions)
                .loadRow(arguments, function.loadPointer(arguments, SortArguments.SOURCE));
        IrValue zero = IrValue.ofIndex(0);
        emitCall(function, range.toArguments(zero, zero, function.loadIndex(arguments, BUCKET_COUNT), arguments));
    }

    /** @param arguments a range, its index in the result, its first bucket, its bucket count and the argument array */
    private void emitCall(FunctionBuilder function, List<IrValue> arguments) {
        function.callInternal(IrType.VOID, "distribute_range", arguments, this::emitDistributeRange);
    }

    private IrValue emitDistributeRange(FunctionBuilder function, List<IrValue> parameters) {
        PartitionEmitter emitter = new PartitionEmitter(function, type, positions);
        KeyRange range = KeyRange.fromParameters(parameters);
        IrValue start = parameters.get(KeyRange.FIELD_COUNT);
        IrValue bucket = parameters.get(KeyRange.FIELD_COUNT + 1);
        IrValue bucketCount = parameters.get(KeyRange.FIELD_COUNT + 2);
        IrValue arguments = parameters.getLast();
        IrValue lowerBuckets = function.apply("lshr", bucketCount, 1);
        function.runEither(
                function.isNonzero(lowerBuckets),
                () -> {
                    IrValue middle = function.add(bucket, lowerBuckets);
                    IrValue bound = function.loadIndex(function.offset(arguments, DType.I64, middle), BOUNDS - 1);
                    Split split = emitter.partition(range, function.cast("trunc", bound, IrType.of(type, 1)));
                    emitCall(function, split.lower().toArguments(start, bucket, lowerBuckets, arguments));
                    IrValue upperStart = function.add(start, split.lower().count());
                    IrValue upperBuckets = function.subtract(bucketCount, lowerBuckets);
                    emitCall(function, split.upper().toArguments(upperStart, middle, upperBuckets, arguments));
                },
                () -> storeBucket(emitter, range, start, bucket, arguments));
        return IrType.VOID.createPoison();
    }

    private void storeBucket(
            PartitionEmitter emitter, KeyRange range, IrValue start, IrValue bucket, IrValue arguments) {
        FunctionBuilder function = emitter.function();
        function.store(
                function.cast("trunc", function.add(start, range.count()), IrType.of(DType.I32, 1)),
                function.offset(function.loadPointer(arguments, BUCKET_ENDS), DType.I32, bucket));
        IrValue isStored = function.apply(
                "and",
                function.compare("icmp sge", bucket, function.loadIndex(arguments, STORED_START)),
                function.compare("icmp slt", bucket, function.loadIndex(arguments, STORED_END)));
        function.runIf(function.apply("and", isStored, function.isNonzero(range.count())), () -> {
            IrValue keys = function.offset(function.loadPointer(arguments, SortArguments.RESULT), type, start);
            emitter.copy(range.keys(), keys, type, range.count());
            if (positions) {
                IrValue indices = function.offset(function.loadPointer(arguments, RESULT_INDICES), type, start);
                emitter.copy(emitter.getIndices(range), indices, type, range.count());
            }
        });
    }
}

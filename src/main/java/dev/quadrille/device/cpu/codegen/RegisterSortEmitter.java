package dev.quadrille.device.cpu.codegen;

import dev.quadrille.device.cpu.llvm.Target;
import dev.quadrille.graph.DType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Emits sorts of as many keys as fit in registers. No branch depends on the keys. */
final class RegisterSortEmitter {
    /** A capacity up to this is the exact number of keys, and each has a scalar register. */
    static final int MAX_EXACT_CAPACITY = 8;

    /** A network over more vectors takes too long to compile. */
    private static final int NETWORK_VECTORS = 8;

    /** Ranking compares each key with every vector. */
    private static final int RANKING_VECTORS = 4;

    private static final int SCALAR_CAPACITY = 16;

    private final FunctionBuilder function;
    private final DType type;
    private final int capacity;
    private final int lanes;
    private final VectorMemory memory;
    private final IrValue buffer;

    /** Call this in the entry block of {@code function}, since it allocates {@code capacity} keys on the stack. */
    RegisterSortEmitter(FunctionBuilder function, DType type, int capacity) {
        this.function = function;
        this.type = type;
        this.capacity = capacity;
        this.lanes = capacity <= MAX_EXACT_CAPACITY ? 1 : Math.min(capacity / 2, getLanes(function.getTarget(), type));
        this.memory = new VectorMemory(function, lanes);
        this.buffer = function.emit(IrType.POINTER, "alloca i8, i32 " + capacity * type.bytes() + ", align 16");
    }

    static int getMaxCapacity(Target target, DType type, boolean positions) {
        return Math.max(SCALAR_CAPACITY, getLanes(target, type) * (positions ? RANKING_VECTORS : NETWORK_VECTORS));
    }

    /** Writes {@code count} keys, from 1 to the capacity, to {@code result} in ascending order. */
    void sortKeys(IrValue keys, IrValue count, IrValue result) {
        List<IrValue> sorted = BitonicNetwork.sort(function, loadPadded(keys, count));
        boolean isDirect =
                capacity <= MAX_EXACT_CAPACITY || function.getTarget().hasAvx512();
        for (int vector = 0; vector < sorted.size(); vector++) {
            IrValue start = IrValue.ofIndex((long) vector * lanes);
            IrValue address = function.offset(isDirect ? result : buffer, type, start);
            memory.store(type, sorted.get(vector), address, isDirect ? function.subtract(count, start) : null);
        }
        if (!isDirect) {
            new PartitionEmitter(function, type, false).copy(buffer, result, type, count);
        }
    }

    /**
     * Writes the stable order of {@code count} keys. A key's rank is the number of lower keys plus the number of equal
     * keys before it.
     *
     * @param getPosition maps an index in {@code keys} to the {@code i64} to write
     */
    void sortPositions(IrValue keys, IrValue count, IrValue result, UnaryOperator<IrValue> getPosition) {
        List<IrValue> vectors = loadPadded(keys, count);
        // Byte r counts the keys so far that have r lower keys.
        function.store(
                IrType.of(DType.I8, Integer.highestOneBit(2 * capacity - 1)).createZero(), buffer);
        function.forEach(IrValue.ofIndex(0), count, 1, index -> {
            IrValue key = function.splat(function.load(IrType.of(type, 1), function.offset(keys, type, index)), lanes);
            IrValue lowerCount = IrValue.ofIndex(0);
            for (IrValue vector : vectors) {
                IrValue isLower = function.compare("icmp slt", vector, key);
                lowerCount = function.add(lowerCount, PartitionEmitter.countTrue(function, isLower));
            }
            IrValue counter = function.offset(buffer, DType.I8, lowerCount);
            IrValue equalCount = function.load(IrType.of(DType.I8, 1), counter);
            function.store(function.apply("add", equalCount, 1), counter);
            IrValue rank = function.add(lowerCount, function.cast("zext", equalCount, IrType.I64));
            function.store(getPosition.apply(index), function.offset(result, DType.I64, rank));
        });
    }

    /** Two lanes of 64 bits are slower than scalars, and SSE2 cannot compare them. */
    private static int getLanes(Target target, DType type) {
        int lanes = target.getVectorBytes() / type.bytes();
        return lanes == 2 ? 1 : lanes;
    }

    /** Loads the keys, with the highest key in the unused lanes. It reads at most one vector past their end. */
    private List<IrValue> loadPadded(IrValue keys, IrValue count) {
        IrValue padding = IrValue.ofBits(type, type.highestBits(), lanes);
        IrValue limit = function.splat(function.cast("trunc", count, IrType.of(type, 1)), lanes);
        List<IrValue> vectors = new ArrayList<>();
        for (int vector = 0; vector < capacity / lanes; vector++) {
            int start = vector * lanes;
            IrValue address = function.offset(keys, type, function.min(IrValue.ofIndex(start), count));
            IrValue isUsed = function.compare("icmp slt", limit.type().createSequence(lane -> start + lane), limit);
            vectors.add(function.select(isUsed, memory.load(type, address, null), padding));
        }
        return vectors;
    }
}

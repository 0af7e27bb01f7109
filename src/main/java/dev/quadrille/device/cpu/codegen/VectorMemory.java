package dev.quadrille.device.cpu.codegen;

import dev.quadrille.graph.DType;
import org.jspecify.annotations.Nullable;

/**
 * Emits vector loads and stores. A {@code count} is the number of active lanes, from 1 to {@code lanes}, or null for
 * all. Inactive lanes load as valid numbers and are never stored.
 */
record VectorMemory(FunctionBuilder function, int lanes) {
    IrValue load(DType type, IrValue address, @Nullable IrValue count) {
        IrType vector = IrType.inMemory(type, lanes);
        if (count == null || lanes == 1) {
            return function.load(vector, address);
        }
        IrValue mask = createMask(type, count);
        if (function.getTarget().hasMaskedAccess(type.bytes())) {
            return function.call(vector, "llvm.masked.load", address, getAlignment(), mask, vector.createZero());
        }
        // On these targets a vector is at most Memory.PADDING bytes, which are readable after every buffer.
        return function.select(mask, function.load(vector, address), vector.createZero());
    }

    void store(DType type, IrValue value, IrValue address, @Nullable IrValue count) {
        if (count == null || lanes == 1) {
            function.store(value, address);
        } else if (function.getTarget().hasMaskedAccess(type.bytes())) {
            function.call(IrType.VOID, "llvm.masked.store", value, address, getAlignment(), createMask(type, count));
        } else {
            function.forEach(
                    IrValue.ofIndex(0),
                    count,
                    1,
                    lane -> function.store(function.extract(value, lane), function.offset(address, type, lane)));
        }
    }

    /** As {@link #store}, where {@code count} is usually {@code lanes}. Only AVX-512 masks at no cost. */
    void storeUpTo(DType type, IrValue value, IrValue address, IrValue count) {
        if (function.getTarget().hasAvx512() || lanes == 1) {
            store(type, value, address, count);
        } else {
            function.runEither(
                    function.compare("icmp eq", count, IrValue.ofIndex(lanes)),
                    () -> store(type, value, address, null),
                    () -> store(type, value, address, count));
        }
    }

    /** Loads the elements at {@code indices}. Inactive lanes read the element at {@code base}, which must exist. */
    IrValue gather(DType type, IrValue base, IrValue indices, @Nullable IrValue count) {
        IrType vector = IrType.inMemory(type, lanes);
        if (lanes == 1) {
            return function.load(vector, function.offset(base, type, indices));
        }
        // A constant mask lets targets without a gather instruction expand it with no branches.
        IrValue safeIndices = count == null
                ? indices
                : function.select(
                        createMask(DType.I64, count), indices, indices.type().createZero());
        return function.call(
                vector,
                "llvm.masked.gather",
                function.offset(base, type, safeIndices),
                getAlignment(),
                IrValue.ofBits(DType.BOOL, 1, lanes),
                vector.createPoison());
    }

    void scatter(DType type, IrValue value, IrValue base, IrValue indices, @Nullable IrValue count) {
        IrValue addresses = function.offset(base, type, indices);
        if (lanes == 1) {
            function.store(value, addresses);
        } else if (count == null || (function.getTarget().hasAvx512() && type.bytes() >= Integer.BYTES)) {
            IrValue mask = count == null ? IrValue.ofBits(DType.BOOL, 1, lanes) : createMask(type, count);
            function.call(IrType.VOID, "llvm.masked.scatter", value, addresses, getAlignment(), mask);
        } else {
            function.forEach(
                    IrValue.ofIndex(0),
                    count,
                    1,
                    lane -> function.store(function.extract(value, lane), function.extract(addresses, lane)));
        }
    }

    /** The active lanes. Comparing in the width of {@code type} avoids a conversion where masks are vectors. */
    IrValue createMask(DType type, IrValue count) {
        IrType integers = IrType.of(DType.signed(type.bytes()), lanes);
        IrValue limit = function.splat(function.cast("trunc", count, integers.withLanes(1)), lanes);
        return function.compare("icmp slt", integers.createSequence(lane -> lane), limit);
    }

    /** The number of lanes from {@code index} up to {@code end}. */
    IrValue countLanes(IrValue index, IrValue end) {
        return function.min(function.subtract(end, index), IrValue.ofIndex(lanes));
    }

    /** Converts a loaded value to its type in registers. */
    IrValue toRegister(DType type, IrValue value) {
        return type == DType.BOOL ? function.isNonzero(value) : value;
    }

    IrValue toMemory(DType type, IrValue value) {
        return function.cast("zext", value, IrType.inMemory(type, value.lanes()));
    }

    private static IrValue getAlignment() {
        return IrValue.ofBits(DType.I32, 1, 1);
    }
}

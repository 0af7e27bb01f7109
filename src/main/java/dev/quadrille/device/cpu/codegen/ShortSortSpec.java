package dev.quadrille.device.cpu.codegen;

import dev.quadrille.device.cpu.llvm.Target;
import dev.quadrille.graph.DType;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A function that sorts rows of up to {@code capacity} keys in registers. It takes {@link SortArguments}. */
public record ShortSortSpec(DType type, boolean positions, int capacity) implements FunctionSpec {
    /** Returns the function for rows of {@code keyCount} keys, if they fit in the registers of {@code target}. */
    public static Optional<FunctionSpec> find(Target target, DType type, boolean positions, long keyCount) {
        if (keyCount > RegisterSortEmitter.getMaxCapacity(target, type, positions)) {
            return Optional.empty();
        }
        long capacity =
                keyCount <= RegisterSortEmitter.MAX_EXACT_CAPACITY ? keyCount : Long.highestOneBit(2 * keyCount - 1);
        return Optional.of(new ShortSortSpec(type, positions, (int) capacity));
    }

    @Override
    public String emit(Target target) {
        return ModuleBuilder.build(target, this::emitBody);
    }

    private void emitBody(FunctionBuilder function, IrValue arguments) {
        RegisterSortEmitter sorter = new RegisterSortEmitter(function, type, capacity);
        IrValue source = function.loadPointer(arguments, SortArguments.SOURCE);
        IrValue result = function.loadPointer(arguments, SortArguments.RESULT);
        IrValue count = capacity <= RegisterSortEmitter.MAX_EXACT_CAPACITY
                ? IrValue.ofIndex(capacity)
                : function.loadIndex(arguments, SortArguments.KEY_COUNT);
        function.forEach(IrValue.ofIndex(0), function.loadIndex(arguments, SortArguments.ROW_COUNT), 1, row -> {
            IrValue start = function.multiply(row, count);
            IrValue keys = function.offset(source, type, start);
            if (positions) {
                sorter.sortPositions(keys, count, function.offset(result, DType.I64, start), UnaryOperator.identity());
            } else {
                sorter.sortKeys(keys, count, function.offset(result, type, start));
            }
        });
    }
}

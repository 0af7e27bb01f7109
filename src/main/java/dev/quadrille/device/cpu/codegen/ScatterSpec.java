package dev.quadrille.device.cpu.codegen;

import dev.quadrille.compiler.ir.Accumulator;
import dev.quadrille.device.cpu.llvm.Target;
import dev.quadrille.graph.DType;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A function that copies or accumulates rows of values into the target rows at their indices, with the constants here
 * as its argument indices. It skips a row whose index is outside the target range.
 *
 * @param accumulator accumulates into states; if null, the values are copied
 */
public record ScatterSpec(DType type, @Nullable Accumulator accumulator, int lanes) implements FunctionSpec {
    public static final int INDICES = 0;
    public static final int VALUES = 1;
    public static final int TARGET = 2;
    public static final int PLANE_BYTES = 3;
    public static final int COLUMN_COUNT = 4;
    public static final int ROW_BEGIN = 5;
    public static final int ROW_END = 6;
    public static final int TARGET_ROW_BEGIN = 7;
    public static final int TARGET_ROW_COUNT = 8;
    public static final int ARGUMENT_COUNT = 9;

    @Override
    public String emit(Target target) {
        return ModuleBuilder.build(target, this::emitBody);
    }

    /** With one lane, a row has one column. */
    private void emitBody(FunctionBuilder function, IrValue arguments) {
        VectorMemory memory = new VectorMemory(function, lanes);
        IrValue indices = function.loadPointer(arguments, INDICES);
        IrValue values = function.loadPointer(arguments, VALUES);
        IrValue target = function.loadPointer(arguments, TARGET);
        IrValue planeBytes = function.loadIndex(arguments, PLANE_BYTES);
        IrValue columnCount = lanes == 1 ? IrValue.ofIndex(1) : function.loadIndex(arguments, COLUMN_COUNT);
        IrValue targetBegin = function.loadIndex(arguments, TARGET_ROW_BEGIN);
        IrValue targetCount = function.loadIndex(arguments, TARGET_ROW_COUNT);
        function.forEach(function.loadIndex(arguments, ROW_BEGIN), function.loadIndex(arguments, ROW_END), 1, row -> {
            IrValue targetRow = function.load(IrType.I64, function.offset(indices, DType.I64, row));
            Consumer<IrValue> scatterColumns = column -> {
                IrValue count = memory.countLanes(column, columnCount);
                IrValue sourceIndex = function.add(function.multiply(row, columnCount), column);
                IrValue index = function.add(function.multiply(targetRow, columnCount), column);
                IrValue value = memory.load(type, function.offset(values, type, sourceIndex), count);
                if (accumulator == null) {
                    memory.storeUpTo(type, value, function.offset(target, type, index), count);
                } else {
                    AccumulatorEmitter sums = new AccumulatorEmitter(accumulator, memory);
                    List<IrValue> state = sums.load(target, planeBytes, index, count);
                    sums.store(sums.step(state, List.of(value), null), target, planeBytes, index, count);
                }
            };
            function.runIf(function.compare("icmp ult", function.subtract(targetRow, targetBegin), targetCount), () -> {
                if (lanes == 1) {
                    scatterColumns.accept(IrValue.ofIndex(0));
                } else {
                    function.forEach(IrValue.ofIndex(0), columnCount, lanes, scatterColumns);
                }
            });
        });
    }
}

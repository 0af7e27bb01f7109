package dev.quadrille.device.cpu.codegen;

import dev.quadrille.device.cpu.llvm.Target;
import dev.quadrille.graph.DType;

/** A function that copies a strided block of elements of {@code elementBytes} each. Strides count elements. */
public record CopySpec(int elementBytes) implements FunctionSpec {
    public static final int SOURCE = 0;
    public static final int SOURCE_ROW_STRIDE = 1;
    public static final int SOURCE_COLUMN_STRIDE = 2;
    public static final int TARGET = 3;
    public static final int TARGET_ROW_STRIDE = 4;
    public static final int TARGET_COLUMN_STRIDE = 5;
    public static final int ROW_COUNT = 6;
    public static final int COLUMN_COUNT = 7;
    public static final int ARGUMENT_COUNT = 8;

    @Override
    public String emit(Target target) {
        return ModuleBuilder.build(target, this::emitBody);
    }

    private void emitBody(FunctionBuilder function, IrValue arguments) {
        DType type = DType.signed(elementBytes);
        IrValue zero = IrValue.ofIndex(0);
        IrValue[] values = new IrValue[ARGUMENT_COUNT];
        for (int index = 0; index < values.length; index++) {
            values[index] = index == SOURCE || index == TARGET
                    ? function.loadPointer(arguments, index)
                    : function.loadIndex(arguments, index);
        }
        function.forEach(zero, values[ROW_COUNT], 1, row -> {
            IrValue source = function.offset(values[SOURCE], type, function.multiply(row, values[SOURCE_ROW_STRIDE]));
            IrValue target = function.offset(values[TARGET], type, function.multiply(row, values[TARGET_ROW_STRIDE]));
            function.forEach(zero, values[COLUMN_COUNT], 1, column -> {
                IrValue from = function.offset(source, type, function.multiply(column, values[SOURCE_COLUMN_STRIDE]));
                IrValue to = function.offset(target, type, function.multiply(column, values[TARGET_COLUMN_STRIDE]));
                function.store(function.load(IrType.inMemory(type, 1), from), to);
            });
        });
    }
}

package dev.quadrille.device.cpu.codegen;

import dev.quadrille.device.cpu.llvm.Target;
import dev.quadrille.graph.DType;

/**
 * Transposes a row-major block with at least {@link #BLOCK} rows and columns. The other constants are its argument
 * indices; strides are in elements.
 */
public record TransposeSpec(DType type) implements FunctionSpec {
    /** The side of the blocks that are transposed in registers. */
    public static final int BLOCK = 8;

    public static final int SOURCE = 0;
    public static final int SOURCE_STRIDE = 1;
    public static final int TARGET = 2;
    public static final int TARGET_STRIDE = 3;
    public static final int ROW_COUNT = 4;
    public static final int COLUMN_COUNT = 5;
    public static final int ARGUMENT_COUNT = 6;

    @Override
    public String emit(Target target) {
        return ModuleBuilder.build(
                target,
                (function, arguments) -> function.forEachVector(
                        function.loadIndex(arguments, COLUMN_COUNT),
                        BLOCK,
                        column -> function.forEachVector(
                                function.loadIndex(arguments, ROW_COUNT),
                                BLOCK,
                                row -> emitBlock(function, arguments, row, column))));
    }

    /** Also prefetches the block of the next columns, in both arrays. */
    private void emitBlock(FunctionBuilder function, IrValue arguments, IrValue row, IrValue column) {
        IrValue sourceStride = function.loadIndex(arguments, SOURCE_STRIDE);
        IrValue targetStride = function.loadIndex(arguments, TARGET_STRIDE);
        IrValue source = function.offset(
                function.loadPointer(arguments, SOURCE),
                type,
                function.add(function.multiply(row, sourceStride), column));
        IrValue target = function.offset(
                function.loadPointer(arguments, TARGET),
                type,
                function.add(function.multiply(column, targetStride), row));
        IrValue[] vectors = new IrValue[BLOCK];
        for (int index = 0; index < BLOCK; index++) {
            vectors[index] = function.load(IrType.of(type, BLOCK), source);
            function.prefetch(function.offset(source, type, IrValue.ofIndex(2 * BLOCK)), 1);
            source = function.offset(source, type, sourceStride);
        }
        function.transpose(vectors);
        IrValue nextStrip = function.apply("mul", targetStride, BLOCK);
        for (IrValue vector : vectors) {
            function.store(vector, target);
            function.prefetch(function.offset(target, type, nextStrip), 1);
            target = function.offset(target, type, targetStride);
        }
    }
}

package dev.quadrille.device.cpu.codegen;

import dev.quadrille.device.cpu.llvm.Target;
import dev.quadrille.graph.DType;

/**
 * A function that adds a range of entries, each times its element of a dense column, to their rows of the result. It has
 * the pointer arguments of {@link SparseMatmulSpec}, with the row of each entry for the row pointers.
 */
public record TiledSparseSpec(DType type) implements FunctionSpec {
    public static final int ENTRY_BEGIN = SparseMatmulSpec.ROW_BEGIN;
    public static final int ENTRY_END = SparseMatmulSpec.ROW_END;

    @Override
    public String emit(Target target) {
        return ModuleBuilder.build(target, this::emitBody);
    }

    private void emitBody(FunctionBuilder function, IrValue arguments) {
        IrValue values = function.loadPointer(arguments, SparseMatmulSpec.VALUES);
        IrValue dense = function.loadPointer(arguments, SparseMatmulSpec.DENSE);
        IrValue rows = function.loadPointer(arguments, SparseMatmulSpec.ROW_POINTERS);
        IrValue columns = function.loadPointer(arguments, SparseMatmulSpec.COLUMN_INDICES);
        IrValue result = function.loadPointer(arguments, SparseMatmulSpec.RESULT);
        IrType element = IrType.of(type, 1);
        IrType index = IrType.of(DType.I32, 1);
        function.forEach(
                function.loadIndex(arguments, ENTRY_BEGIN), function.loadIndex(arguments, ENTRY_END), 1, entry -> {
                    IrValue factor = function.load(
                            element,
                            function.offset(
                                    dense, type, function.load(index, function.offset(columns, DType.I32, entry))));
                    IrValue term = function.apply(
                            "fmul", function.load(element, function.offset(values, type, entry)), factor);
                    IrValue target = function.offset(
                            result, type, function.load(index, function.offset(rows, DType.I32, entry)));
                    function.store(function.apply("fadd", function.load(element, target), term), target);
                });
    }
}

package dev.quadrille.device.cpu.codegen;

import dev.quadrille.compiler.ir.SparseMatmul;
import dev.quadrille.device.cpu.llvm.Target;
import dev.quadrille.graph.DType;
import java.util.List;

/**
 * A function that computes a range of rows of a CSR matrix times a dense one, with the constants here as its argument
 * indices.
 *
 * @param lanes the result columns in one vector; 1 only for a single column
 * @param unrolledLength rows with this many entries run without a loop. If it is 0 the matrix is irregular, and the dense operand is prefetched
 */
public record SparseMatmulSpec(DType type, int lanes, int unrolledLength) implements FunctionSpec {
    public static final int VALUES = 0;
    public static final int DENSE = 1;
    public static final int ROW_POINTERS = 2;
    public static final int COLUMN_INDICES = 3;
    public static final int RESULT = 4;
    public static final int COLUMN_COUNT = 5;
    public static final int ROW_BEGIN = 6;
    public static final int ROW_END = 7;
    public static final int ARGUMENT_COUNT = 8;

    @Override
    public String emit(Target target) {
        return ModuleBuilder.build(
                target, (function, arguments) -> new Emitter(this, function, arguments).emitRows(arguments));
    }

    private static final class Emitter {
        private final SparseMatmulSpec spec;
        private final DType type;
        private final FunctionBuilder function;
        private final VectorMemory memory;
        private final IrValue zero;
        private final IrValue values;
        private final IrValue dense;
        private final IrValue columnIndices;
        private final IrValue result;
        private final IrValue columnCount;

        Emitter(SparseMatmulSpec spec, FunctionBuilder function, IrValue arguments) {
            this.spec = spec;
            this.type = spec.type;
            this.function = function;
            this.memory = new VectorMemory(function, spec.lanes);
            this.zero = IrType.of(type, spec.lanes).createZero();
            this.values = function.loadPointer(arguments, VALUES);
            this.dense = function.loadPointer(arguments, DENSE);
            this.columnIndices = function.loadPointer(arguments, COLUMN_INDICES);
            this.result = function.loadPointer(arguments, RESULT);
            this.columnCount = spec.lanes == 1 ? IrValue.ofIndex(1) : function.loadIndex(arguments, COLUMN_COUNT);
        }

        void emitRows(IrValue arguments) {
            IrValue rowPointers = function.loadPointer(arguments, ROW_POINTERS);
            IrValue rowBegin = function.loadIndex(arguments, ROW_BEGIN);
            IrValue rowEnd = function.loadIndex(arguments, ROW_END);
            function.loop(rowBegin, rowEnd, 1, List.of(loadInt(rowPointers, rowBegin)), (row, state) -> {
                IrValue end = loadInt(rowPointers, function.apply("add", row, 1));
                if (spec.lanes == 1) {
                    emitResultVector(row, IrValue.ofIndex(0), state.getFirst(), end);
                } else {
                    function.forEach(
                            IrValue.ofIndex(0),
                            columnCount,
                            spec.lanes,
                            column -> emitResultVector(row, column, state.getFirst(), end));
                }
                return List.of(end);
            });
        }

        /** Both versions add the entries from {@code begin} to {@code end} in order, so they give the same bits. */
        private void emitResultVector(IrValue row, IrValue column, IrValue begin, IrValue end) {
            IrValue count = memory.countLanes(column, columnCount);
            IrValue denseColumns = function.offset(dense, type, column);
            IrValue sums = function.branch(
                            function.compare(
                                    "icmp eq", function.subtract(end, begin), IrValue.ofIndex(spec.unrolledLength)),
                            () -> {
                                IrValue sum = zero;
                                for (int index = 0; index < spec.unrolledLength; index++) {
                                    sum = addTerm(sum, function.apply("add", begin, index), denseColumns, count);
                                }
                                return List.of(sum);
                            },
                            () -> function.branch(
                                    function.compare("icmp slt", begin, end),
                                    () -> function.loop(
                                            begin,
                                            end,
                                            1,
                                            List.of(zero),
                                            (entry, sum) ->
                                                    List.of(addTerm(sum.getFirst(), entry, denseColumns, count))),
                                    () -> List.of(zero)))
                    .getFirst();
            IrValue index = function.add(function.multiply(row, columnCount), column);
            memory.storeUpTo(type, sums, function.offset(result, type, index), count);
        }

        private IrValue addTerm(IrValue sum, IrValue entry, IrValue denseColumns, IrValue count) {
            if (spec.unrolledLength == 0) {
                IrValue address =
                        getDenseAddress(denseColumns, function.apply("add", entry, SparseMatmul.INDEX_PADDING));
                function.emit("call void @llvm.prefetch.p0(" + address + ", i32 0, i32 3, i32 1)");
            }
            IrValue value =
                    function.splat(function.load(IrType.of(type, 1), function.offset(values, type, entry)), spec.lanes);
            return function.apply(
                    "fadd",
                    sum,
                    function.apply("fmul", value, memory.load(type, getDenseAddress(denseColumns, entry), count)));
        }

        private IrValue getDenseAddress(IrValue denseColumns, IrValue entry) {
            return function.offset(denseColumns, type, function.multiply(loadInt(columnIndices, entry), columnCount));
        }

        private IrValue loadInt(IrValue array, IrValue index) {
            IrValue value = function.load(IrType.of(DType.I32, 1), function.offset(array, DType.I32, index));
            return function.cast("zext", value, IrType.I64);
        }
    }
}

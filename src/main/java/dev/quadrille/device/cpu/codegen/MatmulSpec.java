package dev.quadrille.device.cpu.codegen;

import dev.quadrille.compiler.ir.Matmul;
import dev.quadrille.device.cpu.llvm.Target;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Primitive;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A register-blocked matrix product, with the constants here as its argument indices. It keeps a block
 * of {@code blockRows} rows by {@code blockVectors} vectors in registers, and adds each element's terms in order.
 *
 * @param packsRight whether it copies each panel of the right operand to contiguous memory, and multiplies all rows by it
 */
public record MatmulSpec(DType type, int lanes, int blockRows, int blockVectors, boolean isBatch, boolean packsRight)
        implements FunctionSpec {
    public static final int LEFT = 0;
    public static final int LEFT_ROW_STRIDE = 1;
    public static final int LEFT_INNER_STRIDE = 2;

    /** The address of the right operand, whose rows are contiguous and may be read one vector past their end. */
    public static final int RIGHT = 3;

    public static final int RIGHT_PITCH = 4;
    public static final int RESULT = 5;
    public static final int RESULT_PITCH = 6;
    public static final int ROW_COUNT = 7;
    public static final int COLUMN_COUNT = 8;
    public static final int INNER_SIZE = 9;

    /** Nonzero to add to the result instead of replacing it. */
    public static final int ACCUMULATE = 10;

    /** For a batch, the number of products. Each has {@code ROW_COUNT} rows, which follow those of the previous one. */
    public static final int PAGE_COUNT = 11;

    /** For a batch, the elements from one page of the right operand to the next. */
    public static final int RIGHT_PAGE_STRIDE = 12;

    /** If {@code packsRight}, the address of {@code INNER_SIZE * blockVectors} vectors of scratch memory. */
    public static final int PANEL = 13;

    public static final int ARGUMENT_COUNT = 14;

    /** With more rows, or a shorter inner axis, a partly used block wastes less time than another function's compilation. */
    private static final long MAX_FITTED_ROWS = 24;

    private static final long MIN_FITTED_INNER_SIZE = 256;

    /** The vectors of the right operand that one block multiplies: those at {@code columns} in each of its rows. */
    private record RightPanel(IrValue address, IrValue pitch, List<IrValue> columns) {}

    /** The block that fills the registers of {@code target} and wastes the least of the result of {@code matmul}. */
    public static MatmulSpec of(Matmul matmul, boolean packsRight, Target target) {
        int lanes =
                matmul.cols() == 1 ? 1 : target.getVectorBytes() / matmul.type().bytes();
        long rowVectors = Math.ceilDiv(matmul.cols(), lanes);
        int accumulators = target.isX86() && !target.hasAvx512() ? 12 : 24;
        int blockVectors = rowVectors == 1 ? 1 : rowVectors % 3 != 0 && rowVectors % 2 == 0 ? 2 : 3;
        // A wider block needs fewer loads for each multiplication, and fewer registers for the rows' addresses.
        blockVectors = accumulators == 24 && rowVectors % 4 == 0 ? 4 : blockVectors;
        int blockRows = Math.min(8, accumulators / blockVectors);
        boolean isBatch = matmul.pageCount() > 1;
        long rows = matmul.getPageRows();
        if (rows <= MAX_FITTED_ROWS && (isBatch || matmul.innerSize() >= MIN_FITTED_INNER_SIZE)) {
            blockRows = (int) Math.ceilDiv(rows, Math.ceilDiv(rows, blockRows));
        }
        return new MatmulSpec(matmul.type(), lanes, blockRows, blockVectors, isBatch, packsRight);
    }

    @Override
    public String emit(Target target) {
        return ModuleBuilder.build(target, (function, arguments) -> {
            IrValue zero = IrValue.ofIndex(0);
            IrValue rowCount = function.loadIndex(arguments, ROW_COUNT);
            IrValue right = function.loadPointer(arguments, RIGHT);
            if (!isBatch) {
                emitRows(function, arguments, zero, rowCount, right);
                return;
            }
            function.forEach(zero, function.loadIndex(arguments, PAGE_COUNT), 1, page -> {
                IrValue firstRow = function.multiply(page, rowCount);
                IrValue rightOffset = function.multiply(page, function.loadIndex(arguments, RIGHT_PAGE_STRIDE));
                emitRows(
                        function,
                        arguments,
                        firstRow,
                        function.add(firstRow, rowCount),
                        function.offset(right, type, rightOffset));
            });
        });
    }

    private void emitRows(
            FunctionBuilder function, IrValue arguments, IrValue rowBegin, IrValue rowEnd, IrValue right) {
        IrValue columnCount = function.loadIndex(arguments, COLUMN_COUNT);
        IrValue lastVector = function.apply("and", function.apply("sub", columnCount, 1), -lanes);
        IrValue zero = IrValue.ofIndex(0);
        IrValue lastRow = function.apply("sub", rowEnd, 1);
        long panelWidth = (long) blockVectors * lanes;
        if (packsRight) {
            function.forEach(zero, columnCount, panelWidth, column -> {
                List<IrValue> columns = clampIndices(function, column, blockVectors, lanes, lastVector);
                RightPanel panel = emitPacking(function, arguments, right, columns);
                function.forEach(
                        rowBegin,
                        rowEnd,
                        blockRows,
                        row -> emitBlock(
                                function,
                                arguments,
                                clampIndices(function, row, blockRows, 1, lastRow),
                                columns,
                                panel));
            });
            return;
        }
        function.forEach(rowBegin, rowEnd, blockRows, row -> {
            List<IrValue> rows = clampIndices(function, row, blockRows, 1, lastRow);
            function.forEach(zero, columnCount, panelWidth, column -> {
                List<IrValue> columns = clampIndices(function, column, blockVectors, lanes, lastVector);
                emitBlock(
                        function,
                        arguments,
                        rows,
                        columns,
                        new RightPanel(right, function.loadIndex(arguments, RIGHT_PITCH), columns));
            });
        });
    }

    private RightPanel emitPacking(FunctionBuilder function, IrValue arguments, IrValue right, List<IrValue> columns) {
        RightPanel panel = new RightPanel(
                function.loadPointer(arguments, PANEL),
                IrValue.ofIndex((long) blockVectors * lanes),
                IntStream.range(0, blockVectors)
                        .mapToObj(vector -> IrValue.ofIndex((long) vector * lanes))
                        .toList());
        IrValue rightPitch = function.loadIndex(arguments, RIGHT_PITCH);
        function.forEach(IrValue.ofIndex(0), function.loadIndex(arguments, INNER_SIZE), 1, inner -> {
            IrValue source = function.offset(right, type, function.multiply(inner, rightPitch));
            IrValue target = function.offset(panel.address, type, function.multiply(inner, panel.pitch));
            for (int vector = 0; vector < blockVectors; vector++) {
                function.store(
                        function.load(IrType.of(type, lanes), function.offset(source, type, columns.get(vector))),
                        function.offset(target, type, panel.columns.get(vector)));
            }
        });
        return panel;
    }

    private void emitBlock(
            FunctionBuilder function, IrValue arguments, List<IrValue> rows, List<IrValue> columns, RightPanel panel) {
        IrValue columnCount = function.loadIndex(arguments, COLUMN_COUNT);
        if (packsRight) {
            // The result is not in the cache, and arrives while the sums are computed.
            getRowAddresses(function, arguments, RESULT, RESULT_PITCH, rows)
                    .forEach(row -> function.prefetch(
                            function.offset(row, type, columns.getFirst()),
                            (long) blockVectors * lanes * type.bytes()));
        }
        List<IrValue> sums = emitSums(function, arguments, rows, panel);
        Runnable storeMasked = () -> emitStores(function, arguments, rows, columns, sums, columnCount);
        if (function.getTarget().hasAvx512()) {
            storeMasked.run();
        } else {
            function.runEither(
                    function.compare("icmp sgt", function.apply("add", columns.getLast(), lanes), columnCount),
                    storeMasked,
                    () -> emitStores(function, arguments, rows, columns, sums, null));
        }
    }

    /** A block that extends past the matrix repeats its last row or vector, and stores the same values twice. */
    private static List<IrValue> clampIndices(
            FunctionBuilder function, IrValue first, int count, long step, IrValue last) {
        List<IrValue> indices = new ArrayList<>(List.of(first));
        for (int index = 1; index < count; index++) {
            indices.add(function.min(function.apply("add", first, index * step), last));
        }
        return indices;
    }

    private List<IrValue> emitSums(FunctionBuilder function, IrValue arguments, List<IrValue> rows, RightPanel panel) {
        IrType vector = IrType.of(type, lanes);
        List<IrValue> leftRows = getRowAddresses(function, arguments, LEFT, LEFT_ROW_STRIDE, rows);
        IrValue leftStride = function.loadIndex(arguments, LEFT_INNER_STRIDE);
        IrValue innerSize = function.loadIndex(arguments, INNER_SIZE);
        int sumCount = blockRows * blockVectors;
        // The state ends with the left operand's index and the right operand's row, which advance by addition.
        List<IrValue> initial = new ArrayList<>(Collections.nCopies(sumCount, vector.createZero()));
        initial.addAll(List.of(IrValue.ofIndex(0), panel.address));
        List<IrValue> last = function.loop(IrValue.ofIndex(0), innerSize, 1, initial, (_, state) -> {
            IrValue leftIndex = state.get(sumCount);
            IrValue rightRow = state.getLast();
            List<IrValue> factors = new ArrayList<>();
            panel.columns.forEach(
                    column -> factors.add(function.load(vector, function.offset(rightRow, type, column))));
            List<IrValue> next = new ArrayList<>();
            for (IrValue leftRow : leftRows) {
                IrValue left = function.splat(
                        function.load(vector.withLanes(1), function.offset(leftRow, type, leftIndex)), lanes);
                factors.forEach(factor -> next.add(multiplyAdd(function, left, factor, state.get(next.size()))));
            }
            next.add(function.add(leftIndex, leftStride));
            next.add(function.offset(rightRow, type, panel.pitch));
            return next;
        });
        return last.subList(0, sumCount);
    }

    private IrValue multiplyAdd(FunctionBuilder function, IrValue left, IrValue right, IrValue sum) {
        PrimitiveEmitter primitives = new PrimitiveEmitter(function, lanes);
        return type.isFloating() && function.getTarget().hasFma()
                ? primitives.apply(Primitive.FMA, type, type, List.of(left, right, sum))
                : add(function, sum, primitives.apply(Primitive.MULTIPLY, type, type, List.of(left, right)));
    }

    /** Masks the stores to {@code columnCount} columns, unless it is null. */
    private void emitStores(
            FunctionBuilder function,
            IrValue arguments,
            List<IrValue> rows,
            List<IrValue> columns,
            List<IrValue> sums,
            @Nullable IrValue columnCount) {
        VectorMemory memory = new VectorMemory(function, lanes);
        List<IrValue> addresses = new ArrayList<>();
        for (IrValue row : getRowAddresses(function, arguments, RESULT, RESULT_PITCH, rows)) {
            columns.forEach(column -> addresses.add(function.offset(row, type, column)));
        }
        List<IrValue> totals = function.branch(
                function.isNonzero(function.loadIndex(arguments, ACCUMULATE)),
                () -> {
                    List<IrValue> added = new ArrayList<>();
                    for (IrValue sum : sums) {
                        added.add(add(function, sum, memory.load(type, addresses.get(added.size()), null)));
                    }
                    return added;
                },
                () -> sums);
        for (int vector = 0; vector < blockVectors; vector++) {
            IrValue count = columnCount == null ? null : memory.countLanes(columns.get(vector), columnCount);
            for (int index = vector; index < totals.size(); index += blockVectors) {
                memory.store(type, totals.get(index), addresses.get(index), count);
            }
        }
    }

    private List<IrValue> getRowAddresses(
            FunctionBuilder function, IrValue arguments, int baseArgument, int strideArgument, List<IrValue> rows) {
        IrValue base = function.loadPointer(arguments, baseArgument);
        IrValue stride = function.loadIndex(arguments, strideArgument);
        List<IrValue> addresses = new ArrayList<>();
        rows.forEach(row -> addresses.add(function.offset(base, type, function.multiply(row, stride))));
        return addresses;
    }

    private IrValue add(FunctionBuilder function, IrValue first, IrValue second) {
        return function.apply(type.isFloating() ? "fadd" : "add", first, second);
    }
}

package dev.quadrille.device.cpu.codegen;

import dev.quadrille.device.cpu.runtime.NativeMemory;
import dev.quadrille.graph.DType;
import java.util.List;
import java.util.function.BinaryOperator;

/** Emits the passes of a {@link SparseProductSpec}. Indices are {@code i64} in registers. */
final class SparseProductEmitter {
    private static final IrValue ZERO = IrValue.ofIndex(0);
    private static final IrValue ONE = IrValue.ofIndex(1);
    private static final IrType I32 = IrType.of(DType.I32, 1);
    private static final IrType BYTE = IrType.of(DType.U8, 1);
    private static final IrType F64 = IrType.of(DType.F64, 1);

    /** The base-2 logarithm of the bits in a word. */
    private static final int WORD_SHIFT = 6;

    /** Ranking takes quadratic time, so a row that is longer than this many vectors goes through the bitmap. */
    private static final int MAX_RANKED_VECTORS = 7;

    /** In entries of the left operand. Twice this is within the padding of its columns. */
    private static final int PREFETCH_DISTANCE = 6;

    private final FunctionBuilder function;
    private final IrValue arguments;
    private final DType type;
    private final CsrPointers left;
    private final CsrPointers right;
    private final CsrPointers result;
    private final IrValue marks;
    private final IrValue sums;
    private final IrValue columnList;

    private record CsrPointers(IrValue rowPointers, IrValue columns, IrValue values) {}

    /** Emits the work for one product of two entries, and returns the next value of a carried count. */
    @FunctionalInterface
    private interface TermVisitor {
        IrValue visit(IrValue column, IrValue count);
    }

    SparseProductEmitter(FunctionBuilder function, IrValue arguments, DType type) {
        this.function = function;
        this.arguments = arguments;
        this.type = type;
        left = loadMatrix(SparseProductSpec.LEFT);
        right = loadMatrix(SparseProductSpec.RIGHT);
        result = loadMatrix(SparseProductSpec.RESULT);
        marks = function.loadPointer(arguments, SparseProductSpec.MARKS);
        sums = function.loadPointer(arguments, SparseProductSpec.SUMS);
        columnList = function.loadPointer(arguments, SparseProductSpec.COLUMN_LIST);
    }

    void emit(SparseProductSpec.Pass pass) {
        IrValue begin = function.loadIndex(arguments, SparseProductSpec.ROW_BEGIN);
        IrValue rightFlags = function.loadPointer(arguments, SparseProductSpec.RIGHT_SHIFT_FLAGS);
        IrValue resultFlags = function.loadPointer(arguments, SparseProductSpec.RESULT_SHIFT_FLAGS);
        function.forEach(begin, function.loadIndex(arguments, SparseProductSpec.ROW_END), 1, row -> {
            switch (pass) {
                case FIND_SHIFTED_ROWS -> storeFlag(rightFlags, row, testShift(right, row, ZERO, (flag, _) -> flag));
                case COUNT_ENTRIES -> {
                    IrValue flag = testShift(
                            left,
                            row,
                            begin,
                            (soFar, column) -> function.apply("and", soFar, loadFlag(rightFlags, column)));
                    storeFlag(resultFlags, row, flag);
                    countRow(row, function.isNonzero(flag));
                }
                case COMPUTE_ENTRIES -> computeRow(row, function.isNonzero(loadFlag(resultFlags, row)));
            }
        });
    }

    /** 1 if {@code row} is above {@code firstRow} and shifted, and {@code restrict} keeps that flag for each column. */
    private IrValue testShift(CsrPointers matrix, IrValue row, IrValue firstRow, BinaryOperator<IrValue> restrict) {
        IrValue hasPrevious = function.compare("icmp sgt", row, firstRow);
        IrValue begin = loadInt(matrix.rowPointers, row);
        IrValue end = loadInt(matrix.rowPointers, function.add(row, ONE));
        IrValue length = function.subtract(end, begin);
        IrValue previousBegin = loadInt(matrix.rowPointers, function.subtract(row, widen(hasPrevious)));
        IrValue hasSameLength = function.compare("icmp eq", length, function.subtract(begin, previousBegin));
        IrValue isCandidate = function.apply("and", hasPrevious, hasSameLength);
        return function.reduceGuarded(
                begin, function.select(isCandidate, end, begin), widen(isCandidate), (entry, flag) -> {
                    IrValue column = loadInt(matrix.columns, entry);
                    IrValue previous = loadInt(matrix.columns, function.subtract(entry, length));
                    IrValue isNext = function.compare("icmp eq", column, function.add(previous, ONE));
                    return restrict.apply(function.apply("and", flag, widen(isNext)), column);
                });
    }

    private void countRow(IrValue row, IrValue isShifted) {
        IrValue nextRow = function.add(row, ONE);
        function.runEither(
                isShifted,
                () -> storeInt(result.rowPointers, nextRow, loadInt(result.rowPointers, row)),
                () -> storeInt(
                        result.rowPointers,
                        nextRow,
                        visitTerms(row, false, true, (column, count) -> function.add(count, mark(column, nextRow)))));
    }

    private void computeRow(IrValue row, IrValue isShifted) {
        IrValue begin = loadInt(result.rowPointers, row);
        IrValue end = loadInt(result.rowPointers, function.add(row, ONE));
        IrValue length = function.subtract(end, begin);
        function.runEither(
                isShifted,
                () -> {
                    visitTerms(row, true, false, (_, count) -> count);
                    function.forEachGuarded(begin, end, entry -> {
                        IrValue column = function.add(loadInt(result.columns, function.subtract(entry, length)), ONE);
                        storeInt(result.columns, entry, column);
                        moveSum(column, entry);
                    });
                },
                () -> {
                    // The counting pass left positive marks.
                    IrValue stamp = function.apply("xor", row, -1);
                    visitTerms(row, true, true, (column, count) -> {
                        storeInt(columnList, count, column);
                        return function.add(count, mark(column, stamp));
                    });
                    sortColumns(begin, length);
                    function.forEachGuarded(begin, end, entry -> moveSum(loadInt(result.columns, entry), entry));
                });
    }

    /** Visits the terms of {@code row}, adds them to the sums if {@code isAccumulating}, and returns the final count. */
    private IrValue visitTerms(IrValue row, boolean isAccumulating, boolean isPrefetching, TermVisitor visitor) {
        IrValue end = loadInt(left.rowPointers, function.add(row, ONE));
        return function.reduceGuarded(loadInt(left.rowPointers, row), end, ZERO, (outer, outerCount) -> {
            if (isPrefetching) {
                prefetchInnerRows(outer, isAccumulating);
            }
            IrValue innerRow = loadInt(left.columns, outer);
            IrValue factor = isAccumulating ? loadValue(left, outer) : F64.createPoison();
            IrValue innerEnd = loadInt(right.rowPointers, function.add(innerRow, ONE));
            return function.reduceGuarded(
                    loadInt(right.rowPointers, innerRow), innerEnd, outerCount, (inner, count) -> {
                        IrValue column = loadInt(right.columns, inner);
                        if (isAccumulating) {
                            IrValue sum = function.offset(sums, DType.F64, column);
                            IrValue term = function.apply("fmul", factor, loadValue(right, inner));
                            function.store(function.apply("fadd", function.load(F64, sum), term), sum);
                        }
                        return visitor.visit(column, count);
                    });
        });
    }

    /** Reads ahead of the left operand's entry {@code outer}, possibly into the zeros that pad its columns. */
    private void prefetchInnerRows(IrValue outer, boolean needsValues) {
        IrValue farRow = loadInt(left.columns, function.apply("add", outer, 2L * PREFETCH_DISTANCE));
        prefetch(right.rowPointers, DType.I32, farRow);
        IrValue nearRow = loadInt(left.columns, function.apply("add", outer, PREFETCH_DISTANCE));
        IrValue first = loadInt(right.rowPointers, nearRow);
        for (IrValue entry :
                List.of(first, function.apply("add", first, NativeMemory.CACHE_LINE_BYTES / Double.BYTES))) {
            prefetch(right.columns, DType.I32, entry);
            if (needsValues) {
                prefetch(right.values, type, entry);
            }
        }
    }

    private void prefetch(IrValue array, DType elementType, IrValue index) {
        function.emit(
                "call void @llvm.prefetch.p0(" + function.offset(array, elementType, index) + ", i32 0, i32 3, i32 1)");
    }

    /** Gives {@code column} the mark {@code stamp}. Returns 1 if it had another mark, and otherwise 0. */
    private IrValue mark(IrValue column, IrValue stamp) {
        IrValue address = function.offset(marks, DType.I32, column);
        IrValue narrowStamp = function.cast("trunc", stamp, I32);
        IrValue isNew = function.compare("icmp ne", function.load(I32, address), narrowStamp);
        function.store(narrowStamp, address);
        return widen(isNew);
    }

    private void moveSum(IrValue column, IrValue entry) {
        IrValue sum = function.offset(sums, DType.F64, column);
        function.store(
                function.cast("fptrunc", function.load(F64, sum), IrType.of(type, 1)),
                function.offset(result.values, type, entry));
        function.store(F64.createZero(), sum);
    }

    /** Copies the first {@code length} listed columns to the result's, from {@code begin} on, in ascending order. */
    private void sortColumns(IrValue begin, IrValue length) {
        int lanes = function.getTarget().getVectorBytes() / Integer.BYTES;
        function.runEither(
                function.compare("icmp sle", length, IrValue.ofIndex((long) MAX_RANKED_VECTORS * lanes)),
                () -> function.runIf(function.isNonzero(length), () -> sortByRank(begin, length, lanes)),
                () -> sortByBitmap(begin, length));
    }

    /** The columns are distinct, so the index of each is the number of smaller ones, which needs no branch. */
    private void sortByRank(IrValue begin, IrValue length, int lanes) {
        IrType vector = I32.withLanes(lanes);
        IrValue ranks = function.offset(columnList, DType.I32, length);
        function.forEach(ZERO, length, lanes, first -> {
            IrValue columns = function.load(vector, function.offset(columnList, DType.I32, first));
            List<IrValue> counts = function.loop(ZERO, length, 1, List.of(vector.createZero()), (index, state) -> {
                IrValue other = function.load(I32, function.offset(columnList, DType.I32, index));
                IrValue isSmaller = function.compare("icmp slt", function.splat(other, lanes), columns);
                return List.of(
                        function.select(isSmaller, function.apply("add", state.getFirst(), 1), state.getFirst()));
            });
            function.store(counts.getFirst(), function.offset(ranks, DType.I32, first));
        });
        function.forEach(
                ZERO,
                length,
                1,
                index -> storeInt(
                        result.columns, function.add(begin, loadInt(ranks, index)), loadInt(columnList, index)));
    }

    private void sortByBitmap(IrValue begin, IrValue length) {
        IrValue columnBits = function.loadPointer(arguments, SparseProductSpec.COLUMN_BITS);
        IrValue summaryBits = function.loadPointer(arguments, SparseProductSpec.SUMMARY_BITS);
        function.forEach(ZERO, length, 1, index -> setBit(summaryBits, setBit(columnBits, loadInt(columnList, index))));
        BinaryOperator<IrValue> appendColumn = (column, entry) -> {
            storeInt(result.columns, entry, column);
            return function.add(entry, ONE);
        };
        function.reduceGuarded(
                ZERO,
                function.loadIndex(arguments, SparseProductSpec.SUMMARY_WORD_COUNT),
                begin,
                (summaryWord, outerEntry) -> drainWord(
                        summaryBits,
                        summaryWord,
                        outerEntry,
                        (word, entry) -> drainWord(columnBits, word, entry, appendColumn)));
    }

    /** Sets bit {@code index} of {@code bitmap}, and returns the index of its word. */
    private IrValue setBit(IrValue bitmap, IrValue index) {
        IrValue word = function.apply("lshr", index, WORD_SHIFT);
        IrValue address = function.offset(bitmap, DType.I64, word);
        IrValue bit = function.apply("shl", ONE, function.apply("and", index, Long.SIZE - 1));
        function.store(function.apply("or", function.load(IrType.I64, address), bit), address);
        return word;
    }

    /** Clears {@code word} of {@code bitmap}, and folds {@code body} over the indices of the bits that were set. */
    private IrValue drainWord(IrValue bitmap, IrValue word, IrValue initial, BinaryOperator<IrValue> body) {
        IrValue address = function.offset(bitmap, DType.I64, word);
        IrValue allBits = function.load(IrType.I64, address);
        function.store(ZERO, address);
        IrValue firstIndex = function.apply("shl", word, WORD_SHIFT);
        return function.branch(
                        function.isNonzero(allBits),
                        () -> function.repeat(List.of(initial, allBits), state -> {
                            IrValue bits = state.getLast();
                            IrValue bit =
                                    function.call(IrType.I64, "llvm.cttz", bits, IrValue.ofBits(DType.BOOL, 1, 1));
                            IrValue next = body.apply(function.add(firstIndex, bit), state.getFirst());
                            IrValue remaining = function.apply("and", bits, function.subtract(bits, ONE));
                            return List.of(next, remaining, function.isNonzero(remaining));
                        }),
                        () -> List.of(initial, allBits))
                .getFirst();
    }

    private CsrPointers loadMatrix(int firstArgument) {
        return new CsrPointers(
                function.loadPointer(arguments, firstArgument),
                function.loadPointer(arguments, firstArgument + 1),
                function.loadPointer(arguments, firstArgument + 2));
    }

    private IrValue loadValue(CsrPointers matrix, IrValue entry) {
        return function.cast(
                "fpext", function.load(IrType.of(type, 1), function.offset(matrix.values, type, entry)), F64);
    }

    private IrValue loadInt(IrValue array, IrValue index) {
        return widen(function.load(I32, function.offset(array, DType.I32, index)));
    }

    private void storeInt(IrValue array, IrValue index, IrValue value) {
        function.store(function.cast("trunc", value, I32), function.offset(array, DType.I32, index));
    }

    private IrValue loadFlag(IrValue flags, IrValue row) {
        return widen(function.load(BYTE, function.offset(flags, DType.U8, row)));
    }

    private void storeFlag(IrValue flags, IrValue row, IrValue flag) {
        function.store(function.cast("trunc", flag, BYTE), function.offset(flags, DType.U8, row));
    }

    private IrValue widen(IrValue value) {
        return function.cast("zext", value, IrType.I64);
    }
}

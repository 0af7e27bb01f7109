package dev.quadrille.device.cpu.kernels;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.quadrille.device.Memory;
import dev.quadrille.device.SparseMultiplier;
import dev.quadrille.device.cpu.codegen.SparseProductSpec;
import dev.quadrille.device.cpu.codegen.SparseProductSpec.Pass;
import dev.quadrille.device.cpu.runtime.NativeMemory;
import dev.quadrille.device.cpu.runtime.ThreadPool;
import dev.quadrille.graph.DType;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** Runs the passes of {@link SparseProductSpec} on blocks of rows, with a dense row for each thread. */
public final class CpuSparseMultiplier implements SparseMultiplier {
    /** The estimated number of terms in one block. */
    private static final double BLOCK_TERMS = 1 << 14;

    /** The cost of one term, in additions. */
    private static final int TERM_COST = 16;

    private final FunctionCache functions;
    private final ThreadPool pool;

    public CpuSparseMultiplier(FunctionCache functions, ThreadPool pool) {
        this.functions = functions;
        this.pool = pool;
    }

    @Override
    public void multiply(
            DType type,
            CsrOperand left,
            CsrOperand right,
            int[] rowPointers,
            LongFunction<EntryArrays> result,
            LongFunction<Memory> scratch) {
        // The first two passes read no values, so one function serves both types.
        KernelFunction findShiftedRows = compile(Pass.FIND_SHIFTED_ROWS, DType.F64);
        KernelFunction countEntries = compile(Pass.COUNT_ENTRIES, DType.F64);
        KernelFunction computeEntries = compile(Pass.COMPUTE_ENTRIES, type);
        MemorySegment pointers = allocate(scratch, (long) rowPointers.length * Integer.BYTES);
        long[] shared = new long[SparseProductSpec.ARGUMENT_COUNT];
        bindOperand(shared, SparseProductSpec.LEFT, left);
        bindOperand(shared, SparseProductSpec.RIGHT, right);
        shared[SparseProductSpec.RESULT] = pointers.address();
        shared[SparseProductSpec.RIGHT_SHIFT_FLAGS] =
                allocate(scratch, right.rows()).address();
        shared[SparseProductSpec.RESULT_SHIFT_FLAGS] =
                allocate(scratch, left.rows()).address();
        double termCount = (double) left.entryCount() * right.entryCount() / Math.max(1, right.rows());
        double work = TERM_COST * (termCount + left.entryCount() + right.entryCount());
        // Clearing the dense rows of more threads would take longer than the product.
        int threadCount = ThreadPool.isParallel(pool.getThreadCount(), work)
                ? Math.clamp((long) (termCount / Math.max(1, right.cols())), 1, pool.getThreadCount())
                : 1;
        List<long[]> threadArguments = Stream.generate(() -> bindWorkspace(shared.clone(), right.cols(), scratch))
                .limit(threadCount)
                .toList();

        runPass(findShiftedRows, threadArguments, right.rows(), right.entryCount(), work);
        runPass(countEntries, threadArguments, left.rows(), termCount, work);
        EntryArrays entries = result.apply(accumulateLengths(pointers, rowPointers));
        for (long[] arguments : threadArguments) {
            arguments[SparseProductSpec.RESULT + 1] = entries.columnIndices().address();
            arguments[SparseProductSpec.RESULT + 2] = entries.values().address();
        }
        runPass(computeEntries, threadArguments, left.rows(), termCount, work);
    }

    private KernelFunction compile(Pass pass, DType type) {
        KernelFunction function = new KernelFunction(new SparseProductSpec(pass, type));
        function.startCompilation(functions);
        return function;
    }

    private void runPass(
            KernelFunction function, List<long[]> threadArguments, int rowCount, double termCount, double work) {
        long blockRows = (long) Math.ceil(BLOCK_TERMS * rowCount / (termCount + rowCount + 1));
        AtomicLong nextRow = new AtomicLong();
        pool.run(threadArguments.size(), work, (_, thread) -> {
            long[] arguments = threadArguments.get(thread);
            for (long row; (row = nextRow.getAndAdd(blockRows)) < rowCount; ) {
                pool.checkInterrupt();
                arguments[SparseProductSpec.ROW_BEGIN] = row;
                arguments[SparseProductSpec.ROW_END] = Math.min(rowCount, row + blockRows);
                function.call(arguments);
            }
        });
    }

    /** Turns the row lengths in {@code pointers} into row pointers, also in {@code copy}, and returns their sum. */
    private static long accumulateLengths(MemorySegment pointers, int[] copy) {
        MemorySegment.copy(pointers, JAVA_INT, Integer.BYTES, copy, 1, copy.length - 1);
        long count = 0;
        for (int row = 1; row < copy.length; row++) {
            count += copy[row];
            copy[row] = (int) count;
        }
        MemorySegment.copy(copy, 0, pointers, JAVA_INT, 0, copy.length);
        return count;
    }

    private static void bindOperand(long[] arguments, int first, CsrOperand operand) {
        arguments[first] = operand.rowPointers().getHostAddress();
        arguments[first + 1] = operand.columnIndices().getHostAddress();
        arguments[first + 2] = operand.values().getHostAddress();
    }

    private static long[] bindWorkspace(long[] arguments, long cols, LongFunction<Memory> scratch) {
        long columnWords = Math.ceilDiv(cols, Long.SIZE);
        long summaryWords = Math.ceilDiv(columnWords, Long.SIZE);
        arguments[SparseProductSpec.MARKS] = allocateZeros(scratch, cols * Integer.BYTES);
        arguments[SparseProductSpec.SUMS] = allocateZeros(scratch, cols * Double.BYTES);
        arguments[SparseProductSpec.COLUMN_BITS] = allocateZeros(scratch, columnWords * Long.BYTES);
        arguments[SparseProductSpec.SUMMARY_BITS] = allocateZeros(scratch, summaryWords * Long.BYTES);
        arguments[SparseProductSpec.SUMMARY_WORD_COUNT] = summaryWords;
        arguments[SparseProductSpec.COLUMN_LIST] = allocate(
                        scratch, (cols + SparseProductSpec.LIST_PADDING) * Integer.BYTES)
                .address();
        return arguments;
    }

    private static long allocateZeros(LongFunction<Memory> scratch, long bytes) {
        return allocate(scratch, bytes).fill((byte) 0).address();
    }

    private static MemorySegment allocate(LongFunction<Memory> scratch, long bytes) {
        return NativeMemory.slice(scratch.apply(Math.max(1, bytes)).getHostAddress(), bytes);
    }
}

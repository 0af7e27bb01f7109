package dev.quadrille.device.cpu.kernels;

import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.device.Executable;
import dev.quadrille.device.ExecutionFrame;
import dev.quadrille.device.cpu.codegen.DistributionSpec;
import dev.quadrille.device.cpu.codegen.QuicksortSpec;
import dev.quadrille.device.cpu.codegen.ShortSortSpec;
import dev.quadrille.device.cpu.codegen.SortArguments;
import dev.quadrille.device.cpu.runtime.ThreadPool;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Sorts rows or selects ranks in them. A row that fits in cache takes one thread; a longer one takes all threads. */
public final class SortKernel implements Executable {
    /** The keys of one task, if rows are short. */
    private static final long TASK_KEYS = 1 << 13;

    /** A longer row is divided if there are at least two threads for each row. */
    private static final long MAX_SERIAL_KEYS = 1 << 15;

    private final Kernel.Sort sort;
    private final ThreadPool pool;
    /** The pivots are random, but the arguments are equal in each run, so that a {@link RecordedPlan} can replay them. */
    private final long seed = ThreadLocalRandom.current().nextLong();

    private final int keyBytes;
    private final int resultBytes;
    private final KernelFunction function;
    private final @Nullable KernelFunction distribution;

    public SortKernel(Kernel.Sort sort, KernelContext context) {
        this.sort = sort;
        this.pool = context.getPool();
        this.keyBytes = sort.type().bytes();
        this.resultBytes = sort.isArgsort() ? Long.BYTES : keyBytes;
        this.function =
                context.addFunction(ShortSortSpec.find(context.getTarget(), sort.type(), sort.isArgsort(), sort.cols())
                        .orElse(new QuicksortSpec(sort.type(), sort.isArgsort())));
        boolean hasIdleThreads = 2 * sort.rows() <= pool.getThreadCount() && !SampleSort.isSelection(sort.ranks());
        this.distribution = sort.cols() > (hasIdleThreads ? MAX_SERIAL_KEYS : SampleSort.MAX_CALL_KEYS)
                ? context.addFunction(new DistributionSpec(sort.type(), sort.isArgsort()))
                : null;
    }

    @Override
    public void run(ExecutionFrame frame) {
        long source = frame.getBuffer(sort.source()).getHostAddress();
        long result = frame.getBuffer(sort.result()).getHostAddress();
        if (distribution == null) {
            sortShortRows(source, result);
            return;
        }
        SortKeys spare =
                new SortKeys(keyBytes, allocateRow(frame), sort.isArgsort() ? allocateRow(frame) : 0, sort.cols());
        long overflow = sort.isArgsort() ? allocateRow(frame) : 0;
        SampleSort sorter = new SampleSort(sort, pool, function, distribution, spare);
        for (long row = 0; row < sort.rows(); row++) {
            long target = result + row * sort.cols() * resultBytes;
            sorter.sort(getRow(source, row), sort.ranks(), target, sort.isArgsort() ? overflow : target);
        }
    }

    private void sortShortRows(long source, long result) {
        long taskRows = Math.ceilDiv(TASK_KEYS, sort.cols());
        int taskCount = Math.toIntExact(Math.ceilDiv(sort.rows(), taskRows));
        pool.run(taskCount, SampleSort.KEY_WORK * sort.rows() * sort.cols(), (worker, task) -> {
            long row = task * taskRows;
            long[] arguments = getRow(source, row)
                    .createArguments(worker, sort.isArgsort(), sort.ranks(), result + row * sort.cols() * resultBytes);
            arguments[SortArguments.ROW_COUNT] = Math.min(taskRows, sort.rows() - row);
            arguments[SortArguments.SEED] = seed + task;
            function.call(arguments);
        });
    }

    private SortKeys getRow(long source, long row) {
        return new SortKeys(keyBytes, source + row * sort.cols() * keyBytes, 0, sort.cols());
    }

    private long allocateRow(ExecutionFrame frame) {
        return frame.allocateScratch(sort.cols() * keyBytes).getHostAddress();
    }
}

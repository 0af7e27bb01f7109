package dev.quadrille.device.cpu.kernels;

import dev.quadrille.compiler.ir.Accumulator;
import dev.quadrille.device.cpu.codegen.MergeSpec;
import dev.quadrille.device.cpu.runtime.ThreadPool;

/** Merges a matrix of accumulator states that has a row for each part and a column for each group. */
final class PartialStates {
    private static final long TASK_STATES = 1 << 14;

    /** Up to this many states are merged by a scalar loop, which compiles faster. */
    private static final long MAX_SCALAR_STATES = 64;

    /** The estimated cost of merging one state, in additions. */
    private static final double STATE_WORK = 16;

    private final long planeBytes;
    private final long partCount;
    private final long partPitch;
    private final long groupCount;
    private final ThreadPool pool;
    private final KernelFunction function;

    PartialStates(
            Accumulator accumulator,
            long planeBytes,
            long partCount,
            long partPitch,
            long groupCount,
            KernelContext context) {
        this.planeBytes = planeBytes;
        this.partCount = partCount;
        this.partPitch = partPitch;
        this.groupCount = groupCount;
        this.pool = context.getPool();
        boolean isSmall = groupCount == 1 || partCount * groupCount <= MAX_SCALAR_STATES;
        this.function = context.addFunction(
                new MergeSpec(accumulator, isSmall ? 1 : context.getRegisterLanes(accumulator.stateType())));
    }

    /** Merges the parts at the address {@code states}, and writes the results to the address {@code results}. */
    void merge(long states, long results) {
        long taskGroups = Partition.roundUp(TASK_STATES / partCount, Partition.ALIGNMENT);
        pool.run(Math.ceilDiv(groupCount, taskGroups), STATE_WORK * partCount * groupCount, (_, task) -> {
            long begin = task * taskGroups;
            long end = Math.min(groupCount, begin + taskGroups);
            function.call(MergeSpec.createArguments(states, planeBytes, partCount, partPitch, results, begin, end));
        });
    }
}

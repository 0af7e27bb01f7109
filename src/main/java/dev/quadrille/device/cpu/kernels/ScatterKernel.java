package dev.quadrille.device.cpu.kernels;

import dev.quadrille.compiler.ir.Accumulator;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.device.Executable;
import dev.quadrille.device.ExecutionFrame;
import dev.quadrille.device.Memory;
import dev.quadrille.device.cpu.codegen.ScatterSpec;
import dev.quadrille.device.cpu.runtime.NativeMemory;
import dev.quadrille.device.cpu.runtime.ThreadPool;
import dev.quadrille.graph.DType;
import dev.quadrille.graph.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * Copies or adds source rows to the result rows at given indices. For a small sum, each task accumulates a range of the
 * source rows into its own partial result. Otherwise each task owns a range of the result and reads every index.
 */
public final class ScatterKernel implements Executable {
    /** The elements between two checks for an interrupt. */
    private static final long CALL_ELEMENTS = 1 << 16;

    /** With shorter rows, reading every index on every thread costs more than sharing the result saves. */
    private static final long MIN_SHARED_COLUMNS = 16;

    private static final long MAX_PARTS = 16;
    private static final long MIN_PART_ELEMENTS = 1 << 15;

    /** A part has at least this many source rows for each result row, which makes merging the parts cheap. */
    private static final long MIN_PART_DENSITY = 8;

    /** The estimated cost of one row besides its elements, in additions. */
    private static final double ROW_WORK = 16;

    private final Kernel.Scatter scatter;
    private final ThreadPool pool;
    private final KernelFunction function;
    private final @Nullable PartialStates sums;
    private final int partCount;
    private final int planeCount;
    private final int targetBytes;
    private final long partPitch;
    private final long planeBytes;

    public ScatterKernel(Kernel.Scatter scatter, KernelContext context) {
        Accumulator accumulator = scatter.distinct() ? null : Accumulator.of(Reduction.SUM, scatter.type(), true);
        DType targetType = accumulator == null ? scatter.type() : accumulator.stateType();
        long resultElements = scatter.resultRows() * scatter.cols();
        long usefulParts = Math.min(
                scatter.rows() * scatter.cols() / MIN_PART_ELEMENTS,
                scatter.rows() / scatter.resultRows() / MIN_PART_DENSITY);
        this.scatter = scatter;
        this.pool = context.getPool();
        this.partCount = accumulator == null ? 1 : Math.clamp(usefulParts, 1, (int) MAX_PARTS);
        this.planeCount = accumulator == null ? 1 : accumulator.stateSize();
        this.targetBytes = targetType.bytes();
        this.partPitch = Partition.roundUp(resultElements, Partition.ALIGNMENT);
        this.planeBytes = partCount * partPitch * targetBytes;
        int lanes = scatter.cols() == 1 ? 1 : context.getRegisterLanes(targetType);
        this.function = context.addFunction(new ScatterSpec(scatter.type(), accumulator, lanes));
        this.sums = accumulator == null
                ? null
                : new PartialStates(accumulator, planeBytes, partCount, partPitch, resultElements, context);
    }

    @Override
    public void run(ExecutionFrame frame) {
        long result = frame.getBuffer(scatter.result()).getHostAddress();
        long target = sums == null
                ? result
                : frame.allocateScratch(planeCount * planeBytes + Memory.PADDING)
                        .getHostAddress();
        long[] template = new long[ScatterSpec.ARGUMENT_COUNT];
        template[ScatterSpec.INDICES] = frame.getBuffer(scatter.indices()).getHostAddress();
        template[ScatterSpec.VALUES] = frame.getBuffer(scatter.values()).getHostAddress();
        template[ScatterSpec.PLANE_BYTES] = planeBytes;
        template[ScatterSpec.COLUMN_COUNT] = scatter.cols();
        boolean sharesResult = partCount == 1 && scatter.cols() >= MIN_SHARED_COLUMNS;
        int rangeCount = sharesResult ? (int) Math.min(scatter.resultRows(), pool.getThreadCount()) : 1;
        double work = ((double) scatter.rows() + scatter.resultRows()) * (ROW_WORK + scatter.cols());
        pool.run((long) partCount * rangeCount, work, (_, task) -> {
            long[] arguments = template.clone();
            int part = task % partCount;
            int range = task / partCount;
            long firstTargetRow = scatter.resultRows() * range / rangeCount;
            arguments[ScatterSpec.TARGET] = target + part * partPitch * targetBytes;
            arguments[ScatterSpec.TARGET_ROW_BEGIN] = firstTargetRow;
            arguments[ScatterSpec.TARGET_ROW_COUNT] = scatter.resultRows() * (range + 1) / rangeCount - firstTargetRow;
            runTask(arguments, scatter.rows() * part / partCount, scatter.rows() * (part + 1) / partCount);
        });
        if (sums != null) {
            sums.merge(target, result);
        }
    }

    private void runTask(long[] arguments, long rowBegin, long rowEnd) {
        long rowBytes = scatter.cols() * targetBytes;
        long start = arguments[ScatterSpec.TARGET] + arguments[ScatterSpec.TARGET_ROW_BEGIN] * rowBytes;
        for (int plane = 0; plane < planeCount; plane++) {
            NativeMemory.slice(start + plane * planeBytes, arguments[ScatterSpec.TARGET_ROW_COUNT] * rowBytes)
                    .fill((byte) 0);
        }
        long callRows = Math.ceilDiv(CALL_ELEMENTS, scatter.cols());
        for (long row = rowBegin; row < rowEnd; row += callRows) {
            pool.checkInterrupt();
            arguments[ScatterSpec.ROW_BEGIN] = row;
            arguments[ScatterSpec.ROW_END] = Math.min(rowEnd, row + callRows);
            function.call(arguments);
        }
    }
}

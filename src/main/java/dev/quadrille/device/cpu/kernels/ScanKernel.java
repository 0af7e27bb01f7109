package dev.quadrille.device.cpu.kernels;

import dev.quadrille.compiler.ir.Accumulator;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.device.Executable;
import dev.quadrille.device.ExecutionFrame;
import dev.quadrille.device.cpu.codegen.ScanSpec;
import dev.quadrille.device.cpu.runtime.ThreadPool;
import dev.quadrille.device.cpu.runtime.Worker;
import dev.quadrille.graph.Axis;

/** Cumulative reductions. Scans along columns are vectorized across columns; a scan along a row is scalar. */
public final class ScanKernel implements Executable {
    /** The columns of one task, whose states stay in the L1 cache. */
    private static final long TASK_COLUMNS = 1024;

    /** The elements of one call, which reads its rows once for each vector of columns. */
    private static final long CALL_ELEMENTS = 1 << 12;

    private static final long MIN_CALL_STEPS = 8;

    /** The estimated cost of a scalar step, in additions of one vector lane. */
    private static final double STEP_WORK = 16;

    private final Kernel.Scan scan;
    private final ThreadPool pool;
    private final Accumulator accumulator;
    private final KernelFunction function;
    private final long scanCount;
    private final long scanStride;
    private final long stepCount;
    private final long stepStride;
    private final long taskScans;

    public ScanKernel(Kernel.Scan scan, KernelContext context) {
        boolean alongRows = scan.axis() == Axis.AXIS_1;
        this.scan = scan;
        this.pool = context.getPool();
        this.accumulator = Accumulator.of(scan.reduction(), scan.type(), true);
        this.scanCount = alongRows ? scan.rows() : scan.cols();
        this.scanStride = alongRows ? scan.cols() : 1;
        this.stepCount = alongRows ? scan.cols() : scan.rows();
        this.stepStride = alongRows ? 1 : scan.cols();
        long sharedColumns = Partition.roundUp(scanCount / pool.getThreadCount(), Partition.ALIGNMENT);
        this.taskScans = alongRows ? Math.ceilDiv(CALL_ELEMENTS, stepCount) : Math.min(TASK_COLUMNS, sharedColumns);
        int lanes = alongRows || scanCount == 1 ? 1 : context.getRegisterLanes(accumulator.stateType());
        this.function = context.addFunction(new ScanSpec(accumulator, lanes));
    }

    @Override
    public void run(ExecutionFrame frame) {
        long source = frame.getBuffer(scan.source()).getHostAddress();
        long result = frame.getBuffer(scan.result()).getHostAddress();
        long taskCount = Math.ceilDiv(scanCount, taskScans);
        pool.run(
                taskCount,
                STEP_WORK * scanCount * stepCount,
                (worker, task) -> runTask(worker, task * taskScans, source, result));
    }

    private void runTask(Worker worker, long firstScan, long source, long result) {
        long count = Math.min(taskScans, scanCount - firstScan);
        long planeBytes = Partition.roundUp(count, Partition.ALIGNMENT)
                * accumulator.stateType().bytes();
        long callSteps = Math.max(MIN_CALL_STEPS, CALL_ELEMENTS / count);
        long[] arguments = new long[ScanSpec.ARGUMENT_COUNT];
        arguments[ScanSpec.SCAN_COUNT] = count;
        arguments[ScanSpec.SCAN_STRIDE] = scanStride;
        arguments[ScanSpec.STEP_STRIDE] = stepStride;
        arguments[ScanSpec.STATES] = worker.reserveScratch(accumulator.stateSize() * planeBytes);
        arguments[ScanSpec.PLANE_BYTES] = planeBytes;
        for (long step = 0; step < stepCount; step += callSteps) {
            pool.checkInterrupt();
            long offset =
                    (firstScan * scanStride + step * stepStride) * scan.type().bytes();
            arguments[ScanSpec.SOURCE] = source + offset;
            arguments[ScanSpec.RESULT] = result + offset;
            arguments[ScanSpec.STEP_COUNT] = Math.min(callSteps, stepCount - step);
            arguments[ScanSpec.RESUME] = step;
            function.call(arguments);
        }
    }
}

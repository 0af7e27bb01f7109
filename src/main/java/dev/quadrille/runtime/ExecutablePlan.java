package dev.quadrille.runtime;

import dev.quadrille.compiler.KernelSummary;
import dev.quadrille.compiler.Plan;
import dev.quadrille.compiler.trace.GraphTrace;
import dev.quadrille.compiler.trace.IrNode;
import dev.quadrille.compiler.trace.SizeTable;
import dev.quadrille.device.CallSequence;
import dev.quadrille.device.Executable;
import dev.quadrille.graph.Interrupts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A plan with fixed sizes, prepared for one device. All its kernels are prepared before the first launch, so that they
 * can compile in parallel. If they are small, later runs replay their recorded calls.
 */
final class ExecutablePlan {
    private final DeviceContext context;
    private final Plan plan;
    private final SizeTable sizes;
    private final int kernelCount;
    private Executable @Nullable [] executables;
    private @Nullable CallSequence calls;
    private boolean hasTriedRecording;

    ExecutablePlan(DeviceContext context, Plan plan, SizeTable sizes) {
        this.context = context;
        this.plan = plan;
        this.sizes = sizes;
        this.kernelCount = plan.kernels().size();
    }

    boolean supportsSizes(SizeTable requested, boolean mayReplay) {
        return mayReplay && calls != null ? calls.supportsSizes(requested) : sizes.hasSameSizes(requested);
    }

    /** Runs the kernels on {@code frame}, which belongs to {@code trace}. */
    void launch(GraphTrace trace, PlanFrame frame, boolean mayReplay) {
        Interrupts.throwIfInterrupted("eval");
        if (mayReplay
                && !hasTriedRecording
                && (executables != null || context.device().canReplayOtherSizes(plan))) {
            record(trace);
        }
        if (mayReplay && calls != null) {
            frame.replay(calls);
            context.counters().countCachedLaunches(kernelCount);
        } else {
            launchEach(trace, frame);
        }
    }

    private void record(GraphTrace trace) {
        long[] bufferBytes = new long[trace.size()];
        for (int index = 0; index < bufferBytes.length; index++) {
            bufferBytes[index] = trace.getNode(index).bytes();
        }
        calls = context.device()
                .recordCalls(plan, bufferBytes, sizes, trace.getKey().isResizable())
                .orElse(null);
        hasTriedRecording = true;
    }

    private void launchEach(GraphTrace trace, PlanFrame frame) {
        boolean isPrepared = executables != null;
        if (executables == null) {
            executables = context.device().prepareAll(plan.kernels()).toArray(new Executable[kernelCount]);
        }
        List<IrNode> profiledNodes =
                context.profiler().isRecording() ? trace.signature().irNodes() : null;
        for (int index = 0; index < kernelCount; index++) {
            Interrupts.throwIfInterrupted("eval");
            if (isPrepared) {
                context.counters().countCacheHit();
            }
            Executable executable = executables[index];
            if (profiledNodes != null) {
                KernelSummary summary = KernelSummary.of(plan.kernels().get(index), profiledNodes);
                double seconds = context.device().measureSeconds(() -> executable.run(frame));
                context.profiler().add(context.device().name(), summary, seconds);
            } else {
                executable.run(frame);
            }
            List<Integer> deadBuffers = plan.lastUses().get(index);
            frame.releaseDeadBuffers(deadBuffers);
        }
    }
}

package dev.quadrille.runtime;

import dev.quadrille.compiler.KernelSummary;
import dev.quadrille.compiler.LoopPlanner;
import dev.quadrille.compiler.Plan;
import dev.quadrille.compiler.Planner;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.SequentialLoop;
import dev.quadrille.compiler.trace.GraphSignature;
import dev.quadrille.device.Executable;
import dev.quadrille.device.LoopExecutable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A loop that is compiled for one device. The device runs it in batches of iterations if it can; otherwise this class
 * launches the kernels of each iteration.
 */
final class ExecutableLoop {
    /** The iterations that are queued kernel by kernel before the host waits for the device. */
    private static final long MAX_QUEUED_ITERATIONS = 64;

    /** Smaller temporaries stay allocated from one iteration to the next. */
    private static final long MIN_RELEASED_BYTES = 64 << 10;

    private final DeviceContext context;
    private final SequentialLoop loop;
    private final @Nullable LoopExecutable wholeLoop;
    private final List<Executable> kernels;

    /** For each kernel, the temporaries to release after it. */
    private final List<List<Integer>> releases = new ArrayList<>();

    /** One iteration, for profiles. */
    private final Supplier<KernelSummary> summary;

    ExecutableLoop(DeviceContext context, LoopPlanner.Signature signature) {
        this.context = context;
        context.counters().countPlan();
        Plan plan = Planner.plan(signature.iteration());
        SequentialLoop portable = LoopPlanner.plan(signature, plan);
        this.summary = () -> summarize(plan, signature.iteration());
        this.wholeLoop = context.device().prepareLoop(portable).orElse(null);
        if (wholeLoop != null) {
            this.loop = portable;
            this.kernels = List.of();
            return;
        }
        Plan adapted = context.device().adapt(plan);
        this.loop = LoopPlanner.plan(signature, adapted);
        this.kernels = context.device().prepareAll(loop.kernels());
        for (int index = 0; index < kernels.size(); index++) {
            List<Integer> dead =
                    index < adapted.lastUses().size() ? adapted.lastUses().get(index) : List.of();
            releases.add(dead.stream()
                    .filter(buffer -> loop.buffers().get(buffer).bytes() >= MIN_RELEASED_BYTES)
                    .toList());
        }
    }

    SequentialLoop getLoop() {
        return loop;
    }

    KernelSummary getSummary() {
        return summary.get();
    }

    /** The number of iterations between two checks of the condition, the guards and the thread's interrupt flag. */
    long getBatchSize() {
        return wholeLoop != null ? wholeLoop.getBatchSize() : loop.hasCondition() ? 1 : MAX_QUEUED_ITERATIONS;
    }

    /** Starts the iterations from {@code begin} up to {@code end}, which are at most one batch. */
    void run(LoopFrame frame, long begin, long end) {
        if (wholeLoop != null) {
            wholeLoop.run(frame, begin, end);
            frame.releaseScratch();
            return;
        }
        for (long iteration = begin; iteration < end; iteration++) {
            for (int index = 0; index < kernels.size(); index++) {
                kernels.get(index).run(frame);
                frame.releaseScratch();
                releases.get(index).forEach(frame::release);
            }
            for (SequentialLoop.Copy stack : loop.stacks()) {
                long bytes = loop.buffers().get(stack.target()).bytes();
                context.device()
                        .copy(
                                frame.getBuffer(stack.source()),
                                frame.getBuffer(stack.target()),
                                iteration * bytes,
                                bytes);
            }
            loop.carries().forEach(frame::swap);
        }
    }

    private static KernelSummary summarize(Plan plan, GraphSignature iteration) {
        List<String> stages = new ArrayList<>(List.of("loop iteration"));
        long bytes = 0;
        double flops = 0;
        for (Kernel kernel : plan.kernels()) {
            KernelSummary part = KernelSummary.of(kernel, iteration.irNodes());
            stages.addAll(part.stages());
            bytes += part.bytes();
            flops += part.productFlops();
        }
        return new KernelSummary(List.copyOf(stages), bytes, flops);
    }
}

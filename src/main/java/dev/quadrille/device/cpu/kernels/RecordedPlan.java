package dev.quadrille.device.cpu.kernels;

import dev.quadrille.compiler.Plan;
import dev.quadrille.compiler.ir.BufferAccess;
import dev.quadrille.compiler.ir.Kernel;
import dev.quadrille.compiler.ir.Stage;
import dev.quadrille.compiler.trace.SizeTable;
import dev.quadrille.device.CallSequence;
import dev.quadrille.device.Executable;
import dev.quadrille.device.cpu.llvm.NativeFunction;
import dev.quadrille.device.cpu.runtime.Worker;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Replays the calls that a plan's ordinary kernels make. It records them twice, with different addresses and scalars,
 * and takes the arguments that differ as relocations, so it needs to know nothing about the kernels.
 */
public final class RecordedPlan implements CallSequence {
    private final Plan plan;
    private final long[] bufferBytes;
    private final KernelContext context;
    private final Worker worker;
    private final List<Executable> kernels = new ArrayList<>();
    private final List<Stage> stages = new ArrayList<>();

    private RecordedCall[] calls = {};
    private SizeTable recordedSizes = new SizeTable();
    private @Nullable SizeArguments sizeArguments;
    private long scratchBytes;

    /** The address of the worker's scratch memory, which the calls contain. */
    private long workerScratch;

    /** Adds the functions to {@code context}, whose pool has one thread. {@link #record} must follow their compilation. */
    public RecordedPlan(
            Plan plan,
            long[] bufferBytes,
            BiFunction<Kernel, KernelContext, Executable> executableFactory,
            KernelContext context) {
        this.plan = plan;
        this.bufferBytes = bufferBytes;
        this.context = context;
        this.worker = context.getPool().getCallerWorker();
        for (Kernel kernel : plan.kernels()) {
            if (kernel instanceof Kernel.Fused fused) {
                // A local buffer becomes a temporary, which can grow with the sizes.
                kernels.add(
                        executableFactory.apply(new Kernel.Fused(fused.stages(), Set.of(), fused.epilogue()), context));
                stages.addAll(BufferAccess.getAllStages(fused));
            } else {
                kernels.add(executableFactory.apply(kernel, context));
            }
        }
    }

    /** Whether the sizes of {@code plan} are only arguments of its calls. */
    public static boolean isResizable(Plan plan) {
        for (Kernel kernel : plan.kernels()) {
            if (!(kernel instanceof Kernel.Fused fused
                    && SizeArguments.areResizable(BufferAccess.getAllStages(fused)))) {
                return false;
            }
        }
        return true;
    }

    /** Records the calls for {@code sizes}, and for similar ones if {@code isResizable} and the kernels allow it. */
    public void record(SizeTable sizes, boolean isResizable) {
        boolean mayResize = isResizable && isResizable(plan);
        int growthFactor = mayResize ? SizeArguments.MAX_GROWTH : 1;
        List<RecordedCall> recorded = new ArrayList<>();
        long scratch;
        do {
            // A kernel may move the worker's scratch memory, which invalidates the earlier calls.
            scratch = worker.reserveScratch(0);
            recorded.clear();
            scratchBytes = probe(
                    growthFactor, 0, (function, arguments) -> recorded.add(new RecordedCall(function, arguments)));
        } while (scratch != worker.reserveScratch(0));
        Iterator<RecordedCall> remaining = recorded.iterator();
        probe(growthFactor, 1, (_, arguments) -> remaining.next().findRelocations(arguments));
        calls = recorded.toArray(new RecordedCall[recorded.size()]);
        recordedSizes = sizes;
        sizeArguments = mayResize && calls.length == stages.size() ? new SizeArguments(stages, calls, sizes) : null;
        workerScratch = scratch;
    }

    @Override
    public boolean supportsSizes(SizeTable sizes) {
        return sizeArguments != null ? sizeArguments.supports(sizes) : recordedSizes.hasSameSizes(sizes);
    }

    @Override
    public long getScratchBytes() {
        return scratchBytes;
    }

    @Override
    public void run(long[] values, SizeTable sizes) {
        if (workerScratch != worker.reserveScratch(0)) {
            record(recordedSizes, sizeArguments != null);
        }
        if (sizeArguments != null) {
            sizeArguments.update(calls, sizes);
        }
        for (RecordedCall call : calls) {
            call.run(values);
        }
    }

    /** Passes each call to {@code recorder}, and returns the size of the temporaries. */
    private long probe(int growthFactor, int step, BiConsumer<NativeFunction, long[]> recorder) {
        for (KernelFunction function : context.getFunctions()) {
            function.setRecorder(recorder);
        }
        ProbeFrame frame = new ProbeFrame(plan, bufferBytes, growthFactor, step);
        for (int index = 0; index < kernels.size(); index++) {
            kernels.get(index).run(frame);
            frame.endKernel(index);
        }
        return frame.getScratchBytes();
    }
}

package dev.quadrille.runtime;

import dev.quadrille.device.Buffer;
import dev.quadrille.device.FftLibrary;
import dev.quadrille.device.Memory;
import dev.quadrille.device.ScratchAllocator;
import dev.quadrille.graph.DeviceHandle;
import dev.quadrille.graph.Lists;
import dev.quadrille.graph.Node;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Optional;

/** Runs a device's FFT library on the buffers of nodes. */
public final class DeviceFft {
    private DeviceFft() {}

    /** The FFT library of {@code device}, if it has one. */
    public static Optional<FftLibrary> findLibrary(DeviceHandle device) {
        DeviceContexts contexts = ProcessRuntime.CONTEXTS;
        return contexts.callLocked(() -> contexts.getContext(device).device().findFftLibrary());
    }

    /** Evaluates the arrays of {@code input}, and materializes the new nodes of {@code result} as its transform. */
    public static void transform(FftLibrary library, FftLibrary.Problem problem, List<Node> input, List<Node> result) {
        GraphEvaluator evaluator = ProcessRuntime.EVALUATOR;
        Node first = result.getFirst();
        evaluator.runAllocating(first.device(), first.bytes() * result.size(), () -> {
            evaluator.materialize(input);
            List<Buffer> sources =
                    Lists.map(input, node -> evaluator.getRowMajorStorage(node).buffer());
            DeviceContext context = ProcessRuntime.CONTEXTS.getContext(first.device());
            List<Buffer> targets = Lists.map(result, node -> context.allocate(node.bytes()));
            ScratchAllocator scratch = new ScratchAllocator(context.pool());
            try {
                context.counters().countLaunch();
                library.transform(problem, listMemories(sources), listMemories(targets), scratch::allocate);
            } finally {
                scratch.releaseAll();
                Reference.reachabilityFence(sources);
            }
            for (int index = 0; index < result.size(); index++) {
                BufferStorage.attach(result.get(index), context, targets.get(index), null);
            }
            ProcessRuntime.CONTEXTS.retention().recordEvaluation(result, result.size(), input);
            return result;
        });
    }

    private static List<Memory> listMemories(List<Buffer> buffers) {
        return Lists.map(buffers, Buffer::memory);
    }
}

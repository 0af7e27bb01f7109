package dev.quadrille.runtime;

import dev.quadrille.device.Factorizer;
import dev.quadrille.device.Memory;
import dev.quadrille.device.ScratchAllocator;
import dev.quadrille.graph.Interrupts;
import dev.quadrille.graph.Node;
import java.lang.ref.Reference;
import java.util.List;

/** Runs the routines of a device's solver library on the buffers of nodes. */
public final class DeviceRoutines {
    private final DeviceContexts contexts;
    private final DeviceContext context;
    private final Factorizer library;

    public DeviceRoutines(DeviceContexts contexts, DeviceContext context, Factorizer library) {
        this.contexts = contexts;
        this.context = context;
        this.library = library;
    }

    /**
     * Runs {@code routine} and returns whether it succeeded.
     *
     * @param transposes the operands' transposes, each a {@link HostAccess#createWritableCopy} with no unevaluated consumer
     */
    public boolean run(Factorizer.Routine routine, List<Node> transposes) {
        return contexts.callLocked(() -> {
            Interrupts.throwIfInterrupted("eval");
            ScratchAllocator scratch = new ScratchAllocator(context.pool());
            try {
                return library.run(
                        routine,
                        transposes.stream().map(DeviceRoutines::toColumnMajor).toList(),
                        scratch::allocate);
            } finally {
                scratch.releaseAll();
                Reference.reachabilityFence(transposes);
            }
        });
    }

    private static Factorizer.ColumnMajorMatrix toColumnMajor(Node transpose) {
        Memory memory = BufferStorage.of(transpose).getBufferForWrite().memory();
        return new Factorizer.ColumnMajorMatrix(
                transpose.dtype(), Math.toIntExact(transpose.cols()), Math.toIntExact(transpose.rows()), memory);
    }
}

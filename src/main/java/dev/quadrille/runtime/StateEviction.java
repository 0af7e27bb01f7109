package dev.quadrille.runtime;

import dev.quadrille.device.Buffer;
import dev.quadrille.graph.MemoryScope;
import dev.quadrille.graph.Node;
import dev.quadrille.graph.Operation;
import java.util.ArrayList;
import java.util.List;

/**
 * Makes an earlier state of a loop unevaluated again, so that its buffer is reused while it is in the cache. Otherwise
 * the graph that is retained for gradients would hold every state, and each step would write to new memory. A gradient,
 * or a program that still has the state, recomputes it from the latest one that was kept.
 */
final class StateEviction {
    /** {@link GraphRetention#MAX_NODES} bounds the memory of smaller states well enough. */
    static final long MIN_BYTES = 32 << 10;

    private StateEviction() {}

    /** Evicts {@code state}, with the earlier versions in its buffer, if that is safe. The caller holds the lock. */
    static boolean tryEvict(Node state) {
        if (state.bytes() < MIN_BYTES
                || !(state.storage() instanceof BufferStorage storage)
                || !storage.holdsNewestVersion(state)) {
            return false;
        }
        Buffer buffer = storage.getBufferIdentity();
        if (!buffer.isExclusive() || !buffer.hasGlobalScope() || storage.hasFailure()) {
            return false;
        }
        List<Node> versions = new ArrayList<>();
        for (Node version = state; ; version = version.getOperand(0)) {
            boolean usesBuffer =
                    version.storage() instanceof BufferStorage other && other.getBufferIdentity() == buffer;
            if (!usesBuffer || !isRecomputable(version)) {
                return false;
            }
            versions.add(version);
            if (version.id() == storage.getFirstNodeId()) {
                break;
            }
        }
        versions.reversed().forEach(Node::discardStorage);
        if (!buffer.mayBeReadByOtherThread()) {
            buffer.release();
        }
        return true;
    }

    private static boolean isRecomputable(Node node) {
        Operation operation = node.operation();
        boolean isRecomputable = node.getOperandCount() > 0
                && node.scope() == MemoryScope.GLOBAL
                && !(operation instanceof Operation.LibraryCall
                        || operation instanceof Operation.LoopResult
                        || operation instanceof Operation.Transfer);
        for (int index = 0; isRecomputable && index < node.getOperandCount(); index++) {
            isRecomputable = !node.getOperand(index).readsMappedFile();
        }
        return isRecomputable;
    }
}

package dev.quadrille.runtime;

import dev.quadrille.graph.Node;
import java.lang.invoke.VarHandle;

/** A reference that a program has to a node. The reachable holders tell {@link MemoryRecovery} which values are in use. */
public class NodeHolder {
    /** Tracking costs a weak reference, which is negligible beside an operation on this many bytes. */
    private static final long MIN_TRACKED_BYTES = 64 << 10;

    /** Smaller graphs are tracked down to this size if evaluation would shrink them by {@link #MIN_REDUCTION}. */
    private static final long MIN_REDUCED_BYTES = 4 << 10;

    private static final int MIN_REDUCTION = 4;

    /** Not volatile, because a fence for each new matrix would cost more than the rest of its construction. */
    private Node node;

    private boolean tracked;

    @SuppressWarnings("this-escape")
    protected NodeHolder(Node node) {
        this.node = node;
        track();
    }

    protected final Node getNode() {
        return node;
    }

    protected final void setNode(Node replacement) {
        VarHandle.releaseFence();
        node = replacement;
        track();
    }

    private void track() {
        if (node.peakBytes() >= MIN_REDUCED_BYTES) {
            trackIfLarge();
        }
    }

    private void trackIfLarge() {
        long peakBytes = node.peakBytes();
        if (!tracked && (peakBytes >= MIN_TRACKED_BYTES || peakBytes >= MIN_REDUCTION * node.bytes())) {
            tracked = ProcessRuntime.EVALUATOR.recovery().track(this);
        }
    }
}

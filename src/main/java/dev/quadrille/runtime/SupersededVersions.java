package dev.quadrille.runtime;

import dev.quadrille.graph.Node;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** Evicts the versions of one matrix that writes of large blocks have replaced; see {@link StateEviction}. */
public final class SupersededVersions {
    /** One version in this many is kept, which bounds the work of recomputing another. */
    private static final int CHECKPOINT_INTERVAL = 16;

    /** Evaluation may lag this many writes behind. */
    private static final int MAX_PENDING_VERSIONS = 4;

    /** The versions that the latest writes replaced, oldest first. */
    private final ArrayList<WeakReference<Node>> versions = new ArrayList<>();

    private @Nullable WeakReference<Node> lastEvicted;
    private int writeCount;
    private boolean isDisabled;

    /** Called before a large block is written to a new buffer, while the matrix's value is {@code current}. */
    public void recordWrite(Node current) {
        if (isDisabled || current.bytes() < StateEviction.MIN_BYTES) {
            return;
        }
        versions.add(new WeakReference<>(current));
        // A version is needed until the next one has been computed from it.
        while (versions.size() > 1
                && (versions.size() > MAX_PENDING_VERSIONS
                        || isMaterialized(versions.get(1).get()))) {
            Node superseded = versions.removeFirst().get();
            // The first version is the program's input.
            if (superseded != null
                    && isMaterialized(superseded)
                    && isMaterialized(versions.getFirst().get())
                    && writeCount++ % CHECKPOINT_INTERVAL != 0) {
                ProcessRuntime.CONTEXTS.runLocked(() -> evict(superseded));
            }
        }
    }

    private static boolean isMaterialized(@Nullable Node version) {
        return version != null && !version.isUnevaluated();
    }

    private void evict(Node superseded) {
        Node evicted = lastEvicted == null ? null : lastEvicted.get();
        // A program that has read one old version again will read the next one too.
        isDisabled = evicted != null
                && (!evicted.isUnevaluated() || evicted.getReuseCounter() != null || evicted.partialReadElements() > 0);
        if (!isDisabled && StateEviction.tryEvict(superseded)) {
            lastEvicted = new WeakReference<>(superseded);
        }
    }
}

package dev.quadrille.device;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * Triggers a young-generation collection, which finds most unreachable results in a twentieth of the time of a full
 * one. The JVM has no API for that, so this class allocates until the generation is full.
 */
final class YoungGcTrigger {
    /**
     * Filling a larger generation would take as long as a full collection. The launcher sets a generation size below
     * this.
     */
    private static final int MAX_FILLED_BYTES = 32 << 20;

    /** Small enough that every collector allocates it in the young generation. */
    private static final int FILLER_BYTES = 128 << 10;

    /** A collection that overflows into the old generation, as after compiling a snippet, may promote the sentinel. */
    private static final int MAX_CONSECUTIVE_FAILURES = 4;

    private int consecutiveFailures;

    /** A field, so that the JIT cannot eliminate the allocation. */
    @SuppressWarnings("UnusedVariable")
    private byte @Nullable [] filler;

    /** Volatile, because the JIT otherwise assumes that a newly created reference is never cleared. */
    private volatile WeakReference<Object> sentinel = new WeakReference<>(null);

    /** Allows one more attempt after {@code MAX_CONSECUTIVE_FAILURES} failures. */
    void allowRetry() {
        consecutiveFailures = Math.min(consecutiveFailures, MAX_CONSECUTIVE_FAILURES - 1);
    }

    /** Returns whether a collection occurred. It does nothing after {@code MAX_CONSECUTIVE_FAILURES} failures. */
    boolean tryCollect() {
        if (consecutiveFailures == MAX_CONSECUTIVE_FAILURES) {
            return false;
        }
        sentinel = new WeakReference<>(new Object());
        for (int filled = 0; filled <= MAX_FILLED_BYTES && !sentinel.refersTo(null); filled += FILLER_BYTES) {
            filler = new byte[FILLER_BYTES];
        }
        filler = null;
        boolean collected = sentinel.refersTo(null);
        consecutiveFailures = collected ? 0 : consecutiveFailures + 1;
        return collected;
    }
}

package dev.quadrille.shell;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A block of heap that is released after an {@code OutOfMemoryError}, so that later snippets can still compile. */
final class HeapReserve {
    /** Enough to compile a snippet that sets a variable to null. */
    private static final int SESSION_BYTES = 32 << 20;

    /** Enough to report the error. */
    private static final int SCRIPT_BYTES = 2 << 20;

    /** The reserve is allocated only if this multiple of its size is free. */
    private static final int MIN_FREE_FACTOR = 3;

    private static final long MIN_HEAP_BYTES_FOR_DELAY = 2L << 30;
    private static final int DELAY_SECONDS = 3;

    private final int byteCount;
    private boolean isDelayed;
    private byte @Nullable [] block;

    private HeapReserve(int byteCount) {
        this.byteCount = byteCount;
    }

    static HeapReserve createForScript() {
        return new HeapReserve(SCRIPT_BYTES);
    }

    /** The page faults of the allocation would slow the start, so it is delayed unless the heap could fill before then. */
    static HeapReserve createForSession() {
        var reserve = new HeapReserve(SESSION_BYTES);
        if (Runtime.getRuntime().maxMemory() >= MIN_HEAP_BYTES_FOR_DELAY) {
            reserve.isDelayed = true;
            CompletableFuture.delayedExecutor(DELAY_SECONDS, TimeUnit.SECONDS).execute(reserve::endDelay);
        }
        return reserve;
    }

    private synchronized void endDelay() {
        isDelayed = false;
        allocateIfReleased();
    }

    synchronized void allocateIfReleased() {
        Runtime runtime = Runtime.getRuntime();
        long freeBytes = runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory();
        if (block == null && !isDelayed && freeBytes > (long) MIN_FREE_FACTOR * byteCount) {
            block = new byte[byteCount];
        }
    }

    /** Releases the reserve if {@code failure} or its cause is an {@code OutOfMemoryError}. It must not allocate. */
    synchronized void releaseIfOutOfMemory(Throwable failure) {
        if (failure instanceof OutOfMemoryError || failure.getCause() instanceof OutOfMemoryError) {
            block = null;
        }
    }
}

package dev.quadrille.compiler;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Cumulative counts of a session's compilations, launches, transfers and copies. */
public final class Counters {
    private final AtomicLong compiles = new AtomicLong();
    private final AtomicLong cacheHits = new AtomicLong();
    private final AtomicLong launches = new AtomicLong();
    private final AtomicLong transfers = new AtomicLong();
    private final AtomicLong plans = new AtomicLong();

    // Each step of a loop updates these under the session's lock, where an atomic would only add a memory fence.
    private long cachedLaunches;
    private long copiedElements;

    public void countCompile() {
        compiles.incrementAndGet();
    }

    public void countCacheHit() {
        cacheHits.incrementAndGet();
    }

    /** Counts one kernel or library call started on a device. */
    public void countLaunch() {
        launches.incrementAndGet();
    }

    /** Counts {@code count} launches of kernels that were already prepared. */
    public void countCachedLaunches(int count) {
        cachedLaunches += count;
    }

    /** Counts one copy between the host and a device with memory of its own. */
    public void countTransfer() {
        transfers.incrementAndGet();
    }

    /** Counts the elements that a write, an undo entry or a restored version copied within one device. */
    public void countCopiedElements(long count) {
        copiedElements += count;
    }

    /** Counts one miss of the plan cache. */
    public void countPlan() {
        plans.incrementAndGet();
    }

    /** Sets every count to 0. */
    public void reset() {
        List.of(compiles, cacheHits, launches, transfers, plans).forEach(count -> count.set(0));
        cachedLaunches = 0;
        copiedElements = 0;
    }

    public long copiedElements() {
        return copiedElements;
    }

    public long plans() {
        return plans.get();
    }

    public long compiles() {
        return compiles.get();
    }

    public long cacheHits() {
        return cacheHits.get() + cachedLaunches;
    }

    public long launches() {
        return launches.get() + cachedLaunches;
    }

    public long transfers() {
        return transfers.get();
    }
}

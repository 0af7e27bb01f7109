package dev.quadrille.device;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.MemoryScope;
import dev.quadrille.graph.QuadrilleException;
import java.lang.ref.PhantomReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Counts and recycles one device's memory, within a budget. The garbage collector cannot see these bytes, so the pool
 * triggers collections when its {@link GcPolicy} says so. It is not thread-safe.
 */
public final class BufferPool {
    /** Smaller requests do not evict free blocks of other sizes, and smaller blocks are not evicted. */
    private static final long MIN_EVICTING_BYTES = 16 << 10;

    /** A block that is unused for this long is freed when the pool grows. Reallocating it takes far less time. */
    private static final long IDLE_NANOSECONDS = 10_000_000_000L;

    /**
     * Sizes are rounded up to this many significant bits, so that similar requests share blocks and waste at most 1/16.
     */
    private static final int SIZE_CLASS_BITS = 5;

    /** Each request for memory pays for checking this many leases. */
    private static final int SWEPT_LEASES_PER_CALL = 1024;

    /** A buffer's ownership of its memory. {@link #run} returns the memory to the pool. */
    final class Lease extends PhantomReference<Buffer> implements Runnable {
        /** Null while only the garbage collector or an explicit release may end the lease. */
        private @Nullable MemoryScope scope;

        private final Memory memory;
        private int index = leases.size();

        Lease(Buffer buffer, Memory memory) {
            super(buffer, null);
            this.memory = memory;
        }

        boolean isReleased() {
            return index < 0;
        }

        boolean hasGlobalScope() {
            return scope == MemoryScope.GLOBAL;
        }

        void extendScope(MemoryScope requiredScope) {
            MemoryScope currentScope = scope;
            MemoryScope extendedScope =
                    currentScope == null ? requiredScope : currentScope.findCommonAncestor(requiredScope);
            if (extendedScope != currentScope && !isReleased()) {
                leaveScope();
                scope = extendedScope;
                if (extendedScope != MemoryScope.GLOBAL) {
                    leasesByScope
                            .computeIfAbsent(extendedScope, _ -> new HashSet<>())
                            .add(this);
                }
            }
        }

        private void leaveScope() {
            MemoryScope currentScope = scope;
            if (currentScope != null && currentScope != MemoryScope.GLOBAL) {
                leasesByScope.computeIfPresent(
                        currentScope, (_, others) -> others.remove(this) && others.isEmpty() ? null : others);
            }
        }

        @Override
        public void run() {
            if (index >= 0) {
                Lease last = leases.removeLast();
                if (last != this) {
                    leases.set(index, last);
                    last.index = index;
                }
                index = -1;
                leaveScope();
                releaseBlock(memory);
            }
        }
    }

    private final Device device;
    private final Runnable dropOptionalReferences;
    private final GcPolicy gcPolicy;
    private final ArrayList<Lease> leases = new ArrayList<>();
    private final Map<MemoryScope, Set<Lease>> leasesByScope = new HashMap<>();
    private final FreeLists freeLists = new FreeLists();
    private SharedBudget sharedBudget = new SharedBudget();

    /** Whether the budget is a default that the host's budget caps. */
    private boolean followsHostBudget;

    private long budget;
    private long liveBytes;
    private WeakReference<Object> collectionSentinel = new WeakReference<>(null);
    private long skippedSweepWork;
    private long lastSweepNanos = System.nanoTime();

    /** @param dropOptionalReferences releases the references that are only caches; it runs when memory is low */
    public BufferPool(Device device, Runnable dropOptionalReferences) {
        this.device = device;
        this.dropOptionalReferences = dropOptionalReferences;
        this.budget = device.defaultBudget();
        this.gcPolicy = new GcPolicy(device.bytesPerNanosecond(), device.initialGcThreshold());
        sharedBudget.add(this);
    }

    /** Counts this pool's memory and the host's against the host's budget; see {@link Device#sharesHostMemory}. */
    public void shareBudgetWith(BufferPool host) {
        sharedBudget = host.sharedBudget;
        sharedBudget.add(this);
        followsHostBudget = true;
    }

    public long budget() {
        return followsHostBudget ? Math.min(budget, sharedBudget.getOwnerBudget()) : budget;
    }

    public void setBudget(long bytes) {
        budget = bytes;
        followsHostBudget = false;
        freeLists.freeAll();
    }

    /** The bytes in use, including buffers that are unreachable but not yet collected. */
    public long liveBytes() {
        sweepIfCollected();
        return liveBytes;
    }

    /** As {@link #liveBytes}, including the buffers that were collected since the last sweep. */
    public long getAcquiredBytes() {
        return liveBytes;
    }

    /** Returns a block of at least {@code bytes}, which the caller must pass to {@link #releaseBlock} or {@link #wrapInBuffer}. */
    public Memory acquireBlock(long bytes) {
        long size = roundToSizeClass(bytes + Memory.PADDING);
        Memory memory = freeLists.poll(size);
        if (memory == null) {
            memory = reclaimOrAllocate(bytes);
        }
        liveBytes += memory.bytes();
        return memory;
    }

    private Memory reclaimOrAllocate(long bytes) {
        long maxBytes = device.maxAllocationBytes();
        if (bytes + Memory.PADDING > maxBytes) {
            throw new QuadrilleException(
                    ErrorCode.OUT_OF_MEMORY,
                    "allocate",
                    "%s requested, but the largest allocation on %s is %s; split the matrix, use a smaller type, or use(\"cpu\")"
                            .formatted(ByteSizes.format(bytes), device.name(), ByteSizes.format(maxBytes)));
        }
        long size = Math.min(roundToSizeClass(bytes + Memory.PADDING), maxBytes);
        if (size > budget()) {
            throw createOutOfMemoryError(bytes);
        }
        sweepIfCollected();
        if (gcPolicy.isYoungCollectionDue(liveBytes, size) && gcPolicy.tryCollectYoung()) {
            endClearedLeases();
        }
        if (!freeLists.hasBlock(size) && gcPolicy.isFullCollectionDue(liveBytes, budget)) {
            collectGarbage();
        }
        Memory memory = reuseOrAllocate(size);
        if (memory == null) {
            collectGarbage();
            memory = reuseOrAllocate(size);
        }
        if (memory == null) {
            shrink();
            memory = reuseOrAllocate(size);
        }
        if (memory == null) {
            throw createOutOfMemoryError(bytes);
        }
        return memory;
    }

    public void releaseBlock(Memory memory) {
        liveBytes -= memory.bytes();
        gcPolicy.recordRelease(liveBytes);
        if (freeLists.bytes() > 2 * gcPolicy.getAllowedGrowth(budget)) {
            memory.free();
        } else {
            freeLists.add(memory);
        }
    }

    /** Wraps an acquired block in a buffer, which returns it to the pool when it becomes unreachable. */
    public Buffer wrapInBuffer(Memory memory) {
        return new Buffer(memory, this);
    }

    /** Returns all unused memory to the device, and returns the number of bytes still in use. */
    public long shrink() {
        dropOptionalReferences.run();
        collectGarbage();
        freeLists.freeAll();
        device.trim();
        return liveBytes;
    }

    long countHeldBytes() {
        return liveBytes + freeLists.bytes();
    }

    /** Frees the blocks in the free lists, and those that the last collection found unreachable. */
    void releaseUnusedMemory() {
        endClearedLeases();
        freeLists.freeAll();
        device.trim();
    }

    /** Whether {@code bytes} more fit in the budget. It runs a full collection if that could change the answer. */
    public boolean canAllocate(long bytes) {
        long size = roundToSizeClass(bytes + Memory.PADDING);
        if (size <= budget() && liveBytes() + size > budget()) {
            collectGarbage();
        }
        return liveBytes + size <= budget();
    }

    /** Runs a full garbage collection, and reclaims the memory of the buffers that it finds unreachable. */
    public void collectGarbage() {
        gcPolicy.collectFully(() -> {
            endClearedLeases();
            return liveBytes;
        });
    }

    // A reference queue would cost more than the sweep: another thread fills it, and takes a lock for each buffer.
    private void endClearedLeases() {
        sweepClearedLeases();
        gcPolicy.recordSweep(liveBytes);
    }

    private void sweepClearedLeases() {
        collectionSentinel = new WeakReference<>(new Object());
        skippedSweepWork = 0;
        for (int index = leases.size() - 1; index >= 0; index--) {
            if (leases.get(index).refersTo(null)) {
                leases.get(index).run();
            }
        }
    }

    /** Reclaims the memory of the buffers that belong to {@code scope}, which has ended. */
    public void releaseScope(MemoryScope scope) {
        Set<Lease> ended = leasesByScope.remove(scope);
        if (ended != null) {
            ended.forEach(Lease::run);
        }
    }

    Lease createLease(Buffer buffer, Memory memory) {
        Lease lease = new Lease(buffer, memory);
        leases.add(lease);
        return lease;
    }

    /** Sweeps after a collection that the pool did not trigger, once enough calls have passed to amortize the sweep. */
    private void sweepIfCollected() {
        skippedSweepWork += SWEPT_LEASES_PER_CALL;
        if (skippedSweepWork >= leases.size() && collectionSentinel.refersTo(null)) {
            sweepClearedLeases();
        }
    }

    private @Nullable Memory reuseOrAllocate(long size) {
        Memory reused = freeLists.poll(size);
        if (reused != null || liveBytes + size > budget) {
            return reused;
        }
        if (System.nanoTime() - lastSweepNanos > IDLE_NANOSECONDS) {
            freeLists.freeUnused();
            lastSweepNanos = System.nanoTime();
        }
        // Free blocks of other sizes are left over from earlier work.
        if (liveBytes + freeLists.bytes() + size
                > Math.min(budget, gcPolicy.getBaselineBytes() + 2 * gcPolicy.getAllowedGrowth(budget))) {
            freeLists.freeAll();
        } else if (size >= MIN_EVICTING_BYTES) {
            freeLists.evictSurplus(size, MIN_EVICTING_BYTES);
        }
        if (!sharedBudget.tryReserve(this, size)) {
            return null;
        }
        try {
            return device.allocate(size);
        } catch (QuadrilleException failure) {
            if (failure.code() != ErrorCode.OUT_OF_MEMORY) {
                throw failure;
            }
            return null;
        }
    }

    private static long roundToSizeClass(long bytes) {
        long unit = Math.max(Memory.PADDING, Long.highestOneBit(bytes) >> (SIZE_CLASS_BITS - 1));
        return (bytes + unit - 1) & -unit;
    }

    private QuadrilleException createOutOfMemoryError(long requested) {
        long otherBytes = sharedBudget.countOtherLiveBytes(this);
        return new QuadrilleException(
                ErrorCode.OUT_OF_MEMORY,
                "allocate",
                "%s is out of memory: %s requested, %s live, limit %s. Drop references to matrices that you no longer need"
                                .formatted(
                                        device.name(),
                                        ByteSizes.format(requested),
                                        ByteSizes.format(liveBytes),
                                        ByteSizes.format(budget())
                                                + (otherBytes == 0
                                                        ? ""
                                                        : "; devices that share its memory hold "
                                                                + ByteSizes.format(otherBytes)))
                        + " (jshell keeps every $N result until you set it to null), use a smaller type,"
                        + " or change the limit with session().memoryBudget(bytes)");
    }
}

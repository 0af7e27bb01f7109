package dev.quadrille.device;

import java.util.function.LongSupplier;

/**
 * Decides when a buffer pool triggers a young or a full garbage collection, and runs it. A collection is due when the
 * pool's live bytes have grown enough to amortize its duration.
 */
final class GcPolicy {
    /** The minimum growth in bytes that justifies a full collection. */
    private static final long MIN_GROWTH = 256L << 20;

    /** The approximate duration of a young collection. */
    private static final long YOUNG_NANOSECONDS = 1_000_000;

    /** The target ratio of device time between collections to the duration of one collection. */
    private static final long WORK_PER_COLLECTION = 6;

    /** Page faults on this many new bytes take about as long as a young collection. */
    private static final long GROWTH_PER_COLLECTION = 2 << 20;

    /** A new pool may grow by at least this many blocks of the requested size between collections. */
    private static final long MIN_BLOCKS_PER_COLLECTION = 4;

    private final YoungGcTrigger youngGcTrigger = new YoungGcTrigger();
    private final long bytesPerNanosecond;
    private long youngThresholdBytes;

    /** The minimum of the live bytes since the last full collection. */
    private long fullBaselineBytes;

    /** The minimum of the live bytes since the last collection of either kind. */
    private long youngBaselineBytes;

    private long fullDurationNanos;
    private long lastFullEndNanos = System.nanoTime();

    /** See {@link Device#bytesPerNanosecond} and {@link Device#initialGcThreshold}. */
    GcPolicy(long bytesPerNanosecond, long initialThresholdBytes) {
        this.bytesPerNanosecond = bytesPerNanosecond;
        this.youngThresholdBytes = initialThresholdBytes;
    }

    /** New memory causes page faults, so the threshold grows only as the collections accumulate an equal cost. */
    boolean isYoungCollectionDue(long liveBytes, long requestedBytes) {
        long threshold = Math.max(youngThresholdBytes, MIN_BLOCKS_PER_COLLECTION * requestedBytes);
        return liveBytes - youngBaselineBytes > Math.min(getAmortizingGrowth(YOUNG_NANOSECONDS), threshold);
    }

    /** Growth causes page faults, so this prefers a collection unless one ended recently; see {@link #WORK_PER_COLLECTION}. */
    boolean isFullCollectionDue(long liveBytes, long budget) {
        long growth = liveBytes - fullBaselineBytes;
        boolean isIntervalElapsed = System.nanoTime() - lastFullEndNanos > WORK_PER_COLLECTION * fullDurationNanos;
        return growth > getAllowedGrowth(budget)
                || (isIntervalElapsed && growth > Math.max(MIN_GROWTH, 2 * getAmortizingGrowth(YOUNG_NANOSECONDS)));
    }

    /** Returns whether a young collection occurred. */
    boolean tryCollectYoung() {
        youngThresholdBytes = Math.min(youngThresholdBytes, Long.MAX_VALUE / 2) + GROWTH_PER_COLLECTION;
        return youngGcTrigger.tryCollect();
    }

    /** Runs a full collection and then {@code sweep}, which reclaims the unreachable buffers and returns the live bytes. */
    void collectFully(LongSupplier sweep) {
        long start = System.nanoTime();
        System.gc();
        youngGcTrigger.allowRetry();
        fullBaselineBytes = sweep.getAsLong();
        lastFullEndNanos = System.nanoTime();
        fullDurationNanos = lastFullEndNanos - start;
    }

    /** Records that {@code liveBytes} remain after all buffers that were found unreachable were reclaimed. */
    void recordSweep(long liveBytes) {
        youngBaselineBytes = liveBytes;
    }

    /** Records that {@code liveBytes} remain after one block was released. */
    void recordRelease(long liveBytes) {
        fullBaselineBytes = Math.min(fullBaselineBytes, liveBytes);
        youngBaselineBytes = Math.min(youngBaselineBytes, liveBytes);
    }

    long getBaselineBytes() {
        return fullBaselineBytes;
    }

    /** The growth above {@link #getBaselineBytes} at which a full collection is always due. */
    long getAllowedGrowth(long budget) {
        long amortizedGrowth = Math.max(fullBaselineBytes / 2, getAmortizingGrowth(fullDurationNanos));
        return Math.min(Math.max(MIN_GROWTH, amortizedGrowth), budget / 4);
    }

    private long getAmortizingGrowth(long nanoseconds) {
        return WORK_PER_COLLECTION * bytesPerNanosecond * nanoseconds;
    }
}

package dev.quadrille.device;

import java.util.ArrayList;
import java.util.List;

/** The pools that allocate from one physical memory. Together they stay within the budget of the first, its owner. */
final class SharedBudget {
    private final List<BufferPool> pools = new ArrayList<>();

    void add(BufferPool pool) {
        pools.add(pool);
    }

    long getOwnerBudget() {
        return pools.getFirst().budget();
    }

    /** The bytes that the other pools have in use, including garbage. */
    long countOtherLiveBytes(BufferPool requester) {
        return pools.stream()
                .filter(pool -> pool != requester)
                .mapToLong(BufferPool::liveBytes)
                .sum();
    }

    /** Whether {@code requester} may allocate {@code bytes} more. Idle memory is freed first, if that is needed. */
    boolean tryReserve(BufferPool requester, long bytes) {
        if (pools.size() == 1) {
            return true;
        }
        long limit = Math.max(getOwnerBudget(), requester.budget());
        if (countHeldBytes() + bytes > limit) {
            pools.forEach(BufferPool::releaseUnusedMemory);
        }
        return countHeldBytes() + bytes <= limit;
    }

    private long countHeldBytes() {
        return pools.stream().mapToLong(BufferPool::countHeldBytes).sum();
    }
}

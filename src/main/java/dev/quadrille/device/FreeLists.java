package dev.quadrille.device;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The free blocks of a pool, by size. Each list is LIFO, because the most recently used block is the most likely to be
 * in cache.
 */
final class FreeLists {
    /** This many blocks of each size are never evicted, since they may be the temporaries of a running loop. */
    private static final int RESERVED_BLOCKS = 2;

    private static final int SMALL_LIST_COUNT = 1024;

    /** The free blocks of one size, newest first. */
    private static final class FreeList {
        final ArrayDeque<Memory> blocks = new ArrayDeque<>();

        /** The number of oldest blocks that have not been used since the last {@link #freeUnused}. */
        int unusedCount;

        long surplusBytes() {
            return blocks.size() > RESERVED_BLOCKS
                    ? (blocks.size() - RESERVED_BLOCKS) * blocks.getFirst().bytes()
                    : 0;
        }
    }

    private final Map<Long, FreeList> bySize = new HashMap<>();

    /** The lists of {@link #bySize} for small sizes, indexed by size in units of the padding. This avoids boxing. */
    private final @Nullable FreeList[] smallLists = new FreeList[SMALL_LIST_COUNT];

    private long bytes;

    long bytes() {
        return bytes;
    }

    boolean hasBlock(long size) {
        FreeList list = find(size);
        return list != null && !list.blocks.isEmpty();
    }

    void add(Memory memory) {
        bytes += memory.bytes();
        FreeList list = find(memory.bytes());
        if (list == null) {
            list = new FreeList();
            bySize.put(memory.bytes(), list);
            if (isSmall(memory.bytes())) {
                smallLists[(int) (memory.bytes() / Memory.PADDING)] = list;
            }
        }
        list.blocks.push(memory);
    }

    private @Nullable FreeList find(long size) {
        return isSmall(size) ? smallLists[(int) (size / Memory.PADDING)] : bySize.get(size);
    }

    private static boolean isSmall(long size) {
        return size < (long) SMALL_LIST_COUNT * Memory.PADDING && size % Memory.PADDING == 0;
    }

    @Nullable
    Memory poll(long size) {
        FreeList list = find(size);
        if (list == null || list.blocks.isEmpty()) {
            return null;
        }
        bytes -= size;
        list.unusedCount = Math.min(list.unusedCount, list.blocks.size() - 1);
        return list.blocks.pop();
    }

    /** Frees the surplus of the list with the most surplus bytes, if that is at least {@code size}, among those whose blocks have {@code minBlockBytes} or more. */
    void evictSurplus(long size, long minBlockBytes) {
        FreeList largest = new FreeList();
        for (FreeList list : bySize.values()) {
            if (list.surplusBytes() > largest.surplusBytes()
                    && list.blocks.getFirst().bytes() >= minBlockBytes) {
                largest = list;
            }
        }
        if (largest.surplusBytes() >= size) {
            freeOldest(largest, largest.blocks.size() - RESERVED_BLOCKS);
        }
    }

    /** Frees the blocks that were not used since the last call. Otherwise each list would stay at its peak length. */
    void freeUnused() {
        for (FreeList list : bySize.values()) {
            freeOldest(list, list.unusedCount);
            list.unusedCount = list.blocks.size();
        }
    }

    void freeAll() {
        bySize.values().forEach(list -> freeOldest(list, list.blocks.size()));
        bySize.clear();
        Arrays.fill(smallLists, null);
    }

    private void freeOldest(FreeList list, int count) {
        list.unusedCount = Math.max(0, list.unusedCount - count);
        for (int freed = 0; freed < count; freed++) {
            bytes -= list.blocks.getLast().bytes();
            list.blocks.removeLast().free();
        }
    }
}

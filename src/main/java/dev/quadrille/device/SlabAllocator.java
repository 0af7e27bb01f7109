package dev.quadrille.device;

import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Suballocates blocks from large slabs, because allocating from a driver or the system takes longer than most kernels.
 * A device executes in order, so a freed block can be reused immediately.
 */
public final class SlabAllocator {
    /** The underlying allocator, which provides the slabs. */
    public interface BackingAllocator {
        /**
         * Returns the address of {@code bytes} of new memory, or throws {@link QuadrilleException} if there is not
         * enough.
         */
        long allocate(long bytes);

        /** Frees the slab at {@code address} after all queued work has completed. */
        void free(long address);
    }

    /** Every block starts at, and is rounded up to, a multiple of this many bytes. */
    public static final long ALIGNMENT = 256;

    private static final long MIN_SLAB_BYTES = 32L << 20;

    private record FreeRange(long address, long bytes) {}

    private final BackingAllocator backingAllocator;
    private final long maxSlabBytes;
    private final int blocksPerSlab;
    private final long maxEmptyBytes;
    private final Map<Long, Long> slabSizes = new HashMap<>();
    private final TreeMap<Long, FreeRange> rangesByAddress = new TreeMap<>();
    private final TreeSet<FreeRange> rangesBySize =
            new TreeSet<>(Comparator.comparingLong(FreeRange::bytes).thenComparingLong(FreeRange::address));
    private long reservedBytes;

    /**
     * A block of more than half of {@code maxSlabBytes} gets its own slab.
     *
     * @param blocksPerSlab the minimum size of a new slab, as a multiple of the requested block, up to
     * {@code maxSlabBytes}
     * @param maxEmptyBytes the total size of the empty slabs that are kept for reuse
     */
    public SlabAllocator(BackingAllocator backingAllocator, long maxSlabBytes, int blocksPerSlab, long maxEmptyBytes) {
        this.maxEmptyBytes = maxEmptyBytes;
        this.blocksPerSlab = blocksPerSlab;
        this.backingAllocator = backingAllocator;
        this.maxSlabBytes = maxSlabBytes;
    }

    public synchronized long allocate(long bytes) {
        long size = alignUp(bytes);
        FreeRange range = rangesBySize.ceiling(new FreeRange(Long.MIN_VALUE, size));
        if (range == null) {
            range = grow(size);
        }
        remove(range);
        if (range.bytes() > size) {
            add(new FreeRange(range.address() + size, range.bytes() - size));
        }
        return range.address();
    }

    public synchronized void free(long address, long bytes) {
        long start = address;
        long end = address + alignUp(bytes);
        Map.Entry<Long, FreeRange> before = rangesByAddress.lowerEntry(address);
        if (before != null
                && !slabSizes.containsKey(start)
                && before.getKey() + before.getValue().bytes() == start) {
            start = before.getKey();
            remove(before.getValue());
        }
        FreeRange after = rangesByAddress.get(end);
        if (after != null && !slabSizes.containsKey(end)) {
            end += after.bytes();
            remove(after);
        }
        FreeRange range = new FreeRange(start, end - start);
        add(range);
        if (isWholeSlab(range)) {
            releaseEmptySlabs(maxEmptyBytes);
        }
    }

    /** Frees the slabs that have no allocated block. */
    public synchronized void trim() {
        releaseEmptySlabs(0);
    }

    // Each slab about doubles the total, so the backing allocator is rarely called.
    private FreeRange grow(long size) {
        releaseEmptySlabs(0);
        long slabBytes =
                Math.min(Math.max(MIN_SLAB_BYTES, Math.max(reservedBytes, blocksPerSlab * size)), maxSlabBytes);
        if (slabBytes >= 2 * size) {
            try {
                return reserve(slabBytes / size * size);
            } catch (QuadrilleException failure) {
                if (failure.code() != ErrorCode.OUT_OF_MEMORY) {
                    throw failure;
                }
            }
        }
        return reserve(size);
    }

    private FreeRange reserve(long bytes) {
        FreeRange slab = new FreeRange(backingAllocator.allocate(bytes), bytes);
        slabSizes.put(slab.address(), bytes);
        reservedBytes += bytes;
        return slab;
    }

    private void releaseEmptySlabs(long bytesToKeep) {
        long remainingBytes = bytesToKeep;
        for (FreeRange range : rangesBySize.stream().filter(this::isWholeSlab).toList()) {
            remainingBytes -= range.bytes();
            if (remainingBytes < 0) {
                remove(range);
                slabSizes.remove(range.address());
                reservedBytes -= range.bytes();
                backingAllocator.free(range.address());
            }
        }
    }

    private boolean isWholeSlab(FreeRange range) {
        return slabSizes.getOrDefault(range.address(), 0L) == range.bytes();
    }

    private void add(FreeRange range) {
        rangesByAddress.put(range.address(), range);
        rangesBySize.add(range);
    }

    private void remove(FreeRange range) {
        rangesByAddress.remove(range.address());
        rangesBySize.remove(range);
    }

    private static long alignUp(long bytes) {
        return Math.ceilDiv(bytes, ALIGNMENT) * ALIGNMENT;
    }
}

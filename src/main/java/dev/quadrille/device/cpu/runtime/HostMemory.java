package dev.quadrille.device.cpu.runtime;

import dev.quadrille.device.Memory;
import dev.quadrille.device.SlabAllocator;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicInteger;

/** An uninitialized block of native memory, aligned to a cache line. */
public final class HostMemory implements Memory {
    /** Medium-sized blocks are allocated from slabs, which use huge pages and are reused when shapes change. */
    private static final long MIN_SLAB_BLOCK_BYTES = 16 << 10;

    private static final long MAX_SLAB_BLOCK_BYTES = 16 << 20;
    private static final long MAX_SLAB_BYTES = 128 << 20;

    /** A loop frees about this much in each full collection. Mapping it again would take longer than the loop. */
    private static final long MAX_EMPTY_SLAB_BYTES = 4 * MAX_SLAB_BYTES;

    /** Blocks start at different page offsets, so that elements with equal indices do not map to one cache set. */
    private static final long CACHE_COLOR_BYTES = 9 * NativeMemory.CACHE_LINE_BYTES;

    private static final int CACHE_COLOR_COUNT = 7;
    private static final AtomicInteger LARGE_BLOCK_COUNT = new AtomicInteger();
    private static final HostHeap HEAP = new HostHeap();
    private static final SlabAllocator SLABS = new SlabAllocator(HEAP, MAX_SLAB_BYTES, 2, MAX_EMPTY_SLAB_BYTES);

    private final long blockAddress;
    private final long address;
    private final long bytes;
    private final MemorySegment segment;
    private boolean isFreed;

    private HostMemory(long blockAddress, long offset, long bytes) {
        this.blockAddress = blockAddress;
        this.address = blockAddress + offset;
        this.bytes = bytes;
        this.segment = NativeMemory.slice(address, bytes);
    }

    public static HostMemory allocate(long bytes) {
        if (isFromSlab(bytes)) {
            return new HostMemory(SLABS.allocate(bytes + CACHE_COLOR_BYTES), 0, bytes);
        }
        long colorOffset = bytes > MAX_SLAB_BLOCK_BYTES
                ? Math.floorMod(LARGE_BLOCK_COUNT.getAndIncrement(), CACHE_COLOR_COUNT) * CACHE_COLOR_BYTES
                : 0;
        return new HostMemory(HEAP.allocatePadded(bytes, colorOffset), colorOffset, bytes);
    }

    /** Returns empty slabs to the operating system. */
    public static void trim() {
        SLABS.trim();
    }

    @Override
    public long getHostAddress() {
        return address;
    }

    @Override
    public long bytes() {
        return bytes;
    }

    @Override
    public MemorySegment onHost() {
        return segment;
    }

    @Override
    public synchronized void free() {
        if (isFreed) {
            return;
        }
        isFreed = true;
        if (isFromSlab(bytes)) {
            SLABS.free(blockAddress, bytes + CACHE_COLOR_BYTES);
        } else {
            HEAP.free(blockAddress);
        }
    }

    private static boolean isFromSlab(long bytes) {
        return bytes >= MIN_SLAB_BLOCK_BYTES && bytes <= MAX_SLAB_BLOCK_BYTES;
    }
}

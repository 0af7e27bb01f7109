package dev.quadrille.device.gpu;

import dev.quadrille.device.Memory;
import dev.quadrille.device.SlabAllocator;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Suballocates GPU memory from {@link SlabAllocator}. If the driver exposes no addresses, an address encodes a slab index and
 * an offset.
 */
public final class GpuHeap {
    /** A slab is at most 1 / MIN_SLABS of device memory, which bounds the memory that is reserved but unused. */
    private static final int MIN_SLABS = 16;

    /** Loops accumulate dead results between garbage collections, and allocating a slab takes milliseconds. */
    private static final int BLOCKS_PER_SLAB = 32;

    private static final int OFFSET_BITS = 44;

    private record Block(SlabAllocator slabs, long address, long bytes) implements Memory {
        @Override
        public @Nullable MemorySegment onHost() {
            return null;
        }

        @Override
        public Memory slice(long byteOffset) {
            return new Block(slabs, address + byteOffset, bytes - byteOffset);
        }

        @Override
        public void free() {
            slabs.free(address, bytes);
        }
    }

    private final SlabAllocator slabs;
    private final long maxAllocationBytes;

    /** Creates a heap whose {@code supply} has no limit on a single allocation. */
    public GpuHeap(SlabAllocator.BackingAllocator supply, long memoryBytes) {
        this(supply, memoryBytes, Long.MAX_VALUE);
    }

    /** @param maxSlabBytes the largest allocation that {@code supply} accepts */
    public GpuHeap(SlabAllocator.BackingAllocator supply, long memoryBytes, long maxSlabBytes) {
        maxAllocationBytes = maxSlabBytes / SlabAllocator.ALIGNMENT * SlabAllocator.ALIGNMENT;
        long slabBytes = Math.min(memoryBytes / MIN_SLABS, maxAllocationBytes);
        slabs = new SlabAllocator(supply, slabBytes, BLOCKS_PER_SLAB, slabBytes);
    }

    long maxAllocationBytes() {
        return maxAllocationBytes;
    }

    public static long getAddress(Memory memory) {
        return ((Block) memory).address;
    }

    public static long getSlabAddress(int slabIndex) {
        return (long) slabIndex << OFFSET_BITS;
    }

    public static int getSlabIndex(long address) {
        return (int) (address >> OFFSET_BITS);
    }

    /** The byte offset of {@code memory} within its slab. */
    public static long getSlabOffset(Memory memory) {
        return getAddress(memory) & ((1L << OFFSET_BITS) - 1);
    }

    public Memory allocate(long bytes) {
        return new Block(slabs, slabs.allocate(bytes), bytes);
    }

    void trim() {
        slabs.trim();
    }
}

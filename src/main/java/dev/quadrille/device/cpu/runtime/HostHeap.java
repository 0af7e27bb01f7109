package dev.quadrille.device.cpu.runtime;

import dev.quadrille.device.SlabAllocator;
import dev.quadrille.graph.ErrorCode;
import dev.quadrille.graph.QuadrilleException;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;

/** The C heap, in blocks that are aligned to a cache line or, if they are large, to a huge page. */
final class HostHeap implements SlabAllocator.BackingAllocator {
    private static final long HUGE_PAGE_BYTES = 2L << 20;

    /**
     * The page fault of a small page costs more than filling it, so blocks of at least this size request huge pages.
     */
    private static final long MIN_HUGE_BYTES = 2 * HUGE_PAGE_BYTES;

    private static final int MADV_HUGEPAGE = 14;
    private static final boolean IS_LINUX = System.getProperty("os.name").equals("Linux");
    private static final SymbolLookup C_LIBRARY = Linker.nativeLinker().defaultLookup();
    private static final MemorySegment MALLOC = C_LIBRARY.findOrThrow("malloc");
    private static final MemorySegment FREE = C_LIBRARY.findOrThrow("free");

    @Override
    public long allocate(long bytes) {
        return allocatePadded(bytes, 0);
    }

    // The word before the aligned address stores the pointer that malloc returned.
    long allocatePadded(long bytes, long paddingBytes) {
        boolean usesHugePages = bytes >= MIN_HUGE_BYTES;
        long alignment = usesHugePages ? HUGE_PAGE_BYTES : NativeMemory.CACHE_LINE_BYTES;
        long block = NativeCall.invoke(MALLOC, bytes + paddingBytes + alignment);
        if (block == 0) {
            throw new QuadrilleException(
                    ErrorCode.OUT_OF_MEMORY,
                    "cpu",
                    "cannot allocate " + bytes + " bytes; release unused matrices, or use a smaller element type");
        }
        long alignedAddress = (block + alignment) & -alignment;
        if (usesHugePages && IS_LINUX) {
            NativeCall.invoke(C_LIBRARY.findOrThrow("madvise"), alignedAddress, bytes + paddingBytes, MADV_HUGEPAGE);
        }
        NativeMemory.putLong(alignedAddress - Long.BYTES, block);
        return alignedAddress;
    }

    @Override
    public void free(long address) {
        NativeCall.invoke(FREE, NativeMemory.getLong(address - Long.BYTES));
    }
}

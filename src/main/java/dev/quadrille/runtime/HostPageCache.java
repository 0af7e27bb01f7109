package dev.quadrille.runtime;

import dev.quadrille.device.Memory;
import dev.quadrille.graph.DType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** A write-back cache of pages of a device buffer, so that a loop over single elements needs few transfers. */
final class HostPageCache {
    private static final long PAGE_ELEMENTS = 2048;

    /** Limits the heap usage for one matrix to 32 MiB. */
    private static final int MAX_PAGES = 2048;

    private final DeviceContext context;
    private final Memory memory;
    private final DType type;
    private final long size;
    private final Map<Long, MemorySegment> pages = new HashMap<>();
    private final Set<Long> dirtyPages = new HashSet<>();

    HostPageCache(DeviceContext context, Memory memory, DType type, long size) {
        this.context = context;
        this.memory = memory;
        this.type = type;
        this.size = size;
    }

    long read(long index) {
        return type.read(getPage(index / PAGE_ELEMENTS), index % PAGE_ELEMENTS);
    }

    void write(long index, long bits) {
        type.write(getPage(index / PAGE_ELEMENTS), index % PAGE_ELEMENTS, bits);
        dirtyPages.add(index / PAGE_ELEMENTS);
    }

    /** Writes the dirty pages to the device. */
    void flush() {
        for (long pageIndex : dirtyPages) {
            MemorySegment page = getPage(pageIndex);
            try (Arena arena = Arena.ofConfined()) {
                context.write(
                        memory,
                        getByteOffset(pageIndex),
                        arena.allocate(page.byteSize()).copyFrom(page));
            }
        }
        dirtyPages.clear();
    }

    private MemorySegment getPage(long pageIndex) {
        MemorySegment page = pages.get(pageIndex);
        if (page == null) {
            if (pages.size() == MAX_PAGES) {
                flush();
                pages.clear();
            }
            long elementCount = Math.min(PAGE_ELEMENTS, size - pageIndex * PAGE_ELEMENTS);
            page = MemorySegment.ofArray(new byte[Math.toIntExact(elementCount * type.bytes())]);
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment staging = arena.allocate(page.byteSize());
                context.read(memory, getByteOffset(pageIndex), staging);
                page.copyFrom(staging);
            }
            pages.put(pageIndex, page);
        }
        return page;
    }

    private long getByteOffset(long pageIndex) {
        return pageIndex * PAGE_ELEMENTS * type.bytes();
    }
}

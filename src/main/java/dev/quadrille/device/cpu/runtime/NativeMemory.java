package dev.quadrille.device.cpu.runtime;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Unchecked access to native memory by address. */
public final class NativeMemory {
    /** The size of a cache line and of the widest vector register. */
    public static final int CACHE_LINE_BYTES = 64;

    /** The whole address space. As a constant, it costs one comparison per access. */
    @SuppressWarnings("restricted")
    private static final MemorySegment ADDRESS_SPACE = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private NativeMemory() {}

    /** Rounds {@code bytes} up to whole cache lines. */
    public static long alignToCacheLine(long bytes) {
        return (bytes + CACHE_LINE_BYTES - 1) & -CACHE_LINE_BYTES;
    }

    public static MemorySegment slice(long address, long bytes) {
        return ADDRESS_SPACE.asSlice(address, bytes);
    }

    /** Reads a null-terminated UTF-8 string. */
    public static String getString(long address) {
        return ADDRESS_SPACE.getString(address);
    }

    public static long getLong(long address) {
        return ADDRESS_SPACE.get(ValueLayout.JAVA_LONG_UNALIGNED, address);
    }

    public static void putLong(long address, long value) {
        ADDRESS_SPACE.set(ValueLayout.JAVA_LONG_UNALIGNED, address, value);
    }

    public static int getInt(long address) {
        return ADDRESS_SPACE.get(ValueLayout.JAVA_INT_UNALIGNED, address);
    }

    public static void putInt(long address, int value) {
        ADDRESS_SPACE.set(ValueLayout.JAVA_INT_UNALIGNED, address, value);
    }

    public static void copy(long source, long target, long bytes) {
        MemorySegment.copy(ADDRESS_SPACE, source, ADDRESS_SPACE, target, bytes);
    }
}

package dev.quadrille.linalg;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Native memory for the small arrays of one solver call, which needs neither the session's lock nor an allocation. */
final class ScratchBlock {
    /** A cache line, so that BLAS kernels see the same alignment in every call. */
    static final long ALIGNMENT = 64;

    private static final long BYTES = 256 << 10;

    /** The block of the last call that succeeded, unless a call is using it. */
    private static final AtomicReference<@Nullable ScratchBlock> IDLE = new AtomicReference<>();

    private final MemorySegment memory = Arena.ofAuto().allocate(BYTES, ALIGNMENT);
    private long usedBytes;

    private ScratchBlock() {}

    static ScratchBlock acquire() {
        ScratchBlock idle = IDLE.getAndSet(null);
        return idle == null ? new ScratchBlock() : idle;
    }

    /** Returns {@code bytes} of uninitialized memory, or null if the block has too few left. */
    @Nullable
    MemorySegment tryAllocate(long bytes) {
        if (usedBytes + bytes > BYTES) {
            return null;
        }
        MemorySegment slice = memory.asSlice(usedBytes, bytes);
        usedBytes += Math.ceilDiv(bytes, ALIGNMENT) * ALIGNMENT;
        return slice;
    }

    /** Makes the block reusable. It is not called after a failure, because an interrupted LAPACK call may still run. */
    void release() {
        usedBytes = 0;
        IDLE.set(this);
    }
}

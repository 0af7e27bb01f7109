package dev.quadrille.device.cpu.runtime;

import org.jspecify.annotations.Nullable;

/** The private state of one thread of a {@link ThreadPool}. */
public final class Worker {
    private static final long MIN_SCRATCH_BYTES = 256 << 10;

    private final int index;
    private @Nullable HostMemory scratch;
    private long scratchAddress;
    private long scratchBytes;

    Worker(int index) {
        this.index = index;
    }

    /** 0 for the calling thread, and below {@link ThreadPool#getThreadCount} for the others. */
    public int getIndex() {
        return index;
    }

    /** Returns the address of at least {@code bytes} of scratch memory. A larger request discards the contents. */
    public long reserveScratch(long bytes) {
        return scratchBytes < bytes ? growScratch(bytes) : scratchAddress;
    }

    private long growScratch(long bytes) {
        HostMemory larger = HostMemory.allocate(Math.max(MIN_SCRATCH_BYTES, 2 * Long.highestOneBit(bytes)));
        if (scratch != null) {
            scratch.free();
        }
        scratch = larger;
        scratchAddress = larger.getHostAddress();
        scratchBytes = larger.bytes();
        return scratchAddress;
    }
}

package dev.quadrille.device;

import java.util.ArrayList;
import java.util.List;

/** Acquires blocks from a pool individually, and releases them together. */
public final class ScratchAllocator {
    private final BufferPool pool;
    private final List<Memory> blocks = new ArrayList<>();

    public ScratchAllocator(BufferPool pool) {
        this.pool = pool;
    }

    /** Returns at least {@code bytes} of uninitialized memory. */
    public Memory allocate(long bytes) {
        Memory block = pool.acquireBlock(bytes);
        blocks.add(block);
        return block;
    }

    public void releaseAll() {
        while (!blocks.isEmpty()) {
            pool.releaseBlock(blocks.removeLast());
        }
    }
}

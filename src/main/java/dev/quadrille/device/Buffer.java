package dev.quadrille.device;

import dev.quadrille.graph.MemoryScope;
import org.jspecify.annotations.Nullable;

/**
 * Memory that returns to its pool when this object becomes unreachable. A user of the memory must therefore keep the
 * buffer reachable until its work has been enqueued on the device.
 */
public final class Buffer {
    private static final int NO_READER = 0;
    private static final int ANY_READER = -1;

    private final Memory memory;
    private final BufferPool.@Nullable Lease lease;

    /** The number of independent values that share this buffer, plus the reads in progress outside the lock. */
    private int userCount;

    private long readerId;

    Buffer(Memory memory, BufferPool pool) {
        this.memory = memory;
        this.lease = pool.createLease(this, memory);
    }

    /** Wraps memory that no pool owns. */
    public Buffer(Memory memory) {
        this.memory = memory;
        this.lease = null;
    }

    public Memory memory() {
        return memory;
    }

    /**
     * Extends the buffer's scope to include {@code scope}. It is released early only when the scopes of all its users
     * have ended.
     */
    public void extendScope(MemoryScope scope) {
        if (lease != null) {
            lease.extendScope(scope);
        }
    }

    /** Adds {@code count} to the number of users; the caller holds the session's lock. */
    public void addUsers(int count) {
        userCount += count;
    }

    /** Whether a pool owns the memory and it has a single user, which may therefore overwrite it. */
    public boolean isExclusive() {
        return lease != null && userCount == 1;
    }

    /** Lets this thread read the memory without the session's lock from now on; the caller holds that lock. */
    public void registerReader() {
        long thread = Thread.currentThread().threadId();
        readerId = readerId == NO_READER || readerId == thread ? thread : ANY_READER;
    }

    /** Whether {@link #registerReader} covers this thread. */
    public boolean hasRegisteredReader() {
        long reader = readerId;
        return reader == ANY_READER || reader == Thread.currentThread().threadId();
    }

    /** Whether another thread may be reading the memory, so that only the garbage collector may release it. */
    public boolean mayBeReadByOtherThread() {
        return readerId != NO_READER && readerId != Thread.currentThread().threadId();
    }

    public boolean hasGlobalScope() {
        return lease == null || lease.hasGlobalScope();
    }

    /** Throws if a scope has released the memory. */
    public void checkNotReleased() {
        if (lease != null && lease.isReleased()) {
            throw MemoryScope.createUseAfterEndError();
        }
    }

    /** Returns the memory to the pool now. It is idempotent. */
    public void release() {
        if (lease != null) {
            lease.run();
        }
    }
}

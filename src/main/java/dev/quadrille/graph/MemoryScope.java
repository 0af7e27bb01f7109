package dev.quadrille.graph;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A per-thread, nestable scope. Matrices created inside it become invalid when it ends. */
public final class MemoryScope {
    /** The root scope, which never ends. */
    public static final MemoryScope GLOBAL = new MemoryScope(null, 0);

    private static final ThreadLocal<MemoryScope> INNERMOST = ThreadLocal.withInitial(() -> GLOBAL);
    private static final AtomicInteger OPEN_COUNT = new AtomicInteger();
    private static final AtomicLong NEXT_SERIAL = new AtomicLong(1);

    private final @Nullable MemoryScope parent;
    private final long serial;
    private final List<Runnable> exitCallbacks = new ArrayList<>();
    private volatile boolean ended;

    private MemoryScope(@Nullable MemoryScope parent, long serial) {
        this.parent = parent;
        this.serial = serial;
    }

    public static MemoryScope current() {
        return OPEN_COUNT.get() == 0 ? GLOBAL : INNERMOST.get();
    }

    /** Opens a scope on this thread, which must also {@link #end} it. */
    public static MemoryScope begin() {
        MemoryScope inner = new MemoryScope(INNERMOST.get(), NEXT_SERIAL.getAndIncrement());
        OPEN_COUNT.incrementAndGet();
        INNERMOST.set(inner);
        return inner;
    }

    public MemoryScope parent() {
        return parent == null ? this : parent;
    }

    /**
     * The innermost scope that encloses both this one and {@code other}. For scopes of different threads, it is
     * {@code GLOBAL}.
     */
    public MemoryScope findCommonAncestor(MemoryScope other) {
        MemoryScope first = this;
        MemoryScope second = other;
        while (first != second) {
            if (first.serial > second.serial) {
                first = first.parent();
            } else {
                second = second.parent();
            }
        }
        return first;
    }

    /**
     * Registers a callback that moves a value to the parent scope before this one ends. Only the owning thread may call
     * this.
     */
    public void addExitCallback(Runnable callback) {
        exitCallbacks.add(callback);
    }

    /** Runs the exit callbacks and closes the scope. If a callback throws, the scope's matrices stay valid. */
    public void end() {
        INNERMOST.set(parent());
        OPEN_COUNT.decrementAndGet();
        exitCallbacks.forEach(Runnable::run);
        exitCallbacks.clear();
        ended = true;
    }

    /** Throws if the scope has ended. */
    public void checkOpen() {
        if (ended) {
            throw createUseAfterEndError();
        }
    }

    public static QuadrilleException createUseAfterEndError() {
        return new QuadrilleException(
                ErrorCode.BAD_ARGUMENT,
                "scope",
                "a matrix was used after the scope that made it ended; return it from the scope to keep it");
    }
}

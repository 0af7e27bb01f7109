package dev.quadrille.compiler;

import java.util.function.Function;

/**
 * Caches compiled code by structure: a key contains operations, types and layout classes, but no sizes, offsets or
 * user-supplied scalars.
 *
 * <p>Cached plans may still reference evicted code, so native code is released only when it becomes unreachable.
 */
public final class KernelCache<K, V> {
    /** Far above the kernel count of a large program; an entry takes a few kilobytes. */
    public static final int CAPACITY = 1024;

    private final LruCache<K, V> entries = new LruCache<>(CAPACITY);
    private final Counters counters;

    public KernelCache(Counters counters) {
        this.counters = counters;
    }

    /** Returns the code for {@code structure}, calling {@code compile} on a miss. */
    public V get(K structure, Function<K, V> compile) {
        V cached = entries.find(structure);
        if (cached != null) {
            counters.countCacheHit();
            return cached;
        }
        return entries.get(structure, key -> {
            V code = compile.apply(key);
            counters.countCompile();
            return code;
        });
    }

    public boolean contains(K structure) {
        return entries.find(structure) != null;
    }

    public void clear() {
        entries.clear();
    }
}

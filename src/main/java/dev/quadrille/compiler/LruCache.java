package dev.quadrille.compiler;

import java.util.LinkedHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A thread-safe hash map that evicts the least recently used entry when its size exceeds {@code capacity}. */
public final class LruCache<K, V> {
    private final int capacity;
    private final LinkedHashMap<K, V> entries = new LinkedHashMap<>(16, 0.75f, true);

    public LruCache(int capacity) {
        this.capacity = capacity;
    }

    /** As {@link #find}, for a cache whose users all hold one lock. */
    public @Nullable V findUnsynchronized(K key) {
        return entries.get(key);
    }

    public synchronized @Nullable V find(K key) {
        return entries.get(key);
    }

    /** Returns the value for {@code key}, calling {@code loader} on a miss. {@code loader} may use this cache. */
    public synchronized V get(K key, Function<K, V> loader) {
        V value = entries.get(key);
        if (value == null) {
            value = loader.apply(key);
            entries.put(key, value);
            if (entries.size() > capacity) {
                entries.pollFirstEntry();
            }
        }
        return value;
    }

    public synchronized int size() {
        return entries.size();
    }

    public synchronized void clear() {
        entries.clear();
    }
}

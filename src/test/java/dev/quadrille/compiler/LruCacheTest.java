package dev.quadrille.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LruCacheTest {
    @Test
    void fullCacheEvictsLeastRecentlyUsedEntry() {
        LruCache<Integer, String> cache = new LruCache<>(2);
        cache.get(1, _ -> "one");
        cache.get(2, _ -> "two");
        assertThat(cache.get(1, _ -> "reloaded")).isEqualTo("one");

        cache.get(3, _ -> "three");

        assertThat(cache.find(1)).isEqualTo("one");
        assertThat(cache.find(2)).isNull();
    }
}

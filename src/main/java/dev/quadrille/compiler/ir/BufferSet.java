package dev.quadrille.compiler.ir;

import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The few buffer indices that a stage or a kernel accesses, in insertion order. It is much cheaper than a hash set. */
final class BufferSet extends AbstractSet<Integer> {
    private int[] buffers = new int[6];
    private int size;

    @Override
    public boolean add(Integer buffer) {
        if (contains(buffer)) {
            return false;
        }
        if (size == buffers.length) {
            buffers = Arrays.copyOf(buffers, 4 * size);
        }
        buffers[size++] = buffer;
        return true;
    }

    @Override
    public boolean contains(@Nullable Object value) {
        if (value instanceof Integer buffer) {
            for (int index = 0; index < size; index++) {
                if (buffers[index] == buffer) {
                    return true;
                }
            }
        }
        return false;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public Iterator<Integer> iterator() {
        return new Iterator<>() {
            private int next;

            @Override
            public boolean hasNext() {
                return next < size;
            }

            @Override
            public Integer next() {
                return buffers[next++];
            }

            @Override
            public void remove() {
                System.arraycopy(buffers, next, buffers, --next, --size - next);
            }
        };
    }
}

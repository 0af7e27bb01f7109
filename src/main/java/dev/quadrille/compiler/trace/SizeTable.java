package dev.quadrille.compiler.trace;

import java.util.Arrays;

/**
 * The distinct extents and strides of a graph, numbered in order of first use. A graph's code refers to them by number,
 * so graphs with equal code have the same equalities between their sizes, whatever the values are.
 */
public final class SizeTable {
    /** The first entries are 0, 1 and -1 in every table, because plans treat those values specially. */
    public static final int FIXED_COUNT = 3;

    /** Further sizes are appended without a search, and all get this number. */
    static final int MAX_DISTINCT_COUNT = 32;

    private long[] sizes = {0, 1, -1, 0, 0, 0, 0, 0};
    private int count = FIXED_COUNT;

    public int getCount() {
        return count;
    }

    public long get(int number) {
        return sizes[number];
    }

    /** The number of {@code size}, or -1 if it is not in this table. */
    public int indexOf(long size) {
        for (int number = 0; number < count && number < MAX_DISTINCT_COUNT; number++) {
            if (sizes[number] == size) {
                return number;
            }
        }
        return -1;
    }

    public boolean hasSameSizes(SizeTable other) {
        boolean isSame = count == other.count;
        for (int number = FIXED_COUNT; isSame && number < count; number++) {
            isSame = sizes[number] == other.sizes[number];
        }
        return isSame;
    }

    /** A table that does not change with this one, which a {@link Tracer} may reuse. */
    public SizeTable copy() {
        SizeTable copy = new SizeTable();
        copy.sizes = Arrays.copyOf(sizes, count);
        copy.count = count;
        return copy;
    }

    void clear() {
        count = FIXED_COUNT;
    }

    /** Returns the number of {@code size}, adding it if it is new. */
    int intern(long size) {
        return size == 1 ? 1 : findOrAppend(size);
    }

    /** Whether each size has a number of its own. */
    boolean isDistinct() {
        return count <= MAX_DISTINCT_COUNT;
    }

    int computeHash() {
        long hash = 0;
        for (int number = FIXED_COUNT; number < count; number++) {
            hash = 8191 * hash + sizes[number];
        }
        return Long.hashCode(hash);
    }

    private int findOrAppend(long size) {
        int number = indexOf(size);
        if (number >= 0) {
            return number;
        }
        if (count == sizes.length) {
            sizes = Arrays.copyOf(sizes, 4 * count);
        }
        sizes[count] = size;
        return Math.min(count++, MAX_DISTINCT_COUNT);
    }
}

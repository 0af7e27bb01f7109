package dev.quadrille.toolbox.array;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import dev.quadrille.graph.Node;
import dev.quadrille.session.Session;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * A copy of an {@code F64} vector that lives as long as its node. If it is sorted, equal buckets of its range index it, so
 * that a search takes about one step.
 */
final class IndexedVector {
    private static final Map<Node, IndexedVector> CACHE = Collections.synchronizedMap(new WeakHashMap<>());

    final double[] elements;
    private final double bucketsPerUnit;

    /** For each bucket, and one more, the number of inner elements in earlier buckets; empty unless it is sorted. */
    private final int[] bucketStarts;

    private IndexedVector(double[] elements) {
        this.elements = elements;
        int last = elements.length - 1;
        bucketsPerUnit = last / (elements[last] - elements[0]);
        boolean isValid = Double.isFinite(elements[0]) && Double.isFinite(elements[last]);
        for (int index = 1; index <= last && isValid; index++) {
            isValid = elements[index] >= elements[index - 1];
        }
        bucketStarts = new int[isValid ? elements.length + 1 : 0];
        for (int index = 1; index < last && isValid; index++) {
            bucketStarts[findBucket(elements[index]) + 1]++;
        }
        for (int bucket = 1; bucket < bucketStarts.length; bucket++) {
            bucketStarts[bucket] += bucketStarts[bucket - 1];
        }
    }

    /** {@code node} has at least two elements. */
    static IndexedVector getOrCreate(Node node) {
        IndexedVector vector = CACHE.get(node);
        if (vector == null) {
            vector = new IndexedVector(readElements(node));
            CACHE.put(node, vector);
        }
        return vector;
    }

    static double[] readElements(Node node) {
        double[] array = new double[(int) node.size()];
        return Session.current().hostAccess().read(node, segment -> {
            MemorySegment.copy(segment, JAVA_DOUBLE_UNALIGNED, 0, array, 0, array.length);
            return array;
        });
    }

    boolean isFiniteAndSorted() {
        return bucketStarts.length > 0;
    }

    /** The index of the interval between two sorted elements that contains {@code point}, or of the nearest one. */
    int findInterval(double point) {
        int bucket = findBucket(point);
        int low = bucketStarts[bucket];
        int high = bucketStarts[bucket + 1];
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (elements[middle] <= point) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    /** It never decreases with {@code value}, also where a product overflows or is NaN, which converts to 0. */
    private int findBucket(double value) {
        return Math.max(0, Math.min((int) ((value - elements[0]) * bucketsPerUnit), elements.length - 1));
    }
}

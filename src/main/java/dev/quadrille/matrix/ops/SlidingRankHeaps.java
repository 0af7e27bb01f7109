package dev.quadrille.matrix.ops;

import dev.quadrille.graph.DType;
import dev.quadrille.graph.Interrupts;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.stream.IntStream;

/**
 * Tracks the elements of two adjacent ranks in a sliding window, in logarithmic time per step. The lower part of the
 * window is a heap of negated keys and the upper part a heap of keys; a new element takes the position of the oldest.
 */
final class SlidingRankHeaps {
    private static final int INTERRUPT_CHECK_MASK = (1 << 16) - 1;

    private final int window;

    /** The size of the lower heap, and the position of the upper heap's root. */
    private final int split;

    private final double[] keys;
    private final long[] indices;
    private final int[] slots;

    /** The heap position of each slot of the circular window. */
    private final int[] positions;

    /** Tracks the ranks {@code rank} and {@code rank + 1}, counted from 0. */
    SlidingRankHeaps(int window, int rank) {
        this.window = window;
        split = rank + 1;
        keys = new double[window];
        indices = new long[window];
        slots = IntStream.range(0, window).toArray();
        positions = slots.clone();
    }

    /**
     * For each of {@code length} elements from {@code offset} on, writes the indices of the two ranks in the window that
     * ends there. For a window with a NaN, both are the index of a NaN.
     */
    void select(
            DType type, MemorySegment elements, long offset, long length, MemorySegment lower, MemorySegment upper) {
        long lastNaN = -window;
        int slot = 0;
        for (long index = 0; index < length; index++) {
            if ((index & INTERRUPT_CHECK_MASK) == 0) {
                Interrupts.throwIfInterrupted("rolling");
            }
            double value = type.toDouble(type.read(elements, offset + index));
            lastNaN = Double.isNaN(value) ? index : lastNaN;
            indices[slot] = index;
            replace(slot, Double.isNaN(value) ? 0 : value);
            slot = slot + 1 == window ? 0 : slot + 1;
            boolean hasNaN = index - lastNaN < window;
            lower.setAtIndex(ValueLayout.JAVA_LONG, offset + index, hasNaN ? lastNaN : indices[slots[0]]);
            upper.setAtIndex(ValueLayout.JAVA_LONG, offset + index, hasNaN ? lastNaN : indices[slots[split % window]]);
        }
    }

    private void replace(int slot, double value) {
        int position = positions[slot];
        sift(position, position < split ? -value : value, slot);
        if (split < window && -keys[0] > keys[split]) {
            double lowerKey = keys[0];
            int lowerSlot = slots[0];
            sift(0, -keys[split], slots[split]);
            sift(split, -lowerKey, lowerSlot);
        }
    }

    /** Stores {@code key} and {@code slot} in place of the entry at {@code start}, and restores that heap's order. */
    private void sift(int start, double key, int slot) {
        int base = start < split ? 0 : split;
        int size = start < split ? split : window - split;
        int hole = start - base;
        while (hole > 0 && key < keys[base + (hole - 1) / 2]) {
            store(base + hole, keys[base + (hole - 1) / 2], slots[base + (hole - 1) / 2]);
            hole = (hole - 1) / 2;
        }
        while (hole < size / 2) {
            int child = 2 * hole + 1;
            child += child + 1 < size && keys[base + child + 1] < keys[base + child] ? 1 : 0;
            if (keys[base + child] >= key) {
                break;
            }
            store(base + hole, keys[base + child], slots[base + child]);
            hole = child;
        }
        store(base + hole, key, slot);
    }

    private void store(int position, double key, int slot) {
        keys[position] = key;
        slots[position] = slot;
        positions[slot] = position;
    }
}

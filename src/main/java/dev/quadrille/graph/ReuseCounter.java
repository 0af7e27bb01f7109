package dev.quadrille.graph;

/** Counts how often the value at one position of a plan was needed again by a later evaluation. */
public final class ReuseCounter {
    private int count;

    public int getCount() {
        return count;
    }

    public void increment() {
        count = Math.min(count, Integer.MAX_VALUE - 1) + 1;
    }
}

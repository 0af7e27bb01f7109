package dev.quadrille.session;

import java.util.SplittableRandom;

/** Generates the keys of counter-based random matrices. A key determines the elements, on any device. */
public final class RandomState {
    private SplittableRandom keys = new SplittableRandom();

    RandomState() {}

    /** Restarts the key sequence from {@code seed}. */
    public synchronized void seed(long seed) {
        keys = new SplittableRandom(seed);
    }

    /** Returns a pseudorandom key for one new matrix. */
    public synchronized long nextKey() {
        return keys.nextLong();
    }
}

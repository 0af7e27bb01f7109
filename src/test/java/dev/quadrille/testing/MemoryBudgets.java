package dev.quadrille.testing;

import dev.quadrille.session.Session;

/** Lowers the memory budget for part of a test. */
public final class MemoryBudgets {
    public static final long MEBIBYTE = 1 << 20;

    private MemoryBudgets() {}

    /** Runs {@code action} with only {@code bytes} of free budget on the current device. */
    public static void withSpareBudget(long bytes, Runnable action) {
        long budget = Session.current().memoryBudget();
        Session.current().memoryBudget(Session.current().reclaim() + bytes);
        try {
            action.run();
        } finally {
            Session.current().memoryBudget(budget);
        }
    }
}

package dev.quadrille.graph;

/** Converts a thread interrupt to a {@link QuadrilleException}. */
public final class Interrupts {
    private Interrupts() {}

    /** Throws if this thread was interrupted, and clears its interrupt flag so that the next operation can run. */
    public static void throwIfInterrupted(String operation) {
        if (Thread.interrupted()) {
            throw createError(operation);
        }
    }

    public static QuadrilleException createError(String operation) {
        return new QuadrilleException(ErrorCode.INTERRUPTED, operation, "was interrupted");
    }

    /**
     * Clears the interrupt flag if {@code failure} is an interrupt. For operations that leave the flag set until their
     * worker threads finish.
     */
    public static QuadrilleException clearFlagIfInterrupt(QuadrilleException failure) {
        if (failure.code() == ErrorCode.INTERRUPTED) {
            Thread.interrupted();
        }
        return failure;
    }
}

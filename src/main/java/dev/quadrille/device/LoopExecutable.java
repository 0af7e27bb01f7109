package dev.quadrille.device;

import dev.quadrille.compiler.ir.SequentialLoop;

/** A {@link SequentialLoop} that a device runs many iterations of in one launch. */
public interface LoopExecutable {
    /** The number of iterations that take a few milliseconds at most. Interrupts are checked between batches. */
    long getBatchSize();

    /**
     * Runs the iterations from {@code begin} up to {@code end}, at least one, or until the loop's condition is false. The
     * states are read from their buffers in {@code frame}, and written back to them.
     */
    void run(ExecutionFrame frame, long begin, long end);
}

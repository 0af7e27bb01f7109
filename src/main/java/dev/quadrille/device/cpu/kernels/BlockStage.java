package dev.quadrille.device.cpu.kernels;

import dev.quadrille.device.cpu.runtime.Worker;

/** A stage that can run on a block of its rows. {@code values} are the resolved {@link KernelBindings} of the run. */
sealed interface BlockStage permits LoopStage, MatmulStage, SparseMatmulStage {
    /** The estimated cost of all its rows, in additions of one {@code F64} element. */
    double getWork();

    /** Runs before any chunk, on the calling thread. */
    default void begin(Worker worker, long scratch, long[] values) {}

    /** Computes a block of a chunk. Both may be wider than the stage. */
    void run(Worker worker, long scratch, long[] values, Region chunk, Region block);

    /** Runs after all chunks, on the calling thread. */
    default void end(long[] values) {}
}
